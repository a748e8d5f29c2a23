import type { FieldPath } from '../kubernetes/field-path';
import { isMapping } from '../kubernetes/values';

// Checks read manifests that may be malformed, so each reader gives nothing where a field has another type.

/** A path, in which `spec.versions` stands for `['spec', 'versions']`. */
type Path = string | FieldPath;

export function at(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of typeof path === 'string' ? path.split('.') : path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string | number, unknown>)[key];
  }
  return value ?? undefined;
}

export function textAt(root: unknown, path: Path): string | undefined {
  const value = at(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function listAt(root: unknown, path: Path): readonly unknown[] {
  const value = at(root, path);
  return Array.isArray(value) ? value : [];
}

export function textsAt(root: unknown, path: Path): string[] {
  return listAt(root, path).filter((item) => typeof item === 'string');
}

export function mapAt(root: unknown, path: Path): Readonly<Record<string, unknown>> {
  const value = at(root, path);
  return isMapping(value) ? value : {};
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
