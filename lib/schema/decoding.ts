import { brief, childPath } from '../kubernetes/field-path';
import { intendedBy } from '../kubernetes/spelling';
import { isMapping } from '../kubernetes/values';
import { fieldOf, type OpenApiSchema, type Problem } from './openapi';

/** A field that a Go program cannot decode. */
export interface DecodingProblem extends Problem {
  /** Set for an undeclared field. One that resembles no declared field may be of a later release. */
  readonly undeclared?: 'misspelt' | 'unknown';
}

/** The type that a schema wants, if the value is not of it. */
function wantedType(schema: OpenApiSchema, value: unknown): string | undefined {
  const unless = (fits: boolean, type: string) => (fits ? undefined : type);
  if (schema.format === 'quantity') return unless(typeof value === 'string' || typeof value === 'number', 'quantity');
  if (schema['x-kubernetes-int-or-string']) {
    return unless(typeof value === 'string' || Number.isInteger(value), 'integer or string');
  }
  switch (schema.type) {
    case undefined:
      return undefined;
    case 'object':
      return unless(isMapping(value), 'map');
    case 'array':
      return unless(Array.isArray(value), 'list');
    case 'integer':
      return unless(Number.isInteger(value), 'integer');
    case 'string':
    case 'number':
    case 'boolean':
      return unless(typeof value === schema.type, schema.type);
  }
}

function undeclared(key: string, parent: object, schema: OpenApiSchema, path: string): DecodingProblem {
  const unset = Object.keys(schema.properties ?? {}).filter((field) => !Object.hasOwn(parent, field));
  const intended = intendedBy(key, unset);
  const message = `field not declared in schema${intended ? `. Did you mean ${intended}?` : ''}`;
  return { path, message, undeclared: intended ? 'misspelt' : 'unknown' };
}

/** The fields of the wrong type, and those that the schema lacks. Null is absent. A map with no fields takes any. */
export function decodingProblems(schema: OpenApiSchema, root: unknown): DecodingProblem[] {
  const problems: DecodingProblem[] = [];
  function visit(node: OpenApiSchema, value: unknown, path: string): void {
    if (value === null || value === undefined) return;
    const wanted = wantedType(node, value);
    if (wanted !== undefined) problems.push({ path, message: `expected ${wanted}, got ${brief(value)}` });
    else if (Array.isArray(value)) {
      const { items } = node;
      if (items) value.forEach((item, index) => visit(items, item, childPath(path, index)));
    } else if (isMapping(value)) {
      const closed = node.properties && !node['x-kubernetes-preserve-unknown-fields'];
      for (const key of Object.keys(value)) {
        const field = fieldOf(node, key);
        if (field) visit(field, value[key], childPath(path, key));
        else if (closed && value[key] !== undefined) problems.push(undeclared(key, value, node, childPath(path, key)));
      }
    }
  }
  visit(schema, root, '');
  return problems;
}
