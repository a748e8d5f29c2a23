// 0.1.0 typed the built-in kinds as Kubernetes 1.30 has them. These keep a program that was written then compiling.
// test/types/built-in-kinds.ts fails if one is missing. The schemas are not affected.

/** The types of the definitions that are not objects with fields. A wider type would break programs that read one. */
export const RELEASED_TYPES: Readonly<Record<string, string>> = {
  Quantity: 'string',
  IntOrString: 'number | string',
  JSON: '{}',
  JSONSchemaPropsOrArray: 'JSONSchemaProps | JSONSchemaProps[]',
  JSONSchemaPropsOrBool: 'JSONSchemaProps | boolean',
  JSONSchemaPropsOrStringArray: 'JSONSchemaProps | string[]',
};

interface ReleasedFields {
  /** The fields that Kubernetes has since made required. */
  readonly optional?: readonly string[];
  /** The types of the fields that Kubernetes has since removed. */
  readonly removed?: Readonly<Record<string, string>>;
}

export const RELEASED_FIELDS: Readonly<Record<string, ReleasedFields>> = {
  HostAlias: { optional: ['ip'] },
  HostIP: { optional: ['ip'] },
  PodIP: { optional: ['ip'] },
  PodResourceClaim: { removed: { source: '{ resourceClaimName?: string; resourceClaimTemplateName?: string }' } },
};
