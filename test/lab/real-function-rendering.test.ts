import { grpcFunction } from '../../lib/simulator/functions/grpc';
import { readinessStories } from '../cluster/real-statuses';
import { acceptRendered, RENDERED_KEYS } from '../cluster/rendered';
import { type Cluster, installCrds, type Kubelet, startCluster, startKubelet } from '../cluster/servers';
import { type RunningFunction, startFunction } from './real-function';

let real: RunningFunction;
let cluster: Cluster;
let kubelet: Kubelet;

beforeAll(async () => {
  real = await startFunction('go-templating');
  cluster = await startCluster({ controllers: true });
  kubelet = await startKubelet(cluster.client);
  await installCrds(cluster.client, 'provider-kubernetes', /^kubernetes\.m\./);
});
afterAll(async () => {
  await kubelet?.stop();
  await Promise.all([cluster?.stop(), real?.stop()]);
});

test('the real function renders all four compositions, in every pass, to what the API server accepts', async () => {
  expect(await acceptRendered(cluster.client, { functions: { 'function-go-templating': real.address } })).toEqual(
    RENDERED_KEYS,
  );
});

describe("on the real function, each kind's rule is right about what the real controller writes", () => {
  readinessStories(
    () => cluster.client,
    (request, context) => grpcFunction(real.address)(request, context),
  );
});
