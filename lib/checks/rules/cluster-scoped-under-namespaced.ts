import type { StaticRule } from '../rule';

export const clusterScopedUnderNamespaced: StaticRule = {
  id: 'cluster-scoped-under-namespaced',
  level: 'error',
  finds: 'A cluster-scoped kind composed by a namespaced XR.',
  because: 'The Composition is accepted, and every pass then fails.',
  fix: "Use the kind's namespaced form, send it in a provider-kubernetes Object, or give the XRD scope Cluster.",
  hasOneCause: true,

  *check({ resources, inventory }) {
    for (const resource of resources) {
      if (resource.carrier || resource.composition?.xrd?.definition.scope !== 'Namespaced') continue;
      if (inventory.kinds.isNamespaced(resource.manifest) !== false) continue;
      const message = `${resource.label} is cluster-scoped (${resource.manifest.apiVersion}), which a namespaced XR cannot compose.`;
      yield { at: resource.site(['kind']), message };
    }
  },
};
