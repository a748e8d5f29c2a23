import { Testing } from 'cdk8s';
import type { Construct } from 'constructs';
import { z } from 'zod';
import {
  AwsPostgres,
  AwsProviders,
  AwsRedis,
  Backing,
  type BackingProps,
  DataServiceXrd,
  k8s,
  WorkloadXrd,
} from '../../lib';

const chart = Testing.chart();
const group = 'example.org';
const postgres = new DataServiceXrd(chart, 'postgres', {
  group,
  fields: { days: z.int().optional() },
  inCluster: { extend: ({ server, xr }) => server.patch({ spec: { minReadySeconds: xr.spec.days } }) },
});
const redis = new DataServiceXrd(chart, 'redis', {
  group,
  engine: 'redis',
  inCluster: { evictionPolicy: 'noeviction' },
});
new WorkloadXrd(chart, 'workload', { group, dataService: [postgres, redis] });

postgres.instance(chart, 'a', { spec: { database: 'orders', version: '18', days: 7 } });
// @ts-expect-error Redis has no database to name
redis.instance(chart, 'b', { spec: { database: 'orders' } });
// @ts-expect-error a setting of the other engine
new DataServiceXrd(chart, 'c', { group, inCluster: { evictionPolicy: 'noeviction' } });

const providerConfig = new AwsProviders(chart, 'aws');
new AwsPostgres(chart, 'd', {
  xrd: postgres,
  providerConfig,
  expose: (spec) => ({ backupRetentionDays: spec.days, storageGb: spec.days }),
  extend: ({ server }) => server.patch({ spec: { forProvider: { kmsKeyId: 'key' } } }),
});
// @ts-expect-error a backing of the other engine
new AwsRedis(chart, 'e', { xrd: postgres, providerConfig });
// @ts-expect-error settings without a network
new AwsPostgres(chart, 'f', { xrd: postgres, providerConfig, settings: { namePrefix: 'a', region: 'eu-west-1' } });
// @ts-expect-error a number for a region
new AwsPostgres(chart, 'g', { xrd: postgres, providerConfig, expose: (spec) => ({ region: spec.days }) });
// @ts-expect-error a column of another cloud's table
new AwsPostgres(chart, 'h', { xrd: postgres, providerConfig, sizes: { small: { skuName: 'B' } } });

export class Incomplete extends Backing<'redis'> {
  constructor(scope: Construct, id: string, props: BackingProps<'redis'>) {
    super(scope, id, props, { engine: 'redis', name: 'incomplete' });
    this.offer({
      // @ts-expect-error no Secret
      compose: ({ destination }) => ({
        host: 'a',
        port: 1,
        tls: true,
        servers: [destination.resource('a', k8s.Service, {})],
        resources: {},
      }),
    });
    this.offer({
      compose: ({ credentials }) => ({
        host: 'a',
        port: 1,
        tls: true,
        credentials: credentials({ username: 'a' }),
        // @ts-expect-error nothing that is waited for
        servers: [],
        resources: {},
      }),
    });
  }
}

export const givenXrd = ({ xrd }: BackingProps<'postgres'>): DataServiceXrd => xrd;
