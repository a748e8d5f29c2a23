import { isMapping, own } from '../kubernetes/values';
import { fieldOf, type OpenApiSchema } from './openapi';

/** JSON with sorted keys, as Go prints it. Equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (!isMapping(value)) return `[${(value as unknown[]).map(canonicalJson).join(',')}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`).join(',')}}`;
}

/** The fields that identify an item of a map list. */
export function listKey(list: OpenApiSchema, item: unknown): Record<string, unknown> {
  const keys = list['x-kubernetes-list-map-keys'] ?? [];
  return isMapping(item) ? Object.fromEntries(keys.filter((key) => key in item).map((key) => [key, item[key]])) : {};
}

/** Finds the earlier form of each item. Only a map list says which item is which. */
export function oldItems(list: OpenApiSchema, old: unknown): (item: unknown) => unknown {
  if (list['x-kubernetes-list-type'] !== 'map' || !Array.isArray(old)) return () => undefined;
  const byKey = new Map<string, unknown>(old.toReversed().map((item) => [canonicalJson(listKey(list, item)), item]));
  return (item) => byKey.get(canonicalJson(listKey(list, item)));
}

export function oldField(old: unknown, key: string): unknown {
  return isMapping(old) ? own(old, key) : undefined;
}

/** Whether an update leaves a value as it was. The API server forgives such a value its faults ("ratcheting"). */
export function isUnchanged(schema: OpenApiSchema | undefined, value: unknown, old: unknown): boolean {
  if (value === old) return true;
  if (Array.isArray(value)) {
    if (!Array.isArray(old) || value.length !== old.length) return false;
    const find = schema?.['x-kubernetes-list-type'] === 'map' ? oldItems(schema, old) : undefined;
    return value.every((item, index) => isUnchanged(schema?.items, item, find ? find(item) : old[index]));
  }
  if (!isMapping(value) || !isMapping(old)) return false;
  const keys = Object.keys(value);
  return (
    keys.length === Object.keys(old).length &&
    keys.every((key) => isUnchanged(fieldOf(schema, key), value[key], own(old, key)))
  );
}
