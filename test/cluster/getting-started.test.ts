import { App } from 'cdk8s';
import { installRequirements } from 'cdk8s-crossplane';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { platform } from '../../lib/cli/init/template/platform';
import { CROSSPLANE_CHART } from '../../lib/crossplane/versions';
import { readPage } from '../docs/pages';
import { scratchFolder } from '../manifests/scratch-folder';
import { type Cluster, kinds, ref, run, startCluster } from './servers';

const page = readPage('docs/tutorial/getting-started.md');
const folder = scratchFolder();
platform(new App({ outdir: join(folder, 'dist') })).app.synth();

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  await cluster.client.namespace('crossplane-system');
});
afterAll(() => cluster?.stop());

test("the page's commands give the hub a kubeconfig with just the account's rights", async () => {
  // One server stands for both clusters.
  const admin = ['kubectl', '--kubeconfig', cluster.kubeconfigFile];
  const server = await run([...admin, 'config', 'view', '-o', 'jsonpath={.clusters[0].cluster.server}']);
  const script = /### Let the hub reach the edge[^]*?```sh\n([^]*?)```/
    .exec(page)![1]
    .replace(/ --context kind-\w+/g, '')
    .replace('https://edge-control-plane:6443', server.trim());
  await run(['sh', '-ec', script], { cwd: folder, env: { KUBECONFIG: cluster.kubeconfigFile } });

  const { data } = await cluster.client.get(ref(kinds.Secret, 'edge-cluster', 'crossplane-system'));
  writeFileSync(join(folder, 'edge'), atob(data.kubeconfig));
  const edge = (...args: string[]) => run(['kubectl', '--kubeconfig', join(folder, 'edge'), ...args], { cwd: folder });
  expect(await edge('create', 'deployment', 'hello', '--image', 'hello:1')).toContain('created');
  await expect(edge('get', 'secrets')).rejects.toThrow(/crossplane-target-edge" cannot list/);
});

test('its helm command has the pinned chart, and the arguments that the app needs', () => {
  const { coreArgs } = installRequirements(platform().cache);
  expect(page).toContain(`--repo ${CROSSPLANE_CHART.repository} --version ${CROSSPLANE_CHART.version} `);
  expect(page).toContain(`'args=${JSON.stringify(coreArgs)}'`);
});
