import type { FieldPath } from './field-path';
import { isMapping } from './values';

// A manifest may be malformed, so each reader gives nothing where a field has another type.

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
