import { at } from '../fields';
import { listed, type StaticRule } from '../rule';
import { childrenOf, descendantsOf, type SchemaNode, versionsOf } from '../schemas';
import { isCompiled } from '../template-sites';

const isDemanded = ({ required, schema }: SchemaNode) => required && !('default' in schema);

/** Templates and patches read a missing field much as they read its zero value, so such a default is not missed. */
const isNotZero = (value: unknown) => !/^(null|false|0|""|\[\]|\{\})$/.test(JSON.stringify(value ?? null));

export const nestedDefaultUnreachable: StaticRule = {
  id: 'nested-default-unreachable',
  level: 'warning',
  finds: 'Defaults inside an optional object that has no default itself.',
  because:
    'The API server fills in defaults only within objects that are there. An XR that leaves the object out gets ' +
    'none of them.',
  fix: 'Give the object `default: {}`.',

  *check(scope) {
    const { inventory } = scope;
    for (const xrd of inventory.xrds) {
      // A typed composition cannot read an optional object without saying what its absence means.
      const compositions = inventory.compositionsOf(xrd.type);
      if (
        scope.isChecked(xrd.source) ||
        (compositions.length > 0 && compositions.every(({ steps }) => steps.some(isCompiled)))
      )
        continue;
      const nodes = versionsOf(xrd).flatMap(({ root, referenceable }) => (referenceable ? descendantsOf(root) : []));
      for (const node of nodes.filter(({ field }) => field.startsWith('spec.'))) {
        // Crossplane's own reference type, copied from a provider's CRD, whose default is what its absence means.
        if (at(node.schema, 'properties.resolution.default') === 'Required') continue;
        // An object with a required field of its own is a feature that is off until it is written.
        if (node.required || 'default' in node.schema || childrenOf(node).some(isDemanded)) continue;
        const defaulted = childrenOf(node).filter(
          ({ schema, field }) => !field.endsWith('[*]') && isNotZero(schema.default),
        );
        if (defaulted.length === 0) continue;
        const message = `An XR without ${node.field} gets no default for ${listed(defaulted.map(({ field }) => field))}.`;
        yield { at: { source: xrd.source, path: node.path }, message };
      }
    }
  },
};
