import { z } from 'zod';
import { annotationsOf, withRules } from '../schema/annotations';
import { compositeSchema, crossplaneField, MAX_COMPOSITE_NAME } from '../schema/composite';
import { toOpenApi } from '../schema/from-zod';
import { freeze } from '../schema/immutability';
import { valuesOf, type OpenApiSchema, type ValidationRule } from '../schema/openapi';
import { checkSchema } from '../schema/soundness';
import { RENDERED_GENERATION, withReadyGuard } from '../schema/ready-guard';
import type { XrdProps } from './xrd-props';

// Crossplane's own first choice must pass, so the rule starts once there is one.
const compositionIsKept: ValidationRule = {
  rule:
    '!has(oldSelf.crossplane) || !has(oldSelf.crossplane.compositionRef) || (has(self.crossplane) && ' +
    'has(self.crossplane.compositionRef) && self.crossplane.compositionRef.name == oldSelf.crossplane.compositionRef.name)',
  message: 'the composition cannot be changed, since that would delete what it has created',
  fieldPath: '.crossplane.compositionRef',
};

/** An Xrd's schema in each of its forms. */
export class XrdSchema {
  spec: OpenApiSchema;
  readonly status: OpenApiSchema;
  private derived: OpenApiSchema | undefined;
  private derivedWithGuard = false;

  constructor(
    private readonly props: XrdProps,
    private readonly where: string,
    /** Whether a Composition publishes the generation that it rendered, by which Ready can be guarded. */
    private readonly isGuarded: () => boolean,
  ) {
    const { spec, status = z.object({}), rules = [], scope = 'Namespaced', maxNameLength = MAX_COMPOSITE_NAME } = props;
    this.checkRoot('spec', spec, 'crossplane');
    this.checkRoot('status', status, 'conditions');
    if (!Number.isInteger(maxNameLength) || maxNameLength < 1 || maxNameLength > MAX_COMPOSITE_NAME) {
      this.fail(
        `maxNameLength is ${maxNameLength}. Use a whole number from 1 to ${MAX_COMPOSITE_NAME}, Crossplane's limit.`,
      );
    }

    const ruled = withRules(spec, ...rules, ...(props.immutableComposition ? [compositionIsKept] : []));
    this.spec = toOpenApi(ruled, where, { path: 'spec', implicit: { crossplane: crossplaneField(scope) } });
    this.status = toOpenApi(status, where, { path: 'status' });
    if (this.status['x-kubernetes-preserve-unknown-fields']) {
      this.fail(
        'status is a loose object, and Crossplane keeps only its declared fields. Add a freeFormObject() field.',
      );
    }
    if (props.nameRules) checkSchema(this.served, where, '');
  }

  private fail(problem: string): never {
    throw new Error(`${this.where}: ${problem}`);
  }

  private checkRoot(name: string, schema: unknown, reserved: string): void {
    if (!(schema instanceof z.core.$ZodObject)) {
      this.fail(`${name} must be a zod 4 object, with no .optional() or .default() on it. Use z.object({ ... }).`);
    }
    const { shape, catchall } = schema._zod.def;
    if (reserved in shape)
      this.fail(`${name}.${reserved} is Crossplane's own, and would be overwritten. Rename the field.`);
    if (catchall && !['never', 'unknown', 'any'].includes(catchall._zod.def.type)) {
      this.fail(`${name} has a catchall, which Crossplane drops. Move those entries to a z.record() field.`);
    }
    if (annotationsOf(schema).immutable) {
      this.fail(
        `${name} cannot be immutable as a whole, since Crossplane writes ${name}.${reserved}. ` +
          'Call immutable() on its fields instead.',
      );
    }
  }

  makeImmutable(path: readonly string[]): void {
    // Admission caches by identity, so a schema that may have been used is never changed.
    const spec = JSON.parse(JSON.stringify(this.spec)) as OpenApiSchema;
    for (const field of path.length > 0 ? [path] : Object.keys(spec.properties ?? {}).map((key) => [key])) {
      const obstacle = freeze(spec, field);
      if (obstacle) this.fail(`spec.${field.join('.')} is part of a name, so it must be immutable, but ${obstacle}.`);
    }
    this.spec = spec;
    this.derived = undefined;
  }

  addRules(rules: readonly ValidationRule[]): void {
    const { scope = 'Namespaced' } = this.props;
    const checked = { ...this.spec, properties: { ...this.spec.properties, crossplane: crossplaneField(scope) } };
    checkSchema({ ...checked, 'x-kubernetes-validations': [...rules] }, this.where, 'spec');
    const all = [...(this.spec['x-kubernetes-validations'] ?? []), ...rules];
    if (all.length > 0) this.spec = { ...this.spec, 'x-kubernetes-validations': all };
    this.derived = undefined;
  }

  /** Refuses a status that has the field in which a Composition publishes the generation that it rendered. */
  checkGuardField(): void {
    if (this.status.properties?.[RENDERED_GENERATION]) {
      this.fail(
        `status.${RENDERED_GENERATION} is written by every Composition, and would be overwritten. Remove the field, or rename it.`,
      );
    }
  }

  /** What the XRD says. */
  get declared(): OpenApiSchema {
    const { description, maxNameLength: maxLength, nameRules = [] } = this.props;
    const metadata: OpenApiSchema = { type: 'object', properties: { name: { type: 'string', maxLength } } };
    const status = this.isGuarded() ? withReadyGuard(arrivingLate(this.status)) : arrivingLate(this.status);
    return {
      type: 'object',
      ...(description !== undefined && { description }),
      properties: { ...(maxLength !== undefined && { metadata }), spec: this.spec, status },
      required: ['spec'],
      ...(nameRules.length > 0 && { 'x-kubernetes-validations': [...nameRules] }),
    };
  }

  /** What the API server enforces. */
  get served(): OpenApiSchema {
    const { scope = 'Namespaced', defaultCompositionUpdatePolicy } = this.props;
    if (this.derivedWithGuard !== this.isGuarded()) this.derived = undefined;
    this.derivedWithGuard = this.isGuarded();
    return (this.derived ??= compositeSchema(this.declared, scope, defaultCompositionUpdatePolicy));
  }
}

/** Status is written bit by bit, and one missing field would fail the whole write. A list's items arrive whole. */
function arrivingLate(schema: OpenApiSchema): OpenApiSchema {
  const { required, ...rest } = schema;
  const values = valuesOf(schema);
  if (values) return { ...rest, additionalProperties: arrivingLate(values) };
  if (!schema.properties) return rest;
  const fields = Object.entries(schema.properties).map(([key, field]) => [key, arrivingLate(field)] as const);
  return { ...rest, properties: Object.fromEntries(fields) };
}
