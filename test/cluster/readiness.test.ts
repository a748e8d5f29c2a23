import { readinessStories } from './real-statuses';
import { type Cluster, type Kubelet, startCluster, startKubelet } from './servers';

let cluster: Cluster;
let kubelet: Kubelet;

beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  kubelet = await startKubelet(cluster.client);
});
afterAll(async () => {
  await kubelet?.stop();
  await cluster?.stop();
});

describe("both forms of each kind's rule are right about what the real controller writes", () => {
  readinessStories(() => cluster.client);
});
