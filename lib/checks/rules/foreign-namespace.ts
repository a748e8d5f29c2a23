import { leavesOf } from '../../kubernetes/field-path';
import { textAt } from '../fields';
import { isPatched } from '../resources';
import type { StaticRule } from '../rule';

export const foreignNamespace: StaticRule = {
  id: 'foreign-namespace',
  level: 'warning',
  finds: 'A namespaced XR that composes into another namespace.',
  because: "Crossplane puts the resource in the XR's own namespace instead, and says so only in an event.",
  fix: 'Leave the namespace out, send the resource in a provider-kubernetes Object, or give the XRD scope Cluster.',
  hasOneCause: true,

  *check({ resources }) {
    for (const resource of resources) {
      const { manifest, run, composition } = resource;
      if (resource.carrier || composition?.xrd?.definition.scope !== 'Namespaced') continue;
      const wanted = textAt(manifest, 'metadata.namespace');
      if (!wanted || wanted === run?.final?.metadata.namespace || isPatched(resource, 'metadata.namespace')) continue;
      // A sample's own fields may hold any namespace, where a real XR would repeat its own.
      if (run && !run.source && leavesOf(run.xr.spec).some(([, value]) => value === wanted)) continue;
      const message = `${resource.label} asks for the namespace ${wanted}, and is put in that of its XR.`;
      yield { at: resource.site(['metadata', 'namespace']), message };
    }
  },
};
