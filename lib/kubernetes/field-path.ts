import { type Fields, isMapping, own } from './values';

/** The keys and list positions that lead to a field, such as `['spec', 'pipeline', 0, 'input']`. */
export type FieldPath = readonly (string | number)[];

/** A field that differs between two versions of a resource. A side that lacks the field is undefined. */
export interface FieldChange {
  /** Such as `spec.containers[0].image` or `metadata.labels[example.org/team]`. */
  readonly path: string;
  readonly before: unknown;
  readonly after: unknown;
}

export function segments(path: string): (string | number)[] {
  return [...path.matchAll(/\[(\d+)\]|\[['"]?(.*?)['"]?\]|([^.[]+)/g)].map(([, index, bracketed, name]) =>
    index === undefined ? (bracketed ?? name ?? '') : Number(index),
  );
}

export function childPath(path: string, key: string | number): string {
  if (typeof key === 'number' || /[.[\]]/.test(key)) return `${path}[${key}]`;
  return path ? `${path}.${key}` : key;
}

function child(value: unknown, key: string | number): unknown {
  if (typeof key === 'number') return Array.isArray(value) ? value[key] : undefined;
  return isMapping(value) ? own(value, key) : undefined;
}

/** The value at one of Crossplane's field paths. */
export function valueAt(root: unknown, path: string): unknown {
  return segments(path).reduce(child, root);
}

/** A copy of `root` with a value at a field path. */
export function withValueAt(root: Fields, path: string, value: unknown): Fields {
  const put = (parent: unknown, [key, ...rest]: (string | number)[]): unknown => {
    if (key === undefined) return value;
    const next = put(child(parent, key), rest);
    if (typeof key === 'string') return { ...(isMapping(parent) && parent), [key]: next };
    return Object.assign(Array.isArray(parent) ? [...(parent as unknown[])] : [], { [key]: next });
  };
  return put(root, segments(path)) as Fields;
}

/** Every field in which two values differ. */
export function changedFields(before: unknown, after: unknown, path = ''): FieldChange[] {
  if (before === after) return [];
  let keys: (string | number)[];
  if (isMapping(before) && isMapping(after)) {
    keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
  } else if (Array.isArray(before) && Array.isArray(after)) {
    keys = [...Array(Math.max(before.length, after.length)).keys()];
  } else {
    return [{ path, before, after }];
  }
  return keys.flatMap((key) => changedFields(child(before, key), child(after, key), childPath(path, key)));
}

/** A value as it appears in a message: JSON, cut short. */
export function brief(value: unknown): string {
  const text = value === undefined ? '(absent)' : JSON.stringify(value);
  return text.length > 160 ? `${text.slice(0, 157)}...` : text;
}

export function describeField({ path, before, after }: FieldChange): string {
  return `${path}: ${brief(before)} -> ${brief(after)}`;
}
