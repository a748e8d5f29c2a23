import { isMapping } from '../../manifests/manifest';
import { checkSchema } from '../../schema/soundness';
import { xrdFault } from '../../testing/model/definition-faults';
import type { KubeObject } from '../../testing/model/object';
import type { StaticRule } from '../rule';
import { descendantsOf, type SchemaNode, versionsOf } from '../schemas';

const TYPES: readonly unknown[] = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const LISTS = ['required', 'enum', 'oneOf', 'anyOf', 'allOf', 'x-kubernetes-validations'];

function structureFault(schema: SchemaNode['schema']): string | undefined {
  const free = schema['x-kubernetes-preserve-unknown-fields'] === true || schema['x-kubernetes-int-or-string'] === true;
  const notList = LISTS.find((keyword) => !Array.isArray(schema[keyword] ?? []));
  if (schema.type === undefined) return free ? undefined : 'has no type';
  if (!TYPES.includes(schema.type))
    return `has the type ${JSON.stringify(schema.type)}, which is none of ${TYPES.join(', ')}`;
  if (schema.type === 'array' && !isMapping(schema.items)) return 'is an array with no items';
  if (schema.uniqueItems === true) return 'sets uniqueItems, where a CRD takes x-kubernetes-list-type: set';
  if (schema.properties && (schema.additionalProperties ?? true) !== true)
    return 'has both properties and additionalProperties';
  return notList && `has a ${notList} that is not a list`;
}

export const xrdInvalid: StaticRule = {
  id: 'xrd-invalid',
  level: 'error',
  finds: 'An XRD from which no working CRD can be made.',
  because: 'Crossplane accepts an XRD whose schema the API server refuses, and then no CRD appears.',
  fix: 'Correct the XRD.',

  *check(scope) {
    const { inventory } = scope;
    for (const source of inventory.ofKind('CompositeResourceDefinition.apiextensions.crossplane.io')) {
      const fault = xrdFault(source.manifest as KubeObject);
      if (fault !== undefined)
        yield { at: { source, path: ['spec', 'versions'] }, message: `Crossplane cannot serve it: ${fault}.` };
    }
    for (const xrd of inventory.xrds.filter(({ source }) => !scope.isChecked(source))) {
      const { source, definition } = xrd;
      for (const { name, index, root } of versionsOf(xrd)) {
        const nodes = descendantsOf(root).filter(({ field }) => /^(spec|status)[.[]/.test(field));
        const malformed = nodes.flatMap(({ schema, path, field }) => {
          const fault = structureFault(schema);
          return fault === undefined ? [] : [{ at: { source, path }, message: `In ${name}, ${field} ${fault}.` }];
        });
        yield* malformed;
        if (malformed.length > 0) continue;
        try {
          checkSchema(definition.schemaOf(definition.spec.versions[index] ?? { name }) ?? {}, `In ${name}`, '');
        } catch (error) {
          // The advice that follows the first sentence is for zod.
          const [sentence = ''] = (error as Error).message.replace(': ', ', ').split(/(?<=\.) (?=[A-Z])/);
          const path = nodes.findLast(({ field }) => sentence.includes(` ${field} `))?.path ?? root.path;
          yield { at: { source, path }, message: sentence };
        }
      }
    }
  },
};
