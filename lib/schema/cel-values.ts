import type { CelMap, CelResult, CelValue } from '@bufbuild/cel';
import { isMapping } from '../kubernetes/values';
import { wireFieldName } from './cel-names';
import { loadCel, standardEnv } from './cel-syntax';
import { fieldOf, type OpenApiSchema } from './openapi';

/** Marks set lists and map lists, which are equal in any order. */
const UNORDERED = Symbol('unordered');

/** Marks objects with declared properties, whose names a rule escapes. A map's keys it does not. */
const STRUCT = Symbol('struct');

/** Raised for a value that the API server would give a type which we do not model. */
export class UnsupportedValue extends Error {}

/** JSON as CEL sees it. Without a schema, whole numbers are ints, as Kubernetes decodes them. */
export function toCel(value: unknown, schema?: OpenApiSchema): CelValue {
  const cel = loadCel();
  if (typeof value === 'number') return Number.isInteger(value) && schema?.type !== 'number' ? BigInt(value) : value;
  if (typeof value === 'string') return schema?.format === undefined ? value : formatted(value, schema.format);
  if (typeof value === 'boolean' || typeof value === 'bigint') return value;
  if (Array.isArray(value)) {
    const list = cel.celList(value.map((item) => toCel(item, schema?.items)));
    const isAtomic = (schema?.['x-kubernetes-list-type'] ?? 'atomic') === 'atomic';
    return isAtomic ? list : Object.assign(list, { [UNORDERED]: true });
  }
  if (!isMapping(value)) return null;
  const entries = new Map<string, CelValue>();
  for (const key of Object.keys(value)) {
    const absent = value[key] === undefined || (value[key] === null && schema?.properties !== undefined);
    if (!absent) entries.set(key, toCel(value[key], fieldOf(schema, key)));
  }
  const map = cel.celMap(entries);
  return schema?.properties ? Object.assign(map, { [STRUCT]: true }) : map;
}

const conversions = new Map<string, (bindings: { text: string }) => CelResult>();

function formatted(text: string, format: string): CelValue {
  if (format === 'byte') return new Uint8Array(Buffer.from(text, 'base64'));
  if (format !== 'date' && format !== 'date-time' && format !== 'duration') return text;
  const cel = loadCel();
  const source = format === 'duration' ? 'duration(text)' : 'timestamp(text)';
  const convert = conversions.get(source) ?? cel.plan(standardEnv(), cel.parse(source));
  conversions.set(source, convert);
  const result = convert({ text: format === 'date' ? `${text}T00:00:00Z` : text });
  if (cel.isCelError(result)) throw new UnsupportedValue(`the ${format} ${JSON.stringify(text)}`);
  return result;
}

export function fromCel(value: CelValue): unknown {
  const cel = loadCel();
  if (typeof value === 'bigint') return Number(value);
  if (cel.isCelUint(value)) return Number(value.value);
  if (cel.isCelList(value)) return Array.from(value, fromCel);
  if (cel.isCelMap(value)) return Object.fromEntries(Array.from(value, ([key, item]) => [fromCel(key), fromCel(item)]));
  return value;
}

/** What `map.name` reads; undefined when it is absent. */
export function selectField(map: CelMap, name: string): CelValue | undefined {
  return map.get(name.includes('__') && STRUCT in map ? wireFieldName(name) : name);
}

/** CEL's equality, with Kubernetes' rule for lists. `scalars` compares everything else. */
export function celEquals(a: CelValue, b: CelValue, scalars: (a: CelValue, b: CelValue) => boolean): boolean {
  const cel = loadCel();
  const same = (x: CelValue, y: CelValue | undefined) => y !== undefined && celEquals(x, y, scalars);
  if (cel.isCelList(a) && cel.isCelList(b)) {
    const [left, right] = [[...a], [...b]];
    if (left.length !== right.length) return false;
    return UNORDERED in a
      ? right.every((item) => left.some((other) => same(other, item)))
      : left.every((item, index) => same(item, right[index]));
  }
  if (cel.isCelMap(a) && cel.isCelMap(b)) return a.size === b.size && [...a].every(([key, x]) => same(x, b.get(key)));
  return scalars(a, b);
}

// The evaluator has no room for types of our own, so an optional is a map under a key that no field can have.
const optionalKey = '@optional';

export function optional(value: CelValue | undefined): CelMap {
  const cel = loadCel();
  return cel.celMap(new Map([[optionalKey, cel.celList(value === undefined ? [] : [value])]]));
}

/** An optional's content; undefined for any other value. */
export function asOptional(value: CelValue): { value: CelValue | undefined } | undefined {
  const cel = loadCel();
  const content = cel.isCelMap(value) ? value.get(optionalKey) : undefined;
  return cel.isCelList(content) ? { value: content.size > 0 ? content.get(0) : undefined } : undefined;
}
