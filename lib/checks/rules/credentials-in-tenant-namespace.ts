import { groupKind } from '../../kubernetes/manifest';
import { textAt } from '../fields';
import { nameOf } from '../inventory';
import type { StaticRule } from '../rule';

export const credentialsInTenantNamespace: StaticRule = {
  id: 'credentials-in-tenant-namespace',
  level: 'warning',
  finds: 'An Object in the same namespace as the credentials that it needs.',
  because:
    'Deleting a namespace has no order. If the Secret goes first, the Object can never be finalised, and the ' +
    'namespace hangs.',
  fix:
    "Keep the Secret in Crossplane's namespace, behind a ClusterProviderConfig, and delete XRs before their " +
    'namespace.',

  *check({ resources, inventory }) {
    const objects = resources.filter(({ manifest }) => groupKind(manifest) === 'Object.kubernetes.m.crossplane.io');
    const users = new Set(
      objects.map(({ manifest, run }) => {
        const namespace = run?.source ? run.xr.metadata?.namespace : run ? undefined : manifest.metadata?.namespace;
        return `${namespace ?? ''} ${textAt(manifest, 'spec.providerConfigRef.name') ?? 'default'}`;
      }),
    );
    for (const source of inventory.providerConfigs) {
      const path = ['spec', 'credentials', 'secretRef', 'namespace'];
      const home = textAt(source.manifest, path);
      // Nobody deletes these.
      if (!home || /^(default|kube-system|crossplane(-system)?)$/.test(home) || !users.has(`${home} ${nameOf(source)}`))
        continue;
      yield {
        at: { source, path },
        message: `Its Secret is in ${home}, with Objects that need it. Deleting that namespace can hang for good.`,
      };
    }
  },
};
