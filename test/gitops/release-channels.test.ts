import { Chart, Testing } from 'cdk8s';
import { ReleaseChannels, DataServiceXrd, ProviderConfigTarget, WorkloadXrd } from 'cdk8s-crossplane';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { canary } from '../../examples/canary/main';

expect.extend(matchers);
const group = 'example.org';

test('the ready-made APIs take channels, and only the named compositions leave stable', () => {
  const chart = Testing.chart();
  const targets = [new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } })];
  const xrd = new WorkloadXrd(chart, 'workload', { group, targets });
  new ReleaseChannels(chart, 'workload-channels', { xrd, release: 'canary', compositions: ['workload-remote'] });
  new ReleaseChannels(chart, 'data-channels', { xrd: new DataServiceXrd(chart, 'data', { group }), release: 'stable' });
  const channels = Testing.synth(chart)
    .filter(({ kind }) => kind === 'Composition')
    .map(({ metadata: { name, labels } }) => [
      name,
      ['stable', 'canary'].filter((one) => labels[`cdk8s-crossplane/${one}`]),
    ]);
  expect(Object.fromEntries(channels)).toEqual({
    'dataservice-local': ['stable', 'canary'],
    'workload-local': ['stable', 'canary'],
    'workload-remote': ['canary'],
  });
});

test('an XR that has lost its selector is not changed by a canary, and says what to do', async () => {
  const sim = new Simulator(canary(undefined, 'stable', 'text'));
  await sim.settle();
  const xr = sim.xrs.find(({ name }) => name === 'checkout');
  xr.patch({ spec: { crossplane: { compositionRevisionSelector: null } } });
  sim.apply(
    canary(undefined, 'canary', 'json')
      .charts[0].toJson()
      .filter(({ kind }) => kind === 'Composition'),
  );
  await sim.settle();
  expect(xr).toFailWith('this revision is a canary');
  expect(xr).toCompose('config', { data: { format: 'text' } });
});

test.each([
  [/no channel "beta"/, { release: 'beta' }, {}],
  [/no composition "typo". Choose from workload-local/, { compositions: ['typo'] }, {}],
  [/ignores the channel of an XR whose update policy is Manual/, {}, { defaultCompositionUpdatePolicy: 'Manual' }],
])('a mistake is refused: %s', (message, props, xrdProps) => {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  const xrd = new WorkloadXrd(chart, 'workload', { group, ...xrdProps });
  expect(() => {
    new ReleaseChannels(chart, 'channels', { xrd, release: 'stable', ...props });
    app.synth();
  }).toThrow(message);
});
