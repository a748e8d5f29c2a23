import { isMapping } from '../kubernetes/values';
import { applyDefaults, checkValue } from './admission';
import type { OpenApiSchema } from './openapi';
import { Inexpressible } from './schema-error';

function hasNull(value: unknown): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).some(hasNull));
}

/**
 * Makes nested defaults work. The API server fills them only in objects that are there, so an object that needs nothing
 * from the user defaults to empty.
 *
 * @param mayImply - False for an optional field, whose absence means something.
 */
export function settleDefault(schema: OpenApiSchema, mayImply: boolean): OpenApiSchema {
  if (hasNull(schema.default)) {
    throw new Inexpressible('has null in its default, which cdk8s would drop from the YAML. Use .optional() instead.');
  }
  const implied =
    mayImply &&
    schema.default === undefined &&
    !schema.required &&
    Object.values(schema.properties ?? {}).some((field) => field.default !== undefined);
  const given = implied ? {} : schema.default;
  if (!isMapping(given) && !Array.isArray(given)) return schema;

  // The API server checks a default as it is written, so rules that read nested defaults need them spelled out.
  const plain = JSON.parse(JSON.stringify(schema)) as OpenApiSchema;
  const filled: unknown = applyDefaults(plain, given);
  const isValid = (value: unknown) => checkValue(plain, value).problems.length === 0;
  if (!isValid(filled)) return implied ? schema : { ...schema, default: filled };
  return { ...schema, default: isValid(given) ? given : filled };
}
