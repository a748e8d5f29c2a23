// The values that are tried in a marker's place, to find out whether a construct does more than pass it on.
import { children } from '../expr/inspect';
import { argument, type Node, type Ref } from '../expr/node';
import type { OpenApiSchema } from '../schema/openapi';

export interface Probe {
  readonly value: string | number;
  /** Whether a construct may throw on it, or leave out the field that would hold it. */
  readonly mayBeRejected?: boolean;
}

/** Helm prints a number of seven digits with an exponent. */
const LARGEST_NUMBER = 999_999;

/** Longer than the limit of any name. */
const LONG_TEXT = 300;

/** The marker for a whole number. Its first probe has the other parity, and the opposite order among markers. */
export const integerToken = (index: number) => 700_001 + 14 * index;

export function integerProbes(node: Node, index: number): Probe[] {
  return [{ value: 499_998 - 14 * index }, ...likelyValues(node, 'integer').map(toProbe)];
}

export function textProbes(node: Node, index: number): Probe[] {
  const limit = nameLength(node);
  if (limit !== undefined) return nameProbes(index, limit);
  const { maxLength = LONG_TEXT } = node.kind === 'ref' ? schemaOf(node) : {};
  const length = Math.min(maxLength, LONG_TEXT);
  return [
    { value: `Aa${9999 - index}.b:c/d@e-f_g+h,i=`.padEnd(length, 'j').slice(0, length) },
    // Whatever escapes or trims text changes this. A Helm chart that does neither cannot print it, and throws.
    { value: ` "'\\: ${index}\n&%é `.slice(0, length), mayBeRejected: true },
    ...likelyValues(node, 'string').map(toProbe),
  ];
}

export function nameProbes(index: number, length: number): Probe[] {
  return [{ value: `n${9999 - index}-`.padEnd(length, 'y') }];
}

/** The longest that a value can be, if it is known to be a name. */
function nameLength(node: Node): number | undefined {
  if (node.kind === 'ref' && node.root.kind === 'xr' && /^metadata,name(space)?$/.test(node.path.join())) return 63;
  const limit = node.kind === 'call' && node.fn === 'fitName' ? argument(node, 1) : undefined;
  return limit?.kind === 'literal' ? Number(limit.value) : undefined;
}

/** Constructs often take 0 and "" to mean that a prop was not given. */
const toProbe = (value: string | number): Probe => ({ value, mayBeRejected: !value });

const schemaOf = ({ shape = {} }: Ref) => shape as OpenApiSchema;

/** The values that code is likely to test for, among those that an expression can have. */
function likelyValues(node: Node, type: 'string' | 'integer'): (string | number)[] {
  const isArmOf = node.kind === 'when' || node.kind === 'match';
  const arms = isArmOf ? children(node).slice(1) : node.kind === 'call' && node.fn === 'orElse' ? node.args : undefined;
  const values = arms?.flatMap((arm) => likelyValues(arm, type)) ?? ownValues(node, type);
  const isUsable = (value: unknown): value is string | number =>
    type === 'string' ? typeof value === 'string' : typeof value === 'number' && Math.abs(value) <= LARGEST_NUMBER;
  return [...new Set(values.filter(isUsable))];
}

function ownValues(node: Node, type: 'string' | 'integer'): unknown[] {
  if (node.kind === 'literal') return [node.value];
  if (node.kind !== 'ref' || !node.shape) return type === 'integer' ? [0, 1] : [];
  const schema = schemaOf(node);
  if (schema.enum) return schema.enum;
  if (type === 'string') {
    const canBeEmpty = !schema.minLength && !schema.format && !schema.pattern && !node.root.isSecret?.(node.path);
    return [schema.default, canBeEmpty && node.path[0] !== 'metadata' ? '' : undefined];
  }
  const least = (schema.minimum ?? -Infinity) + (schema.exclusiveMinimum ? 1 : 0);
  const most = (schema.maximum ?? Infinity) - (schema.exclusiveMaximum ? 1 : 0);
  return [least, most, schema.default, ...[0, 1].filter((value) => value >= least && value <= most)];
}
