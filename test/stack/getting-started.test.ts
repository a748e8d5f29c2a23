import { join } from 'node:path';
import { App } from 'cdk8s';
import { platform } from '../../lib/cli/init/template/platform';
import { conditionOf, eventually, hasCondition, kinds, ref, run } from '../cluster/servers';
import { readPage } from '../docs/pages';
import { scratchFolder } from '../manifests/scratch-folder';
import { workload } from './reference';
import { IMAGES, type Stack, startStack } from './rig';

const section = /## Run it on two clusters[^]*?\n## /.exec(readPage('docs/tutorial/getting-started.md'))[0];
const [install, connect, apply, breakIt, ...others] = [...section.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) =>
  block.replace(/^kind .*\n/gm, ''),
);
const folder = scratchFolder();

let stack: Stack, KUBECONFIG: string;
beforeAll(async () => {
  platform(new App({ outdir: join(folder, 'dist') })).app.synth();
  stack = await startStack();
  // As kind names its contexts.
  const files = (['hub', 'edge'] as const).map((name) =>
    stack.sandbox.write(`kind-${name}`, stack[name].client.kubeconfig().replaceAll(': test\n', `: kind-${name}\n`)),
  );
  KUBECONFIG = files.join(':');
});
afterAll(() => stack?.stop());

const shell = (script: string) =>
  run(['bash', '-euc', script], { cwd: folder, env: { ...stack.env, KUBECONFIG }, timeout: 600_000 });

test("the page's commands bring the platform up on two empty clusters", async () => {
  expect(others).toEqual([]);
  await shell(install);
  await shell(connect);
  const printed = await shell(apply);
  expect(printed).toMatch(/cache\.platform\.example\.org\/sessions +True +True/);
  expect(printed).toMatch(/^hello +1\/1/m);
});

test('its broken Workload is not Ready and says why, while the old pod serves', async () => {
  await shell(breakIt);
  const hello = await stack.hub.client.waitFor(workload('hello'), hasCondition('Ready', 'False'));
  expect(conditionOf(hello, 'Working').message).toContain('hello');
  expect((await stack.edge.client.get(ref(kinds.Deployment, 'hello'))).status.availableReplicas).toBe(1);
  expect(await stack.edge.client.raw('/api/v1/namespaces/default/services/hello:http/proxy/')).toBe('ok');
});

describe('a red Workload says why, or where to look', () => {
  /** What a new Workload says once it has this to say, in a namespace of its own. */
  async function said(namespace: string, image: string, words: string): Promise<string> {
    await stack.hub.client.namespace(namespace);
    const xr = await stack.hub.client.apply({ ...ref(workload('app'), 'app', namespace), spec: { image } });
    const red = await stack.hub.client.waitFor(xr, (one) => conditionOf(one, 'Working')?.message?.includes(words));
    expect(conditionOf(red, 'Ready').status).toBe('False');
    return conditionOf(red, 'Working').message;
  }

  test.each([
    ['missing', IMAGES.missing, /ImagePullBackOff|ErrImagePull/],
    ['root', IMAGES.asRoot, /image will run as root/],
    ['crashing', IMAGES.crashing, /CrashLoopBackOff|Back-off restarting/],
  ])('over a %s image, its command shows the cause', async (namespace, image, cause) => {
    const [, command] = /replicas are available\. See kubectl ([^;]+)/.exec(
      await said(namespace, image, 'are available'),
    );
    const shown = async () => cause.test(await stack.edge.kubectl(...command.split(' ')));
    await eventually(`kubectl ${command} to show ${cause}`, shown, { interval: 2000 });
  });

  test("over an exhausted quota, it gives Kubernetes' words", async () => {
    const { client } = stack.edge;
    const namespace = await client.namespace('full');
    const quota = {
      ...ref({ apiVersion: 'v1', kind: 'ResourceQuota' }, 'pods', namespace),
      spec: { hard: { pods: '0' } },
    };
    await client.waitFor(await client.apply(quota), ({ status }) => status?.used);
    expect(await said(namespace, IMAGES.app, 'Kubernetes says')).toContain('exceeded quota: pods');
  });
});
