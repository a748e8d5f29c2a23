import { keywordFault } from '../../schema/keywords';
import type { FieldPath } from '../../kubernetes/field-path';
import { isMapping, type Json } from '../../kubernetes/values';

/** A CEL rule of a schema. */
export interface CelRule {
  readonly rule: string;
  readonly message?: string;
  readonly [option: string]: Json | undefined;
}

/** An OpenAPI schema as someone else wrote it. `readSchema` vouches for the keywords that are named here. */
export interface OpenApi {
  readonly type?: string;
  readonly description?: string;
  readonly properties?: Readonly<Record<string, OpenApi>>;
  readonly required?: readonly string[];
  readonly items?: OpenApi;
  readonly additionalProperties?: OpenApi | boolean;
  readonly enum?: readonly Json[];
  readonly default?: Json;
  readonly nullable?: boolean;
  readonly format?: string;
  readonly pattern?: string;
  readonly 'x-kubernetes-validations'?: readonly CelRule[];
  readonly [keyword: string]: unknown;
}

/** Throws an error that points at a field of the manifest being read. */
export type Refuse = (path: FieldPath, problem: string) => never;

/** Checks the shape of a schema, and drops the keywords that are null, as the API server does. */
export function readSchema(value: unknown, path: FieldPath, refuse: Refuse): OpenApi {
  if (!isMapping(value)) return refuse(path, 'must be a schema, such as {type: string}');
  const keywords = Object.entries(value).filter(([, setting]) => setting !== null && setting !== undefined);
  return Object.fromEntries(
    keywords.map(([keyword, setting]) => {
      const fault = keywordFault(keyword, setting);
      if (fault !== undefined) refuse([...path, keyword], fault);
      if (keyword === 'items' || (keyword === 'additionalProperties' && typeof setting !== 'boolean')) {
        return [keyword, readSchema(setting, [...path, keyword], refuse)];
      }
      if (keyword !== 'properties') return [keyword, setting];
      const fields = Object.entries(setting as object).map(
        ([name, field]) => [name, readSchema(field, [...path, keyword, name], refuse)] as const,
      );
      return [keyword, Object.fromEntries(fields)];
    }),
  );
}

/** Whether the writer of an object must give a field. The API server fills in defaults before it validates. */
export function mustBeWritten(parent: OpenApi, name: string): boolean {
  return parent.required?.includes(name) === true && parent.properties?.[name]?.default === undefined;
}

/** The schema of a map's values, if the schema is that of a map. */
export function valueSchemaOf({ additionalProperties }: OpenApi): OpenApi | undefined {
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

/** Whether an object keeps fields that its schema does not name. */
export function isOpen(schema: OpenApi): boolean {
  return schema['x-kubernetes-preserve-unknown-fields'] === true || schema.additionalProperties === true;
}
