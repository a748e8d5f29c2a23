import type { OpenApiSchema, Xrd } from '../../core';
import { field, template } from './templating';

/** Some fields of an Xrd's spec, which OpenChoreo collects in one place: `parameters` or `environmentConfigs`. */
export class Section {
  private readonly fields: [string, OpenApiSchema][];
  private readonly required: string[];

  constructor(
    private readonly variable: string,
    xrd: Xrd,
    readonly keys: readonly string[],
  ) {
    const { properties = {}, required = [] } = xrd.openApiSchema.properties?.spec ?? {};
    this.fields = Object.entries(properties).filter(([key]) => keys.includes(key));
    this.required = required.filter((key) => keys.includes(key));
  }

  get definition(): object | undefined {
    if (this.fields.length === 0) return undefined;
    const properties = Object.fromEntries(this.fields.map(([key, schema]) => [key, withoutRules(schema)]));
    return {
      openAPIV3Schema: { type: 'object', properties, required: this.required.length > 0 ? this.required : undefined },
    };
  }

  /** The template that copies each field into the XR. */
  get copies(): Record<string, string> {
    const entries = this.fields.map(([key, schema]) => {
      const { value, exists } = field(this.variable, key, isTyped(schema));
      const certain = schema.default !== undefined || this.required.includes(key);
      return [key, template(certain ? value : `${exists} ? ${value} : oc_omit()`)] as const;
    });
    return Object.fromEntries(entries);
  }
}

const innerOf = ({ items, additionalProperties: values }: OpenApiSchema) =>
  items ?? (typeof values === 'object' ? values : undefined);

function isTyped(schema: OpenApiSchema): boolean {
  const inner = innerOf(schema);
  return inner ? isTyped(inner) : schema.type !== undefined || schema['x-kubernetes-int-or-string'] === true;
}

/** OpenChoreo runs no CEL rule of these schemas. The data plane's API server does, on the XR. */
function withoutRules(schema: OpenApiSchema): OpenApiSchema {
  const { 'x-kubernetes-validations': rules, properties, ...rest } = schema;
  const inner = innerOf(schema);
  if (inner) return { ...rest, [schema.items ? 'items' : 'additionalProperties']: withoutRules(inner) };
  const fields = Object.entries(properties ?? {}).map(([key, child]) => [key, withoutRules(child)] as const);
  return properties ? { ...rest, properties: Object.fromEntries(fields) } : rest;
}
