import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { pipelineSteps } from '../../examples/pipeline-steps/main';
import { lockedOutput } from './locked-output';

expect.extend(matchers);

test('its output is locked', () => {
  expect(lockedOutput(pipelineSteps)).toMatchSnapshot();
});

test('the steps pass the environment along, and write the status', async () => {
  const theme = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'dark', namespace: 'default', labels: { role: 'theme' } },
  };
  const sim = new Simulator([pipelineSteps(), theme]);
  await sim.settle();
  const [xr] = sim.xrs;
  expect(xr).toBeReady();
  expect(xr).toCompose('routes', { data: { host: 'docs.example.org', themes: '1' } });
  expect(xr.status.host).toBe('docs.example.org');
});
