import type { OpenApi } from './open-api';

// upjet demands a parameter only of a resource that it may create or update, and takes it from initProvider too.
const UPJET_RULE =
  /^!\('\*' in self\.managementPolicies[^()]*\) \|\| has\(self\.forProvider\.(\w+)\)( \|\| \(?(has\(self\.initProvider\) && )?has\(self\.initProvider\.\1\)\)?)?$/;
const PLAIN_RULE = /^has\(self\.(\w+)\)$/;

const ESCAPES = new Map(Object.entries({ underscores: '__', dot: '.', dash: '-', slash: '/' }));

function fieldsNamedBy(schema: OpenApi, pattern: RegExp): string[] {
  return (schema['x-kubernetes-validations'] ?? [])
    .flatMap(({ rule }) => pattern.exec(rule.trim().replace(/\s+/g, ' '))?.[1] ?? [])
    .map((name) => name.replace(/__([a-z]+)__/g, (_match, word: string) => ESCAPES.get(word) ?? word));
}

/** The fields of `spec.forProvider` that upjet requires through CEL rules on `spec`. */
export function requiredParameters(spec: OpenApi | undefined): string[] {
  const parameters = spec?.properties?.forProvider?.properties ?? {};
  return fieldsNamedBy(spec ?? {}, UPJET_RULE).filter((name) => Object.hasOwn(parameters, name));
}

/** A schema whose `required` lists also hold the fields that its CEL rules require. */
export function withRequiredRules(schema: OpenApi, demanded: readonly string[] = []): OpenApi {
  const fields = Object.entries(schema.properties ?? {}).map(
    ([name, field]) =>
      [name, withRequiredRules(field, name === 'forProvider' ? requiredParameters(schema) : [])] as const,
  );
  return {
    ...schema,
    required: [...(schema.required ?? []), ...fieldsNamedBy(schema, PLAIN_RULE), ...demanded],
    properties: Object.fromEntries(fields),
    items: schema.items && withRequiredRules(schema.items),
  };
}
