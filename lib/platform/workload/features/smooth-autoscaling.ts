import { and, eq, isPresent, not, some, when } from '../../../core';
import { defineWorkloadFeature } from '../feature';

const BESIDE_AUTOSCALER = 'suppress.cdk8s-crossplane/replicas-beside-autoscaler';

/**
 * Keeps the number of replicas when `autoscaling` is turned on. It has no field.
 *
 * Kubernetes sets `replicas` back to 1 when its only owner stops sending it. So the number that the Deployment has is
 * sent for as long as nothing else owns the field.
 */
export function smoothAutoscaling() {
  return defineWorkloadFeature({
    extend({ xr: { metadata, spec }, destination, deployment, autoscaler }) {
      const { replicas } = deployment.lastSeen.spec;
      const isRunning = and(isPresent(spec.autoscaling), isPresent(replicas));

      if (!destination.isRemote) {
        // The autoscaler becomes the owner when it first scales.
        const hasScaled = some(deployment.lastSeen.metadata.managedFields, (one) => eq(one.subresource, 'scale'));
        const isOurs = and(isRunning, not(hasScaled));
        const annotations = { [BESIDE_AUTOSCALER]: when(isOurs, 'It sends back the number that it finds.') };
        deployment.patch({ metadata: { annotations }, spec: { replicas: when(isOurs, replicas) } });
        return;
      }

      // The provider would undo that first change before a pass saw it. So a second Object becomes an owner, and goes.
      const isOurs = and(isRunning, not(isPresent(autoscaler.lastSeen.metadata.uid)));
      deployment.patch({ spec: { replicas: when(isOurs, replicas) } });
      const identity = { name: deployment.name, namespace: metadata.namespace };
      const manifest = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: identity, spec: { replicas } };
      const owner = { managementPolicies: ['Observe', 'Update'], forProvider: { manifest } };
      autoscaler.addDependency(destination.object('replicas', owner, { when: isOurs }));
    },
  });
}
