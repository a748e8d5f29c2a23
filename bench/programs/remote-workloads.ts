import { join } from 'node:path';
import { Simulator } from 'cdk8s-crossplane/testing';

export const workload = (name: string) => ({
  apiVersion: 'platform.example.org/v1alpha1',
  kind: 'Workload',
  metadata: { name, namespace: 'default' },
  spec: {
    image: 'nginx:1.27',
    healthPath: '/',
    replicas: 2,
    env: { LOG_LEVEL: 'info' },
    crossplane: { compositionRef: { name: 'workload-remote' } },
  },
});

/** Applies Workloads to the reference platform, and runs until all are Ready. */
export async function settleWorkloads(dist: string, count: number) {
  const stages = ['2-packages', '3-definitions', '4-compositions'];
  const sim = new Simulator(stages.map((stage) => join(dist, 'control-plane', stage)));
  const xrs = Array.from({ length: count }, (_, index) => sim.applyXr(workload(`app-${index}`)));
  await sim.settle({ healthy: true });
  if (xrs.some((xr) => !xr.ready)) throw new Error(`Not Ready:\n${sim.trace()}`);
  return sim;
}
