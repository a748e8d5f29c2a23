import { equal, type Fields, isMapping, own } from './values';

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

/** Whether a path is another, or leads to something in it. */
export function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
}

/** What a schema says of the lists in a value. */
export interface ListSchema {
  readonly properties?: Readonly<Record<string, ListSchema>>;
  readonly items?: ListSchema;
  readonly 'x-kubernetes-list-type'?: string;
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
}

/** Lists whose items have names, and are still taken in turn. */
const ORDERED = /(^|\.)(initContainers|\w*[rR]ules|routes|http|steps|tasks|pipeline)$/;

/** The key of each item of a list, if each has one of its own. */
function itemKeys(list: readonly unknown[], schema: ListSchema | undefined): string[] | undefined {
  const fields = schema?.['x-kubernetes-list-map-keys'];
  const keys = list.map((item) => {
    if (schema?.['x-kubernetes-list-type'] === 'set') return JSON.stringify(item);
    if (fields) return JSON.stringify(fields.map((field) => child(item, field)));
    return child(item, 'name');
  });
  return keys.every((key) => typeof key === 'string') && new Set(keys).size === keys.length ? keys : undefined;
}

/**
 * As `changedFields`, but an item of a list is compared with the one that has its key: the schema's, or else its
 * `name`. A path has the item's position on the new side, or for an item that goes, on the old.
 */
export function changedFieldsByKey(before: unknown, after: unknown, schema?: ListSchema, path = ''): FieldChange[] {
  if (before === after) return [];
  if (isMapping(before) && isMapping(after)) {
    return Object.keys({ ...before, ...after })
      .sort()
      .flatMap((key) =>
        changedFieldsByKey(own(before, key), own(after, key), own(schema?.properties, key), childPath(path, key)),
      );
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return [{ path, before, after }];

  let [oldKeys, newKeys] = [itemKeys(before, schema), itemKeys(after, schema)];
  if (!oldKeys || !newKeys) [oldKeys, newKeys] = [Object.keys(before), Object.keys(after)];
  const [olds, news] = [new Map(oldKeys.map((key, index) => [key, before[index] as unknown])), new Set(newKeys)];
  // A variable can only refer to one that comes before it.
  const isOrdered = ORDERED.test(path) || (path.endsWith('.env') && JSON.stringify(after).includes('$('));
  const stay = (keys: string[]) => keys.filter((key) => olds.has(key) && news.has(key));
  if (isOrdered && !equal(stay(oldKeys), stay(newKeys))) return changedFields(before, after, path);
  const item = (key: string, index: number, now?: unknown) =>
    changedFieldsByKey(olds.get(key), now, schema?.items, childPath(path, index));
  return [
    ...oldKeys.flatMap((key, index) => (news.has(key) ? [] : item(key, index))),
    ...newKeys.flatMap((key, index) => item(key, index, after[index])),
  ];
}

/** A value as it appears in a message: JSON, cut short. */
export function brief(value: unknown): string {
  const text = value === undefined ? '(absent)' : JSON.stringify(value);
  return text.length > 160 ? `${text.slice(0, 157)}...` : text;
}

export function describeField({ path, before, after }: FieldChange): string {
  return `${path}: ${brief(before)} -> ${brief(after)}`;
}

/** Every scalar in a value, with its path. */
export function leavesOf(value: unknown, path: FieldPath = []): [FieldPath, unknown][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => leavesOf(item, [...path, index]));
  if (!isMapping(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, field]) => leavesOf(field, [...path, key]));
}

/** Such as `spec.ports[0].name`. */
export function printPath(path: FieldPath): string {
  return path.reduce<string>(childPath, '');
}
