import { xrdKind } from '../../kubernetes/crossplane-kinds';
import type { OpenApiSchema } from '../../schema/openapi';
import { compilePattern } from '../../schema/re2';
import { scaleProblem } from '../../schema/scale';
import { checkSchema, UnsoundSchema } from '../../schema/soundness';
import { type FieldFault, unknownFields, unusableXrd } from '../definitions';
import { at, mapAt, textAt } from '../fields';
import type { XrdEntry } from '../inventory';
import { keywordFaults, UNSUPPORTED } from '../../schema/keywords';
import type { StaticRule } from '../rule';
import { descendantsOf, type SchemaNode, versionsOf } from '../schemas';

function* settingFaults({ source: { manifest }, definition }: XrdEntry): Generator<FieldFault> {
  for (const field of definition.legacy ? [] : ['claimNames', 'connectionSecretKeys']) {
    if (at(manifest, ['spec', field]) === undefined) continue;
    const message = `spec.${field} is only for a v1 XRD of scope LegacyCluster.`;
    yield { path: ['spec', field], message, fix: 'Remove it.' };
  }
  for (const path of ['names', 'claimNames'].flatMap((of) => ['plural', 'singular'].map((one) => ['spec', of, one]))) {
    if (/[A-Z]/.test(textAt(manifest, path) ?? '')) yield { path, message: `${path.join('.')} must be in lower case.` };
  }
  const strategy = at(manifest, 'spec.conversion.strategy');
  const path = ['spec', 'conversion'];
  if (strategy === 'Webhook' && !at(manifest, 'spec.conversion.webhook')) {
    yield { path, message: 'spec.conversion has the strategy Webhook, and no webhook.' };
  } else if (strategy === 'None' && manifest.apiVersion.endsWith('/v1')) {
    yield { path, message: 'A v1 XRD is refused for spelling out the strategy None.', fix: 'Remove spec.conversion.' };
  }
}

function structureFault({ schema }: SchemaNode): string | undefined {
  const free = schema['x-kubernetes-preserve-unknown-fields'] === true || schema['x-kubernetes-int-or-string'] === true;
  const unsupported = UNSUPPORTED.find((keyword) => keyword in schema);
  if (unsupported !== undefined) return `has ${unsupported}, which a CRD cannot`;
  const pattern = typeof schema.pattern === 'string' ? compilePattern(schema.pattern) : undefined;
  if (pattern instanceof Error) return `has a pattern that Go cannot compile: ${pattern.message}`;
  if (!schema.type) return free ? undefined : 'has no type';
  if (schema.type === 'array' && !schema.items) return 'is an array with no items';
  if (schema.uniqueItems === true) return 'sets uniqueItems, where a CRD takes x-kubernetes-list-type: set';
  if (schema.properties && (schema.additionalProperties ?? true) !== true) {
    return 'has both properties and additionalProperties';
  }
  return undefined;
}

function* scaleFaults(
  { source: { manifest } }: XrdEntry,
  version: number,
  schema: OpenApiSchema,
): Generator<FieldFault> {
  const path = ['spec', 'versions', version, 'subresources', 'scale'];
  const problem = at(manifest, path) === undefined ? undefined : scaleProblem(mapAt(manifest, path), schema);
  // That advice is for zod.
  if (problem) yield { path, message: `${problem.replace(/\. (Make it a z\.|Remove immutable).*/, '')}.` };
}

function* schemaFaults(xrd: XrdEntry): Generator<FieldFault> {
  const { definition } = xrd;
  for (const { name, index, root } of versionsOf(xrd)) {
    const nodes = [root, ...descendantsOf(root)];
    const malformed = nodes.flatMap((node): FieldFault[] => {
      const { schema, path } = node;
      const field = node.field || 'the schema';
      // Crossplane writes the type of the root, of spec and of status itself.
      const isOverwritten = /^(spec|status|)$/.test(node.field) && typeof schema.type === 'string';
      const faults = [...keywordFaults(schema)].filter((one) => !(isOverwritten && one.name === 'type'));
      const keywords = faults.map((one) => ({
        path: [...path, ...one.path],
        message: `In ${name}, ${one.name} of ${field} ${one.fault}.`,
      }));
      // Crossplane writes the levels above these itself, and the conditions.
      const fault =
        keywords.length === 0 &&
        /^(spec|status)[.[]/.test(field) &&
        !/^status\.conditions\b/.test(field) &&
        structureFault(node);
      return fault ? [{ path, message: `In ${name}, ${field} ${fault}.` }] : keywords;
    });
    yield* malformed;
    if (malformed.length > 0) continue;
    const served = definition.schemaOf(definition.spec.versions[index] ?? { name }) ?? {};
    yield* scaleFaults(xrd, index, served);
    try {
      checkSchema(served, `In ${name}`, '');
    } catch (error) {
      if (!(error instanceof UnsoundSchema)) throw error;
      // The advice that follows the first sentence is for zod.
      const [fault = ''] = error.fault.split(/(?<=\.) (?=[A-Z])/);
      const path = nodes.find(({ field }) => field === error.path)?.path ?? root.path;
      yield { path, message: `In ${name}, ${error.path || 'the schema'} ${fault}` };
    }
  }
}

export const xrdInvalid: StaticRule = {
  id: 'xrd-invalid',
  level: 'error',
  finds: 'An XRD with a missing or misspelt field or a wrong value, or from which no working CRD can be made.',
  because:
    'The API server refuses some of these long after the merge. Crossplane accepts an XRD with a bad schema, and then ' +
    'no CRD appears.',
  fix: 'Correct the XRD.',

  *check(scope) {
    const usable = new Map(scope.inventory.xrds.map((xrd) => [xrd.source, xrd]));
    for (const source of scope.inventory.ofKind(xrdKind)) {
      const xrd = usable.get(source);
      if (xrd && scope.isChecked(source)) continue;
      const faults = [
        ...unknownFields('CompositeResourceDefinition', source.manifest),
        ...(xrd ? [...settingFaults(xrd), ...schemaFaults(xrd)] : unusableXrd(source.manifest)),
      ];
      for (const { path, ...fault } of faults) yield { at: { source, path }, ...fault };
    }
  },
};
