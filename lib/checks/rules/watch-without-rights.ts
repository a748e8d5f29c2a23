import { accountAnnotation } from '../../kubernetes/crossplane-kinds';
import { at } from '../fields';
import { type Inventory, nameOf } from '../inventory';
import { targetOf } from '../resources';
import { boundRights, grantsOn, missingVerbs } from '../rights';
import type { StaticRule } from '../rule';

/** Such a target has no folder, since its rights are among the control plane's own manifests. */
function isInCluster({ manifests }: Inventory, target: string): boolean {
  return manifests.some(
    (one) =>
      /^kubernetes\.(m\.)?crossplane\.io\//.test(one.manifest.apiVersion) &&
      nameOf(one) === target &&
      at(one.manifest, 'spec.credentials.source') === 'InjectedIdentity',
  );
}

export const watchWithoutRights: StaticRule = {
  id: 'watch-without-rights',
  level: 'error',
  finds: 'A watched Object whose account on the target cannot list and watch its kind cluster-wide.',
  because:
    'The provider watches a kind in all namespaces. With rights in one namespace only, the watch fails in silence ' +
    'and drift waits for the poll.',
  fix: 'Give the account list and watch on the kind in a ClusterRole, with a ClusterRoleBinding. Or set watch to false.',
  dependsOnUse: true,

  *check({ resources, inventory }) {
    let saidUnknown = false;
    for (const resource of resources) {
      const { carrier, manifest } = resource;
      if (!carrier || at(carrier.manifest, 'spec.watch') !== true) continue;
      const [target, site] = [
        carrier.manifest.metadata?.annotations?.[accountAnnotation] ?? targetOf(resource),
        carrier.site(['spec', 'watch']),
      ];
      const account = inventory.targetAccounts.get(target);
      const { grants, complete } =
        !account && isInCluster(inventory, target) ? grantsOn(inventory, target) : boundRights(account ?? [], /./);
      const missing = missingVerbs(inventory, grants, manifest, ['list', 'watch']);
      if (missing.length === 0) continue;
      if (account && complete) {
        const message = `${carrier.label} is watched, but the account on ${target} cannot ${missing.join(' or ')} ${manifest.kind} cluster-wide.`;
        yield { at: site, message };
      } else if (
        !saidUnknown &&
        (resource.run === undefined || resource.run.source || inventory.targetAccounts.size === 0)
      ) {
        // A sample may name a target that does not exist, which is no gap where the real ones are known.
        saidUnknown = true;
        const message = `${carrier.label} is watched, and the rights of the account on its target are not among the inputs.`;
        yield {
          at: site,
          level: 'unchecked',
          message,
          fix: 'Put the roles and bindings of each target in targets/<name of the provider config>/.',
        };
      }
    }
  },
};
