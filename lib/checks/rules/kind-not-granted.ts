import { crossplaneHolds, isManagedResource, isProviderConfig } from '../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind, groupOf, type Manifest } from '../../kubernetes/manifest';
import { doubted } from '../doubts';
import { groupBy } from '../fields';
import type { Inventory } from '../inventory';
import { grantsOn, missingVerbs, pluralsOf } from '../rights';
import type { Problem, StaticRule } from '../rule';
import { defining, doubtFromUnread } from '../unread-files';

const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];
const OPERATORS =
  /(^|\.)(k8s\.io|cert-manager\.io|cnpg\.io|external-secrets\.io|argoproj\.io|fluxcd\.io|coreos\.com|keda\.sh|istio\.io)$/;

function isHeld(inventory: Inventory, manifest: Manifest): boolean {
  const { apiVersion } = manifest;
  const ofProvider = /\.(crossplane|upbound)\.io$/.test(groupOf(manifest.apiVersion)) || isProviderConfig(manifest);
  if (ofProvider || isManagedResource(manifest)) return true;
  return pluralsOf(inventory, manifest).some((plural) => crossplaneHolds({ apiVersion, plural }));
}

const mayGrant = (text: string) =>
  defining('ClusterRole', 'aggregate-to-crossplane')(text) ||
  /--serviceaccount[= ]["']?[\w-]+:crossplane(?![\w-])/.test(text);

export const kindNotGranted: StaticRule = {
  id: 'kind-not-granted',
  level: 'warning',
  finds: 'A composed kind that Crossplane has no right to write.',
  because:
    'Crossplane may write XRs, managed resources and a few built-in kinds. Any other renders well and is then ' +
    'forbidden.',
  fix: 'Grant it in a ClusterRole labelled rbac.crossplane.io/aggregate-to-crossplane: "true".',

  *check(scope) {
    const inventory = scope.inventory.widest;
    const composed = scope.resources.filter(({ composition, carrier }) => composition && !carrier);
    if (composed.length === 0 || scope.isElsewhere('rbac')) return;
    const { grants, complete } = grantsOn(inventory);
    const installIsHere = grants.length > 0 || inventory.packages.length > 0;

    for (const [resource] of groupBy(composed, ({ manifest }) => groupKind(manifest)).values()) {
      if (!resource || isHeld(inventory, resource.manifest) || inventory.xrdOf(resource.manifest)) continue;
      const { manifest } = resource;
      // No right helps where the apiVersion lacks its version, which is reported.
      if (!/^v\d|\//.test(manifest.apiVersion)) continue;
      // The RBAC manager grants claims with their XRs.
      if (inventory.kinds.get(manifest)?.claimed) continue;
      const missing = missingVerbs(inventory, grants, manifest, VERBS);
      if (missing.length === 0) continue;
      // An unknown kind may be an XR or a provider's, and the RBAC manager grants those.
      const ordinary =
        isBuiltIn(manifest) ||
        OPERATORS.test(groupOf(manifest.apiVersion)) ||
        inventory.kinds.get(manifest) !== undefined;
      const message = `Nothing here lets Crossplane ${missing.join(', ')} ${groupKind(manifest)}, which it composes as "${resource.key ?? ''}".`;
      const problem: Problem = {
        at: resource.site(['kind']),
        message,
        level: ordinary && installIsHere && complete ? 'warning' : 'unchecked',
      };
      yield problem.level === 'warning' ? doubted(problem, doubtFromUnread(inventory, mayGrant)) : problem;
    }
  },
};
