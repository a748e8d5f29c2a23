import { k8s, PatchAndTransformStep } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { kclScenarios } from '../../examples/kcl/run-scenarios';
import { pipelineSteps } from '../../examples/pipeline-steps/main';
import { appWith, expectHonesty, verdictStories } from '../composition/steps/verdict-stories';
import { type RunningFunction, startFunction } from './real-function';

const running: RunningFunction[] = [];
const functions: Record<string, string> = {};

beforeAll(async () => {
  for (const name of ['go-templating', 'patch-and-transform']) {
    const started = await startFunction(name);
    running.push(started);
    functions[`function-${name}`] = started.address;
  }
});
afterAll(() => Promise.all(running.map((one) => one.stop())));

verdictStories(() => functions);

test('patch-and-transform cannot call a stuck rollout ready by patching it', async () => {
  const patches = [
    { type: 'FromCompositeFieldPath', fromFieldPath: 'metadata.name', toFieldPath: 'metadata.labels.owner' },
  ] as const;
  const resources = { web: { patches, readinessChecks: [{ type: 'None' }] } } as const;
  const story = appWith((composition) => new PatchAndTransformStep(composition, 'label', { resources }), functions);
  await expectHonesty(story);
  expect(story.xr).toCompose('web', { metadata: { labels: { owner: 'shop' } } });
});

test.each(['before', 'after'] as const)(
  'a resource that patch-and-transform withholds %s keeps the XR red',
  async (position) => {
    const patches = [
      {
        type: 'FromCompositeFieldPath',
        fromFieldPath: 'metadata.labels.team',
        toFieldPath: 'data.team',
        policy: { fromFieldPath: 'Required' },
      },
    ] as const;
    const resources = { team: { kind: k8s.ConfigMap, patches, readinessChecks: [{ type: 'None' }] } } as const;
    const { sim, xr, arrive } = appWith(
      (c) => new PatchAndTransformStep(c, 'team-step', { resources, position }),
      functions,
    );
    await arrive();
    expect([xr.error, xr.keys, xr.ready]).toEqual([undefined, ['copy', 'web'], false]);
    xr.patch({ metadata: { labels: { team: 'red' } } });
    await sim.settle();
    expect(xr).toBeReady();
  },
);

test('the example runs on the real functions', async () => {
  const sim = new Simulator(pipelineSteps(), { functions });
  await sim.settle();
  expect(sim.xrs[0]).toBeReady();
  expect(sim.xrs[0]).toCompose('page', { data: { title: 'Handbook', domain: 'example.org' } });
  expect(sim.xrs[0].status.host).toBe('docs.example.org');
});

test("the KCL example's scenarios reach the address that they are given", async () => {
  // The lab has no function-kcl, so the answer is another function's refusal of the input.
  const [scenario] = kclScenarios(functions['function-go-templating']);
  await expect(scenario.run()).rejects.toThrow('cannot get Function input');
});
