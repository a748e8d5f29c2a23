import { FAILSAFE_SCHEMA, type LoadOptions, Type } from 'js-yaml';
import type { Json } from '../kubernetes/values';
import { MAX_ALIAS_BYTES, MAX_NESTING, inMebibytes } from './limits';
import { resolvePlainScalar } from './scalars';

/** Well-formed YAML that Kubernetes cannot take. */
export class UnusableYaml extends Error {}

// js-yaml merges as the specification says, where kubectl lets `<<` override the keys above it. So each `<<` is read as
// a key of its own, which no text can spell, and `expand` merges in order.
const MERGE = `\0${Math.random()}<<`;

function readPlain(text: string): Json {
  if (text === '<<') return `${MERGE}${Math.random()}`;
  const value = resolvePlainScalar(text);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new UnusableYaml(`${text} is a number that JSON cannot hold. Put it in quotes if it is text`);
  }
  return value;
}

function tagged(name: string, fits: (value: Json) => boolean): Type {
  return new Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (text: string | null) => fits(resolvePlainScalar(text ?? '')),
    construct: (text: string | null) => readPlain(text ?? ''),
  });
}

// kubectl reads a node with a tag that it does not know as if the node were quoted.
const unknownTags = (['scalar', 'sequence', 'mapping'] as const).map(
  (kind) => new Type('', { kind, multi: true, construct: (value: Json) => value ?? '' }),
);

/** Makes js-yaml read as kubectl does. Pass the result through `expand`. */
export const KUBECTL_DIALECT: LoadOptions & { readonly maxDepth: number } = {
  schema: FAILSAFE_SCHEMA.extend({
    implicit: [new Type('plain', { kind: 'scalar', construct: readPlain })],
    explicit: [
      tagged('null', (value) => value === null),
      tagged('bool', (value) => typeof value === 'boolean'),
      tagged('int', Number.isInteger),
      tagged('float', (value) => typeof value === 'number'),
      new Type('tag:yaml.org,2002:binary', {
        kind: 'scalar',
        construct: (text: string | null) => Buffer.from(text ?? '', 'base64').toString(),
      }),
      ...unknownTags,
    ],
  }),
  // A repeated key takes its last value.
  json: true,
  maxDepth: MAX_NESTING,
};

const MAY_BE_REFUSED = /\\(\/|ud[89a-f])|(~|\bnull)[ \t]*:|[:\-[,][ \t]*\{\{/i;

/** The dialect for a text. Where it may hold what js-yaml takes and kubectl does not, each node is looked at. */
export function dialectFor(text: string): LoadOptions {
  if (!MAY_BE_REFUSED.test(text)) return KUBECTL_DIALECT;
  let start = 0;
  const listener: LoadOptions['listener'] = (event, { kind, position, result }) => {
    if (event === 'open') start = position;
    // js-yaml makes this text of a key that is a mapping.
    if (event === 'close' && kind === 'mapping' && Object.hasOwn(result as object, '[object Object]')) {
      throw new UnusableYaml('a key here is read as a mapping. If {{ }} is meant as text, put the value in quotes');
    }
    if (event === 'open' || kind !== 'scalar') return;
    if (result === null && /^[ \t]*:\s/.test(text.slice(position, position + 80))) {
      throw new UnusableYaml('this key is read as null. Put it in quotes');
    }
    const source = text.slice(start, position).trimStart();
    const escapes = source.startsWith('"') ? source.match(/\\(u[dD][89a-fA-F]..|.)/g) : undefined;
    const unknown = escapes?.find((escape) => escape === '\\/' || escape.length > 2);
    if (unknown) throw new UnusableYaml(`Kubernetes' YAML has no escape ${unknown}. Write the character itself`);
  };
  return { ...KUBECTL_DIALECT, listener };
}

/** How much aliases may still add to a file. */
export interface AliasAllowance {
  bytes: number;
}

/** Copies a document with its aliases written out and its merge keys applied, within the limits. */
export function expand(document: Json, textLength: number, allowance: AliasAllowance): Json {
  const nodeBytes = 8;
  const seen = new Set<object>();
  // An alias to a text leaves no trace, so text counts once there is more of it than the document has.
  let written = textLength;

  function spend(nodes: number, text = ''): void {
    written -= text.length;
    allowance.bytes -= nodes * nodeBytes + Math.min(text.length, Math.max(0, -written));
    if (allowance.bytes < 0) {
      throw new UnusableYaml(`aliases add more than ${inMebibytes(MAX_ALIAS_BYTES)} to this file. Use fewer`);
    }
  }

  function copy(value: Json, depth: number): Json {
    if (depth > MAX_NESTING) {
      throw new UnusableYaml(`this document nests more than ${MAX_NESTING} levels deep, or an alias contains itself`);
    }
    if (typeof value === 'string') {
      if (value.startsWith(MERGE)) return '<<';
      spend(0, value);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (seen.has(value)) spend(1 + Object.keys(value).length);
    seen.add(value);
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, item]): [string, Json][] => {
        const isMerge = key.startsWith(MERGE);
        const entries = isMerge ? mergedEntries(copy(item, depth + 1)) : undefined;
        spend(entries?.length ?? 0, isMerge ? '' : key);
        return entries ?? [[key, copy(item, depth + 1)]];
      }),
    );
  }
  return copy(document, 0);
}

function mergedEntries(sources: Json): [string, Json][] {
  return (Array.isArray(sources) ? sources.toReversed() : [sources]).flatMap((source) => {
    if (typeof source !== 'object' || source === null || Array.isArray(source)) {
      throw new UnusableYaml('the value of << must be a mapping, or a list of mappings');
    }
    return Object.entries(source);
  });
}
