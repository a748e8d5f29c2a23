import { own } from '../kubernetes/values';

/** A CEL rule that the API server checks on every write. */
export interface ValidationRule {
  /** CEL that must be true. `self` is the value. A rule that reads `oldSelf` runs on updates only. */
  readonly rule: string;

  /**
   * What the user is told when the rule is false.
   *
   * @default - "failed rule: ", then the rule
   */
  readonly message?: string;

  /**
   * CEL that gives the message.
   *
   * @default - `message`
   */
  readonly messageExpression?: string;

  /**
   * The field that the error is reported on, relative to the value, such as `.replicas`.
   *
   * @default - the value itself
   */
  readonly fieldPath?: string;

  /** @default 'FieldValueInvalid' */
  readonly reason?: 'FieldValueInvalid' | 'FieldValueForbidden' | 'FieldValueRequired' | 'FieldValueDuplicate';

  /**
   * Also runs a rule that reads `oldSelf` when there is no old value. `oldSelf` is then a CEL optional.
   *
   * @default false
   */
  readonly optionalOldSelf?: boolean;
}

/** The part of OpenAPI v3 that a CRD's `openAPIV3Schema` allows. */
export interface OpenApiSchema {
  type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  title?: string;
  description?: string;
  example?: unknown;
  default?: unknown;
  nullable?: boolean;
  enum?: unknown[];
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: boolean;
  exclusiveMaximum?: boolean;
  multipleOf?: number;
  items?: OpenApiSchema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, OpenApiSchema>;
  required?: string[];
  additionalProperties?: OpenApiSchema | boolean;
  minProperties?: number;
  maxProperties?: number;
  allOf?: OpenApiSchema[];
  anyOf?: OpenApiSchema[];
  oneOf?: OpenApiSchema[];
  not?: OpenApiSchema;
  'x-kubernetes-validations'?: ValidationRule[];
  'x-kubernetes-list-type'?: 'atomic' | 'set' | 'map';
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-map-type'?: 'atomic' | 'granular';
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-embedded-resource'?: boolean;
}

/** One reason for which the API server would refuse a value. It prints them as `path: message`. */
export interface Problem {
  readonly path: string;
  readonly message: string;
}

/** The schema of a map's values. */
export function valuesOf(schema: OpenApiSchema | undefined): OpenApiSchema | undefined {
  return typeof schema?.additionalProperties === 'object' ? schema.additionalProperties : undefined;
}

/** The schema of what an object or a map holds under a key. */
export function fieldOf(schema: OpenApiSchema | undefined, key: string): OpenApiSchema | undefined {
  return own(schema?.properties, key) ?? valuesOf(schema);
}

export function childPath(path: string, key: string): string {
  return path === '' ? key : `${path}.${key}`;
}
