import { Chart, Testing } from 'cdk8s';
import { defineWorkloadFeature, str, workloadFeatures as features, WorkloadXrd } from 'cdk8s-crossplane';
import { z } from 'zod';

const chart = new Chart(Testing.app(), 'platform');
const group = 'example.org';

const tracing = defineWorkloadFeature({
  fields: { rate: z.int().default(1) },
  pod: ({ xr }) => ({ env: [{ name: 'RATE', value: str`${xr.spec.rate}` }] }),
});

const workload = new WorkloadXrd(chart, 'workload', {
  group,
  features: [features.command(), features.ingress(), features.migration(), tracing],
  fields: { team: z.string() },
  extend({ xr, migration, ingress, ...others }) {
    migration.patch({ metadata: { labels: { team: xr.spec.team, rate: str`${xr.spec.rate}` } } });
    ingress.patch({ metadata: { annotations: { host: xr.spec.host } } });
    // @ts-expect-error -- only a feature that is on hands on its resources
    others.budget.patch({});
  },
});

workload.instance(chart, 'good', { spec: { image: 'a', team: 'red', args: ['b'], migration: { args: ['c'] } } });
// @ts-expect-error -- the worker feature is not on
workload.instance(chart, 'off', { spec: { image: 'a', team: 'red', worker: true } });
// @ts-expect-error -- args is a list
workload.instance(chart, 'mistyped', { spec: { image: 'a', team: 'red', args: 'b' } });

export const url: string | undefined = workload.status.parse({}).url;
