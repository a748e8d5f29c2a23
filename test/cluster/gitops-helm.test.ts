import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, Testing } from 'cdk8s';
import fc from 'fast-check';
import { CrossplaneSettings } from '../../lib/crossplane';
import { platform, TEMPLATE } from '../gitops/platform';
import { parse } from './gitops-stand-ins';
import { requirePrograms, run } from './servers';

const root = Testing.app().outdir;
const pieces = fc.constantFrom('{', '}', '{{', '}}', '{{-', '-}}', '"', '`', '\\', '\n', ' ', '---', '#', 'a', '/*');
const texts = [
  'last\n\n\n',
  '{{{ x }}}',
  ...fc.sample(
    fc.string({ unit: pieces, minLength: 1 }).map((text) => `a${text}`),
    { seed: 1, numRuns: 200 },
  ),
];
const template = async (...args: string[]) =>
  parse(`${await run(['helm', 'template', root, ...args], { env: { HOME: root } })}\n`);

beforeAll(() => {
  requirePrograms('helm');
  // What `cdk8s synth --format helm` does before it runs the app.
  writeFileSync(join(root, 'Chart.yaml'), 'apiVersion: v2\nname: platform\nversion: 1.0.0\n');
  const { app, chart } = platform({ tool: 'helm' }, Testing.app({ outdir: join(root, 'templates') }));
  for (const [index, text] of texts.entries()) {
    new ApiObject(chart, `text-${index}`, {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `text-${index}` },
      data: { text },
    });
  }
  new CrossplaneSettings(app, 'settings', { managedElsewhere: ['core'] });
  app.synth();
});

test('Helm gives back every template and text as it was written', async () => {
  const manifests = await template();
  expect(manifests.find(({ kind }) => kind === 'Composition')?.spec.pipeline[0].input.inline.template).toBe(TEMPLATE);
  expect(
    texts.map((_, index) => manifests.find(({ metadata }) => metadata.name === `text-${index}`)?.data.text),
  ).toEqual(texts);
});

test("it leaves out a target's account", async () => {
  expect(existsSync(join(root, 'targets/edge/access.yml'))).toBe(true);
  expect((await template()).filter(({ metadata }) => metadata.name === 'crossplane-target-edge')).toEqual([]);
});

test('lastStage holds back later stages', async () => {
  const kinds = (await template('--set', 'lastStage=2')).map(({ kind }) => kind);
  expect(kinds).toContain('Provider');
  expect(kinds).not.toContain('CompositeResourceDefinition');
});
