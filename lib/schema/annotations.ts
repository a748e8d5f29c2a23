import { z } from 'zod';
import type { OpenApiSchema, ValidationRule } from './openapi';
import { quantityPattern } from '../kubernetes/quantity';

/** What Kubernetes knows of a field and zod does not. */
export interface Annotations {
  readonly rules?: readonly ValidationRule[];
  readonly immutable?: boolean;
  readonly keywords?: OpenApiSchema;
}

// They ride on the definition, which zod copies to every derived schema. Its metadata is lost by .extend().
type Annotated = z.core.$ZodTypeDef & { readonly kubernetes?: Annotations };

export function annotationsOf(schema: z.core.$ZodType): Annotations {
  return (schema._zod.def as Annotated).kubernetes ?? {};
}

function annotate<T extends z.ZodType>(schema: T, added: Annotations): T {
  const old = annotationsOf(schema);
  const kubernetes: Annotations = {
    rules: [...(old.rules ?? []), ...(added.rules ?? [])],
    immutable: added.immutable ?? old.immutable,
    keywords: { ...old.keywords, ...added.keywords },
  };
  // Copying descriptors keeps a default that is a getter lazy.
  const definition = Object.defineProperties({}, Object.getOwnPropertyDescriptors(schema._zod.def));
  return schema.clone(Object.assign(definition, { kubernetes }) as unknown as T['_zod']['def'], { parent: true });
}

/**
 * Adds CEL rules, which stand in for zod's `refine`: the API server runs them on every write.
 *
 * @example withRules(z.object({ min: z.int(), max: z.int() }), { rule: 'self.min <= self.max', message: 'min is above max' })
 */
export function withRules<T extends z.ZodType>(schema: T, ...rules: readonly ValidationRule[]): T {
  return annotate(schema, { rules });
}

/** Makes the API server refuse any change to a field after creation. An optional field cannot be added or removed. */
export function immutable<T extends z.ZodType>(schema: T): T {
  return annotate(schema, { immutable: true });
}

/** A list of scalars with no duplicates. */
export function uniqueList<T extends z.ZodType<readonly (string | number | boolean)[] | undefined>>(list: T): T {
  return annotate(list, { keywords: { 'x-kubernetes-list-type': 'set' } });
}

type KeyOfItem<T extends z.ZodType> = keyof Extract<z.output<T>, readonly unknown[]>[number] & string;

/** A list of objects, no two of which agree on all of the keys. Each key is a required or defaulted scalar. */
export function keyedList<T extends z.ZodType<readonly object[] | undefined>>(
  list: T,
  ...keys: readonly [KeyOfItem<T>, ...KeyOfItem<T>[]]
): T {
  return annotate(list, { keywords: { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [...keys] } });
}

/** A whole number or a string, such as a port's number or its name. */
export function intOrString(): z.ZodUnion<readonly [z.ZodInt, z.ZodString]> {
  return z.union([z.int(), z.string()]);
}

/**
 * An amount such as `500m`, `1Gi` or `2`. It may be a number, and the kinds in `k8s` take amounts as text, so put it in
 * a manifest as ``str`${spec.cpu}` ``. A CEL rule reads it as `quantity(string(self))`.
 */
export function quantity(): z.ZodUnion<readonly [z.ZodInt, z.ZodString]> {
  return z.union([z.int(), z.string().max(32).regex(new RegExp(quantityPattern))]);
}

/** An object whose fields are all kept and none checked. */
export function freeFormObject(): z.ZodRecord<z.ZodString, z.ZodUnknown> {
  return z.record(z.string(), z.unknown());
}
