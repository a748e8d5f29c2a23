import { FAILSAFE_SCHEMA, load, type LoadOptions, Type, YAMLException } from 'js-yaml';
import { cachedByText } from '../cache';
import { LIMITS, raise, spend } from '../session';
import { fromBytes } from './bytes';
import { show } from './fmt';
import { quote } from './strconv';
import { basic, type Dict, float, isDict, isList, keysOf, newDict, typed, type Value } from './values';
import { resolvePlain } from './yaml-scalars';

function resolveTagged(text: string | null, tag = ''): Value {
  if (text === null) return tag.endsWith(':null') ? null : '';
  if (tag.endsWith(':binary')) return fromBytes(Buffer.from(text, 'base64').toString('latin1'));
  if (tag.endsWith(':float')) return float(Number(basic(resolvePlain(text))));
  return /:(int|bool|null|timestamp)$/.test(tag) ? resolvePlain(text) : text;
}

/** Stands for a `<<` without quotes, since only that one merges. No document can spell it. */
const MERGE = `\0${Math.random()}<<`;
const readPlain = (text: string) => (text === '<<' ? MERGE : resolvePlain(text));

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [new Type('plain', { kind: 'scalar', construct: readPlain })],
  explicit: [
    new Type('', { kind: 'scalar', multi: true, construct: resolveTagged }),
    new Type('', { kind: 'sequence', multi: true }),
    new Type('', { kind: 'mapping', multi: true }),
  ],
});

/** A scalar, or a list or map of handles. */
interface Node {
  readonly value: Value;
  readonly line: number;
}

const HANDLE = `\0${Math.random()}`;

function firstDocument(text: string): string {
  const start = Math.max(text.search(/^[ \t]*[^\s#%]/m), 0);
  const length = text.slice(start).search(/\n(---|\.\.\.)(\s|$)/);
  return length < 0 ? text : text.slice(0, start + length + 1);
}

// js-yaml turns every key into text, and Go goes by a key's type and reports its line. So each node is swapped, as it is
// read, for a handle that no document can spell.
const parse = cachedByText(1 << 20, (text) => {
  const nodes = new Map<unknown, Node>();
  const listener: LoadOptions['listener'] = (event, state) => {
    const value = state.result as Value;
    if (event === 'open' || (value === null && state.kind !== 'scalar') || nodes.has(value)) return;
    state.result = HANDLE + String(nodes.size);
    nodes.set(state.result, { value, line: state.line + 1 });
  };
  const options = { schema, listener, maxDepth: LIMITS.nesting };
  try {
    return { root: (load(firstDocument(text), options) ?? null) as Value, nodes };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const anchor = /^unidentified alias "(.*)"$/.exec(error.reason)?.[1];
    if (anchor !== undefined) raise(`yaml: unknown anchor '${anchor}' referenced`);
    // js-yaml gives no mark for a second document.
    return raise(`yaml: line ${((error.mark as YAMLException['mark'] | undefined)?.line ?? 0) + 1}: ${error.reason}`);
  }
});

/** yaml.v3's Unmarshal into an interface, which reads the first document. */
export function decodeYaml(text: string): Value {
  const { root, nodes } = parse(text);

  const map = (handles: Dict): Dict => {
    const dict = newDict();
    const lines = new Map<string, number>();
    for (const [key, value] of Object.entries(handles)) {
      const name = convert(key);
      const label = show(name);
      const [line, first] = [nodes.get(key)?.line ?? 0, lines.get(label)];
      if (first !== undefined) {
        raise(`yaml: unmarshal errors:\n  line ${line}: mapping key ${quote(label)} already defined at line ${first}`);
      }
      lines.set(label, line);
      if (isDict(name) || isList(name)) raise(`yaml: invalid map key: ${label}`);
      if (typeof name !== 'string') typed('map[interface {}]interface {}', dict);
      const item = convert(value);
      const merges = nodes.get(key)?.value === MERGE;
      if (!merges) dict[label] = item;
      for (const merged of !merges ? [] : isList(item) ? item : [item]) {
        if (!isDict(merged)) raise('yaml: map merge requires map or sequence of maps as the value');
        for (const inherited of keysOf(merged)) if (!(inherited in dict)) dict[inherited] = merged[inherited];
      }
    }
    return dict;
  };

  const convert = (handle: Value): Value => {
    spend(10);
    const { value } = nodes.get(handle) ?? { value: handle };
    if (value === MERGE) return '<<';
    return isList(value) ? value.map(convert) : isDict(value) ? map(value) : value;
  };
  return convert(root);
}
