import { at } from '../fields';
import type { StaticRule } from '../rule';
import { versionsOf } from '../schemas';
import { siteOfText } from '../template-sites';

const DETAILS = /^[ \t]*kind: CompositeConnectionDetails/m;

export const v1ConnectionSettings: StaticRule = {
  id: 'v1-connection-settings',
  level: 'warning',
  finds: "Crossplane v1's connection settings on a v2 XR.",
  because: 'They are still accepted, but only an XR of scope LegacyCluster gets a connection Secret.',
  fix: 'Remove the setting, and compose a Secret that holds the details.',

  *check({ inventory }) {
    const ignored = (what: string) => `${what} is ignored for a v2 XR, and no Secret is written.`;
    for (const composition of inventory.compositions) {
      const { source, xrd, steps } = composition;
      if (!xrd || xrd.definition.legacy) continue;
      const path = ['spec', 'writeConnectionSecretsToNamespace'];
      if (at(source.manifest, path))
        yield { at: { source, path }, message: ignored('writeConnectionSecretsToNamespace') };
      if (steps.some(({ template = '' }) => DETAILS.test(template))) {
        yield { at: siteOfText(composition, DETAILS), message: ignored('CompositeConnectionDetails') };
      }
    }
    for (const xrd of inventory.xrds.filter(({ definition }) => !definition.legacy)) {
      // An API may declare the field itself, for its composition to read.
      const declared = versionsOf(xrd).some(({ root }) =>
        at(root.schema, 'properties.spec.properties.writeConnectionSecretToRef'),
      );
      const path = ['spec', 'writeConnectionSecretToRef'];
      for (const xr of declared ? [] : inventory.xrsOf(xrd.type)) {
        if (at(xr.manifest, path)) yield { at: { source: xr, path }, message: ignored('writeConnectionSecretToRef') };
      }
    }
  },
};
