import type { FieldPath } from '../kubernetes/field-path';
import { isMapping } from '../kubernetes/values';
import { fieldOf, type OpenApiSchema } from '../schema/openapi';
import { at, listAt, mapAt, textAt } from './fields';
import type { XrdEntry } from './inventory';

export interface SchemaNode {
  readonly schema: Readonly<Record<string, unknown>>;
  /** Where it is in the XRD. */
  readonly path: FieldPath;
  /** The field of an XR that it describes, such as `spec.ports[*].name`. */
  readonly field: string;
  readonly required: boolean;
}

/** Each version of an XRD, with the root of its schema. */
export function versionsOf({ source }: XrdEntry) {
  return listAt(source.manifest, 'spec.versions').map((version, index) => {
    const path = ['spec', 'versions', index, 'schema', 'openAPIV3Schema'];
    const root: SchemaNode = { schema: mapAt(source.manifest, path), path, field: '', required: true };
    const [served, referenceable] = [at(version, 'served') === true, at(version, 'referenceable') === true];
    return { name: textAt(version, 'name') ?? '', index, served, referenceable, root };
  });
}

export function childrenOf({ schema, path, field }: SchemaNode): SchemaNode[] {
  const named = Object.entries(mapAt(schema, 'properties')).map(([name, child]) => ({
    schema: isMapping(child) ? child : {},
    path: [...path, 'properties', name],
    field: field ? `${field}.${name}` : name,
    required: listAt(schema, 'required').includes(name),
  }));
  const inner = ['items', 'additionalProperties'].filter((keyword) => isMapping(schema[keyword]));
  const each = (keyword: string) => ({ schema: mapAt(schema, keyword), path: [...path, keyword] });
  return [...named, ...inner.map((keyword) => ({ ...each(keyword), field: `${field}[*]`, required: true }))];
}

/** Every schema below a node, parents first. */
export function descendantsOf(node: SchemaNode): SchemaNode[] {
  return childrenOf(node).flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Every field below the spec of an XRD's referenceable version, parents first. */
export function specFieldsOf(xrd: XrdEntry): SchemaNode[] {
  return versionsOf(xrd)
    .flatMap(({ root, referenceable }) => (referenceable ? descendantsOf(root) : []))
    .filter(({ field }) => field.startsWith('spec.'));
}

/** The schema of the field at a path, in which a number stands for a list's item. */
export function schemaAtPath(root: OpenApiSchema | undefined, path: FieldPath): OpenApiSchema | undefined {
  return path.reduce((parent, key) => (typeof key === 'number' ? parent?.items : fieldOf(parent, key)), root);
}

/** How many steps of a path a schema declares. Below a field that takes anything, it declares all. */
export function declaredDepth(schema: OpenApiSchema, [key, ...rest]: FieldPath): number {
  if (key === undefined) return 0;
  const inner = schema.items ?? fieldOf(schema, String(key));
  const isOpen = schema['x-kubernetes-preserve-unknown-fields'] === true || schema.additionalProperties === true;
  return isOpen ? 1 + rest.length : inner ? 1 + declaredDepth(inner, rest) : 0;
}

/** The last part of a field such as `spec.ports[*].name`. */
export const nameOfField = (field: string): string => field.slice(field.lastIndexOf('.') + 1);
