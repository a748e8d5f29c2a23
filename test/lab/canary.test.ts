import { type Channel, ReleaseChannels } from 'cdk8s-crossplane';
import { canary } from '../../examples/canary/main';
import { conditionOf, eventually, kinds, ref } from '../cluster/servers';
import { isGreen, type Lab, messagesOf, startLab } from './rig';

const LOG_SETTING = { apiVersion: 'platform.example.org/v1alpha1', kind: 'LogSetting' };
const manifests = (release: Channel, format: string) => canary(undefined, release, format).charts[0].toJson();
const only = (kind: string, all: any[]) => all.filter((manifest) => manifest.kind === kind);

let lab: Lab;
afterAll(() => lab?.stop());

const xr = (name: string) => ref(LOG_SETTING, name, 'default');
const formatOf = async (name: string) =>
  (await lab.controlPlane.client.find(ref(kinds.ConfigMap, name, 'default')))?.data.format;

async function release(channel: Channel, format: string) {
  await lab.controlPlane.client.apply(only('Composition', manifests(channel, format))[0]);
}

async function reaches(format: string, ...names: string[]) {
  for (const name of names) {
    await eventually(`${name} to have ${format}`, async () => (await formatOf(name)) === format);
    await lab.controlPlane.client.waitFor(
      xr(name),
      (live) => isGreen(live) && conditionOf(live, 'Synced')?.status === 'True',
    );
  }
}

/** Edits an XR and waits for the result, so that a pass has certainly run since the last release. */
async function formatAfterAPass(name: string) {
  const { client } = lab.controlPlane;
  const level = (await client.get(xr(name))).spec.level === 'info' ? 'debug' : 'info';
  await client.patch(xr(name), { spec: { level } });
  return (await client.waitFor(ref(kinds.ConfigMap, name, 'default'), ({ data }) => data.level === level)).data.format;
}

test('a change reaches only the canary XR until it is promoted', async () => {
  // Before channels: no default selector, and no labels.
  const stable = manifests('stable', 'text');
  const before = structuredClone(stable).filter(({ kind }) => kind !== 'LogSetting');
  delete only('CompositeResourceDefinition', before)[0].spec.defaultCompositionRevisionSelector;
  delete only('Composition', before)[0].metadata.labels;
  const account = ref(kinds.ServiceAccount, 'unused', 'default');
  lab = await startLab({ platform: [...before, { ...xr('older'), spec: {} }], targetAccess: [account] });
  const { client } = lab.controlPlane;
  await reaches('text', 'older');

  await lab.install(stable.filter(({ kind }) => kind !== 'Function'));
  await reaches('text', 'checkout', 'sandbox');
  expect((await client.get(xr('checkout'))).spec.crossplane).toMatchObject(ReleaseChannels.select('stable'));

  await release('canary', 'json');
  await reaches('json', 'sandbox');
  expect(await formatAfterAPass('checkout')).toBe('text');
  await client.apply({ ...xr('newer'), spec: {} });
  await reaches('text', 'newer');

  // Crossplane never gave the older XR a selector, so it gets the canary's revision, which turns it away.
  await client.waitFor(xr('older'), (live) => messagesOf(live).includes('this revision is a canary'));
  expect(await formatOf('older')).toBe('text');
  await client.patch(xr('older'), { spec: { crossplane: ReleaseChannels.select('stable') } });
  await reaches('text', 'older');

  await release('stable', 'text');
  await reaches('text', 'sandbox');
  await release('canary', 'json');
  await reaches('json', 'sandbox');
  expect(await formatAfterAPass('older')).toBe('text');

  await release('stable', 'json');
  await reaches('json', 'checkout', 'newer', 'older', 'sandbox');
  await release('stable', 'logfmt');
  await reaches('logfmt', 'checkout', 'sandbox');

  // A composition that starts as a canary has nothing for the others.
  const [fresh] = only('Composition', manifests('canary', 'json'));
  await client.apply({ ...fresh, metadata: { ...fresh.metadata, name: 'fresh' } });
  const compositionRef = { name: 'fresh' };
  await client.apply({ ...xr('brave'), spec: { crossplane: { compositionRef, ...ReleaseChannels.select('canary') } } });
  await reaches('json', 'brave');
  await client.apply({ ...xr('wary'), spec: { crossplane: { compositionRef } } });
  await client.waitFor(xr('wary'), (live) => messagesOf(live).includes('no compatible CompositionRevisions'));
  expect(await formatOf('wary')).toBeUndefined();
});
