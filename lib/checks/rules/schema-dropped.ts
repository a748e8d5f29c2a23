import { coreInstallOf } from '../core-install';
import { isKeyword } from '../../schema/keywords';
import { groupBy } from '../fields';
import { sameHoldsFor, type StaticRule } from '../rule';
import { childrenOf, descendantsOf, versionsOf } from '../schemas';

/** Other tools may read an extension from the XRD itself. */
const isStray = (key: string) => !isKeyword(key) && !/^x-(?!kubernetes)/.test(key);

export const schemaDropped: StaticRule = {
  id: 'schema-dropped',
  level: 'warning',
  finds: "A part of an XRD's schema that never reaches the CRD.",
  because:
    'Crossplane copies only `spec` and `status`, and only some of their keywords. It passes over a misspelt ' +
    'keyword, and before v2.2 it also drops CEL rules on the root.',
  fix: 'Move it inside spec or status, or express it as a CEL rule on spec.',

  *check({ inventory }) {
    const old = /^v?(1\.|2\.[01]\.)/.exec(coreInstallOf(inventory)?.version ?? '')?.input;
    for (const xrd of inventory.xrds) {
      const { source } = xrd;
      for (const { name, root } of versionsOf(xrd)) {
        if (old !== undefined && root.schema['x-kubernetes-validations']) {
          const path = [...root.path, 'x-kubernetes-validations'];
          yield { at: { source, path }, message: `Crossplane ${old} drops the rules on the root of ${name}.` };
        }
        const strays = [root, ...descendantsOf(root)].flatMap((node) =>
          Object.keys(node.schema).flatMap((key) => (isStray(key) ? { ...node, key } : [])),
        );
        for (const [key, [first, ...others]] of groupBy(strays, (one) => one.key)) {
          if (!first) continue;
          const more = sameHoldsFor(
            others.map(({ field }) => field),
            10,
          );
          const message = `In ${name}, ${first.field || 'the schema'} has ${key}, which is no keyword of a CRD's schema.${more}`;
          const fix = 'Correct its spelling, or remove it. If it is meant as a field, put it under properties.';
          yield { at: { source, path: [...first.path, key] }, message, fix };
        }
        for (const { field, schema, path } of childrenOf(root)) {
          if (!/^(apiVersion|kind|metadata|spec|status)$/.test(field)) {
            yield {
              at: { source, path },
              message: `${name} declares ${field} beside spec, where Crossplane drops it.`,
            };
          } else if (field === 'spec' || field === 'status') {
            for (const keyword of ['anyOf', 'allOf', 'not'].filter((one) => one in schema)) {
              yield {
                at: { source, path: [...path, keyword] },
                message: `Crossplane drops the ${keyword} on ${field} of ${name}.`,
              };
            }
          }
        }
      }
    }
  },
};
