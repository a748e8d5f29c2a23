import { fallback } from '../expr/absence';
import { isPlainObject, toNode } from '../expr/facade';
import { field } from '../expr/field';
import { absenceOf } from '../expr/inspect';
import { shapeOf } from '../expr/shape';
import { ABSENT, call, invalid, literalText, type Node } from '../expr/node';

/**
 * Merges a partial manifest into a tree. Objects merge field by field. An item of a list merges into the item with the
 * same `name`, or else is added. `null` removes a field, and anything else replaces it.
 */
export function applyPatch(base: Node, patch: unknown): Node {
  if (patch === null) return ABSENT;
  if (patch === undefined) return base;
  if (Array.isArray(patch)) return patchList(base, patch);
  if (!isPlainObject(patch)) {
    const value = toNode(patch);
    const type = shapeOf(value)?.type ?? shapeOf(base)?.type;
    if (base.kind === 'absent') return value;
    if (type !== 'object' && type !== 'array') return absenceOf(value) === 'never' ? value : fallback(value, base);
    return call(type === 'object' ? 'merge' : 'concat', base, value);
  }

  const fields = new Map(base.kind === 'object' ? base.fields : []);
  for (const [key, value] of Object.entries(patch)) {
    const computed = base.kind !== 'object' && isPlainObject(value) ? field(base, key) : ABSENT;
    fields.set(key, applyPatch(fields.get(key) ?? computed, value));
  }
  if (base.kind === 'object' || base.kind === 'absent') return { kind: 'object', fields };
  if (Object.values(patch).includes(null)) {
    return invalid('null cannot remove a field from a value that is computed. Remove the whole value, then set it.');
  }
  return call('merge', base, { kind: 'object', fields });
}

function patchList(base: Node, patch: readonly unknown[]): Node {
  if (base.kind !== 'list') {
    const added: Node = { kind: 'list', items: patch.map(addedItem) };
    return base.kind === 'absent' ? added : call('concat', base, added);
  }
  const items = [...base.items];
  for (const item of patch) {
    const name = isPlainObject(item) ? item.name : undefined;
    const isSame = (one: Node) => one.kind === 'object' && literalText(field(one, 'name')) === name;
    const index = typeof name === 'string' ? items.findIndex(isSame) : -1;
    if (index < 0) items.push(addedItem(item));
    else items[index] = applyPatch(items[index] ?? ABSENT, item);
  }
  return { kind: 'list', items };
}

function addedItem(item: unknown): Node {
  const hasNull = (value: unknown): boolean =>
    value === null || (isPlainObject(value) && Object.values(value).some(hasNull));
  if (!isPlainObject(item) || !hasNull(item)) return toNode(item);
  const which =
    typeof item.name === 'string' ? `the list has no fixed item named "${item.name}"` : 'the item has no fixed name';
  return invalid(`null removes a field from a list's item, but ${which}. Correct the name, or leave the field out.`);
}

/** Sets one field deep in a manifest. */
export function withField<T extends Node>(base: T, [key, ...rest]: readonly string[], value: Node): T {
  if (key === undefined) return value as T;
  const inner = withField(rest.length > 0 ? field(base, key) : ABSENT, rest, value);
  if (base.kind === 'object') return { kind: 'object', fields: new Map([...base.fields, [key, inner]]) } as Node as T;
  const added: Node = { kind: 'object', fields: new Map([[key, inner]]) };
  return (base.kind === 'absent' ? added : call('merge', base, added)) as T;
}
