import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Chart } from 'cdk8s';
import { AutoReadyStep, Composition, FunctionStep, GoTemplateStep, k8s, Xrd } from 'cdk8s-crossplane';
import { matchers, Simulator, type SimulatorOptions } from 'cdk8s-crossplane/testing';
import { z } from 'zod';

expect.extend(matchers);

const READY = 'gotemplating.fn.crossplane.io/ready';
const xrIs = (ready: string) =>
  `---\napiVersion: example.org/v1alpha1\nkind: App\nmetadata: { annotations: { ${READY}: "${ready}" } }\n`;
const everythingIs = (ready: string) => `{{- range $key, $it := .desired.resources }}
---
{{ mergeOverwrite $it.resource (dict "metadata" (dict "annotations" (dict "${READY}" "${ready}" "gotemplating.fn.crossplane.io/composition-resource-name" $key))) | toJson }}
{{- end }}
`;

function template(text: string, position?: 'before') {
  return (composition: Composition) => {
    const folder = mkdtempSync(join(tmpdir(), 'step-'));
    writeFileSync(join(folder, 'step.tmpl'), text);
    new GoTemplateStep(composition, 'other', { files: [join(folder, 'step.tmpl')], position });
    rmSync(folder, { recursive: true });
  };
}

/** An XR of a Deployment, and of a ConfigMap that waits for a look-up. */
export function appWith(addSteps: (composition: Composition) => unknown, functions: SimulatorOptions['functions']) {
  const app = new App();
  const chart = new Chart(app, 'platform');
  const xrd = new Xrd(chart, 'app', { group: 'example.org', kind: 'App', spec: z.object({ image: z.string() }) });
  const composition = new Composition(chart, 'app-local', { xrd });
  const labels = { app: 'web' };
  const containers = [{ name: 'app', image: composition.xr.spec.image }];
  composition.resource('web', k8s.Deployment, {
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
  });
  const source = composition.lookUp('source', k8s.ConfigMap, { name: 'source' });
  composition.resource('copy', k8s.ConfigMap, { data: source.observed.data });
  addSteps(composition);

  const sim = new Simulator(app, { functions });
  const xr = sim.applyXr(xrd, { metadata: { name: 'shop' }, spec: { image: 'app:1' } });
  const arrive = async () => {
    sim.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'source', namespace: 'default' },
      data: { a: 'b' },
    });
    await sim.settle({ healthy: true });
  };
  return { sim, xr, arrive };
}

export async function expectHonesty({ sim, xr, arrive }: ReturnType<typeof appWith>) {
  await sim.settle({ healthy: true });
  expect(xr.error).toBeUndefined();
  expect(xr).not.toBeReady();
  expect(xr).toBeWaitingFor('source');

  await arrive();
  expect(xr).toBeReady();

  xr.patch({ spec: { image: 'app:bad' } });
  await sim.settle();
  xr.resource('web').become('stuckRollout');
  await sim.settle();
  expect(xr.error).toBeUndefined();
  expect(xr).not.toBeReady();
}

/** Told once with the simulator's function-go-templating, and once with the real one. */
export function verdictStories(functions: () => SimulatorOptions['functions']) {
  test.each([
    ['does nothing', template('---\n')],
    ['calls the XR ready', template(xrIs('True'))],
    ['calls every resource ready', template(everythingIs('True'))],
    ['forgets what is ready', template(everythingIs('Unspecified'))],
    ['calls the XR ready beforehand', template(xrIs('True'), 'before')],
    ['is auto-ready', (composition) => new AutoReadyStep(composition, 'auto-ready')],
  ])('a wait and a stuck rollout stay red, and health green, beside a step that %s', async (_, step) => {
    await expectHonesty(appWith(step, functions()));
  });

  test.each([
    ['the XR, before', template(xrIs('False'), 'before')],
    ['the XR, after', template(xrIs('False'))],
    ['a resource', template(everythingIs('False'))],
  ])('another step can hold back %s', async (_, step) => {
    const { xr, arrive } = appWith(step, functions());
    await arrive();
    expect([xr.error, xr.keys, xr.ready]).toEqual([undefined, ['copy', 'web'], false]);
  });

  const custom = (composition) =>
    new FunctionStep(composition, 'custom', { package: 'example.org/team/function-custom:v1.0.0' });

  test('a step that loses the context leaves the XR red, and says so', async () => {
    const { xr, arrive } = appWith(custom, { ...functions(), custom: ({ desired }) => ({ desired }) });
    await arrive();
    expect(xr).not.toBeReady();
    expect(xr).toBeWaitingFor('verdict is lost');
  });

  test("a step that drops the typed step's resources deletes nothing", async () => {
    let drops = false;
    const step = ({ desired, context }) => ({ context, desired: drops ? { composite: desired.composite } : desired });
    const { sim, xr, arrive } = appWith(custom, { ...functions(), custom: step });
    await arrive();
    drops = true;
    expect(await sim.settle()).toDeleteNothing();
    expect(xr).toFailWith('which would delete it');
  });
}
