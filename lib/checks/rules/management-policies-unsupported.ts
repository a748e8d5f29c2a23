import { isManagedResource } from '../../kubernetes/crossplane-kinds';
import { policiesOf } from '../../kubernetes/management-policies';
import { textsAt } from '../fields';
import { isPatched } from '../resources';
import type { StaticRule } from '../rule';

const ACTIONS = ['*', 'Observe', 'Create', 'Update', 'Delete', 'LateInitialize'];

export const managementPoliciesUnsupported: StaticRule = {
  id: 'management-policies-unsupported',
  level: 'warning',
  finds: 'A set of management policies that crossplane-runtime does not support.',
  because: 'The provider does nothing at all for the resource, unless it was built to take that set.',
  fix: 'Use a set that has Observe, and that has Create if it has Delete beside Update or LateInitialize.',

  *check({ resources }) {
    for (const resource of resources.filter(({ manifest }) => isManagedResource(manifest))) {
      const managementPolicies = textsAt(resource.manifest, 'spec.managementPolicies');
      // An empty list pauses the resource.
      if (managementPolicies.length === 0 || isPatched(resource, 'spec.managementPolicies')) continue;
      // A sample's own choice, passed through, says nothing of the composition.
      const { run } = resource;
      if (run && !run.source && JSON.stringify(run.xr.spec ?? {}).includes(JSON.stringify(managementPolicies)))
        continue;
      const { fault } = policiesOf({ ...resource.manifest, metadata: { name: '' }, spec: { managementPolicies } });
      const unknown = managementPolicies.find((action) => !ACTIONS.includes(action));
      const at = resource.site(['spec', 'managementPolicies']);
      const has = `${resource.label} has the management policies [${managementPolicies.join(', ')}]`;
      if (unknown !== undefined) {
        const fix = `Choose among ${ACTIONS.join(', ')}.`;
        yield { at, message: `${has}, and ${unknown} is not one.`, fix, level: 'error' };
      } else if (fault) yield { at, message: `${has}, which is not a set that providers support.` };
    }
  },
};
