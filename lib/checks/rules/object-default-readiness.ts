import { isManagedResource } from '../../kubernetes/crossplane-kinds';
import { groupKind } from '../../kubernetes/manifest';
import { at } from '../fields';
import { hasReadinessChecks, isPatched, may, wrappedBy } from '../resources';
import type { StaticRule } from '../rule';

const CAN_FAIL = new Set(
  `Pod Deployment.apps StatefulSet.apps DaemonSet.apps ReplicaSet.apps Job.batch Certificate.cert-manager.io
  Cluster.postgresql.cnpg.io ExternalSecret.external-secrets.io HelmRelease.helm.toolkit.fluxcd.io
  Kustomization.kustomize.toolkit.fluxcd.io Rollout.argoproj.io Service.serving.knative.dev`.split(/\s+/),
);

export const objectDefaultReadiness: StaticRule = {
  id: 'object-default-readiness',
  level: 'warning',
  finds: 'An Object that is ready once applied, around a kind that can be applied and still not work.',
  because:
    "provider-kubernetes' default policy, SuccessfulCreate, never looks at the resource's status. The Object is " +
    'green over a pod that cannot start.',
  fix:
    'Set spec.readiness.policy to DeriveFromCelQuery with a query for the kind, or to DeriveFromObject if the ' +
    'kind has a Ready condition.',

  *check({ resources, inventory }) {
    for (const resource of resources) {
      const { manifest } = resource;
      const inner = wrappedBy(resource);
      if (!inner || resource.readyByComposition || isPatched(resource, 'spec.readiness')) continue;
      // RemoteObject labels its Objects, and has this policy only where its author chose it.
      if (manifest.metadata?.labels?.['cdk8s-crossplane/readiness'] !== undefined || !may(manifest, 'Create')) continue;
      if ((at(manifest, 'spec.readiness.policy') ?? 'SuccessfulCreate') !== 'SuccessfulCreate') continue;
      const canFail = CAN_FAIL.has(groupKind(inner)) || isManagedResource(inner) || inventory.xrdOf(inner);
      if (!canFail || (resource.composition && hasReadinessChecks(resource.composition, resource.key))) continue;
      const message = `${resource.label} is ready as soon as its ${inner.kind} is applied, whether or not that works.`;
      yield { at: resource.site(['spec', 'readiness']), message };
    }
  },
};
