import { Testing } from 'cdk8s';
import { generateSecret, k8s, orElse, optional } from 'cdk8s-crossplane';
import { z } from 'zod';
import { eventually, kinds, ref, run } from '../cluster/servers';
import { web, WEB_FIELDS } from '../composed-chart/web-platform';
import { platform } from '../composition/platform';
import { scratchFolder } from '../manifests/scratch-folder';
import { GOOD_IMAGE, isGreen, type Lab, startLab } from './rig';

const APP = { apiVersion: 'example.org/v1alpha1', kind: 'App' };
const GREETING = 'say "hi": {{ .x }}\n- no';
const xr = (name) => ref(APP, name, 'default');

let lab: Lab;
afterAll(() => lab?.stop());

beforeAll(async () => {
  const { app } = platform(
    WEB_FIELDS,
    (c, { spec }) => {
      const chart = web(c, spec);
      const { status } = chart.resource('web', k8s.Deployment).observed;
      c.status({ replicas: orElse(optional(status.readyReplicas), 0) });
      c.connectionSecret({ host: chart.resource('web/Service').name, port: spec.port, token: generateSecret() });
    },
    {
      status: { replicas: z.int().optional() },
      scale: { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' },
    },
  );
  const xrs = ['one', 'two'].map((name) => ({ ...xr(name), spec: { image: GOOD_IMAGE, greeting: GREETING } }));
  lab = await startLab({
    platform: [...app.charts.flatMap((chart) => Testing.synth(chart)), ...xrs],
    targetAccess: [ref(kinds.ServiceAccount, 'unused', 'default')],
  });
  for (const one of xrs) await lab.controlPlane.client.waitFor(one, isGreen);
});

async function podsBehind(name) {
  const { client } = lab.controlPlane;
  const { data } = await client.get(ref(kinds.Secret, `${name}-app-connection`, 'default'));
  expect(atob(data.port)).toBe('8080');
  const service = await client.get(ref(kinds.Service, atob(data.host), 'default'));
  return client.list(kinds.Pod, { namespace: 'default', labels: service.spec.selector });
}

test("each XR's connection Secret names a Service that selects only its own pods", async () => {
  for (const name of ['one', 'two']) {
    const pods = await podsBehind(name);
    expect(pods.map((pod) => pod.metadata.name)).toEqual([expect.stringMatching(`^${name}-app-web-`)]);
    expect(pods[0].spec.containers[0].env).toContainEqual({ name: 'GREETING', value: GREETING });
  }
});

test('kubectl scale on an XR scales its Deployment, and the subresource reports it', async () => {
  const { client, kubeconfigFile } = lab.controlPlane;
  const kubectl = ['kubectl', '--kubeconfig', kubeconfigFile, '--cache-dir', scratchFolder()];
  await run([...kubectl, 'scale', 'apps.example.org/one', '--replicas=3']);
  await eventually('three replicas', async () => {
    const scale = JSON.parse(await client.raw('/apis/example.org/v1alpha1/namespaces/default/apps/one/scale'));
    return scale.spec.replicas === 3 && scale.status.replicas === 3;
  });
  expect(await podsBehind('one')).toHaveLength(3);
  expect(await podsBehind('two')).toHaveLength(1);
});
