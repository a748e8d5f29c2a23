import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import fc from 'fast-check';
import { z } from 'zod';
import { resourceHeadings } from '../../lib/composition/stored/headings';
import { loadManifests } from '../../lib/manifests/load';
import { referencePlatform } from '../../main';
import { scratchFolder } from '../manifests/scratch-folder';
import { running, synth, templateOf, Thing } from './platform';

const fields = { debug: z.boolean().default(false), port: z.int().optional(), names: z.array(z.string()).default([]) };
const longestLine = (text) => Math.max(...text.split('\n').map((line) => line.length));
const compositions = (dist) => join(__dirname, '../..', dist, 'control-plane/4-compositions');
const RELEASED = 'test/upgrade/fixtures/0.1.0/dist';

const textOf = (folder) =>
  readdirSync(folder)
    .map((file) => readFileSync(join(folder, file), 'utf8'))
    .join('');
const sizeSinceRelease = (folder) => textOf(folder).length / textOf(compositions(RELEASED)).length;

test('the reference compositions are at most three quarters of their first size, for what they did then', () => {
  // They have since learnt to rotate a password, to roll pods when a Secret changes, and to resize a server.
  const methods = Object.getPrototypeOf(x.RemoteObject.prototype);
  for (const name of ['restartOn', 'renewOn', 'keepAsCreated']) jest.spyOn(methods, name).mockImplementation(() => {});
  const { status } = x.Composition.prototype;
  jest.spyOn(x.Composition.prototype, 'status').mockImplementation(function (this: x.Composition, fields) {
    if (!('secretVersion' in fields)) status.call(this, fields);
  });
  // Synth warns of the expressions that they would have used.
  jest.spyOn(console, 'warn').mockImplementation(() => {});
  const app = referencePlatform(new App({ outdir: scratchFolder() }));
  for (const composition of app.node.findAll().filter((one) => one instanceof x.Composition)) {
    for (const id of ['[each 2]', 'remote-secret-reader']) composition.node.tryRemoveChild(id);
  }
  app.synth();
  jest.restoreAllMocks();
  expect(sizeSinceRelease(join(app.outdir, 'control-plane/4-compositions'))).toBeLessThanOrEqual(0.75);
});

test('whole, they are at most nine tenths of it, with no line over 200', () => {
  expect(sizeSinceRelease(compositions('dist'))).toBeLessThanOrEqual(0.9);
  expect(longestLine(textOf(compositions('dist')))).toBeLessThanOrEqual(200);
});

test("tools find the same resources and waits in today's templates as in 0.1.0's", () => {
  const headingsOf = (dist) => {
    const [{ manifest }]: any = loadManifests(join(compositions(dist), 'composition.workload-remote.yaml'));
    const { template, templates } = manifest.spec.pipeline[0].input.inline;
    return resourceHeadings(template ?? templates[0]).map(({ key, kind, after }) => [key, kind, after.toSorted()]);
  };
  expect(headingsOf('dist')).toContainEqual(['remote-deployment', 'Deployment', ['remote-config', 'remote-namespace']]);
  // These two no longer wait for the namespace.
  const sentAtOnce = ([key, kind, after]: any) => [key, kind, ['ConfigMap', 'Service'].includes(kind) ? [] : after];
  expect(headingsOf(RELEASED).map(sentAtOnce)).toEqual(headingsOf('dist'));
});

test('the named templates stand apart from the resources', () => {
  const { spec } = synth({}, (c) => c.resource('thing', Thing, {})).find(({ kind }) => kind === 'Composition');
  const [resources, definitions] = spec.pipeline[0].input.inline.templates;
  expect([resources.includes('define'), definitions.includes('kind: Thing')]).toEqual([false, false]);
  expect(definitions).toMatch(/^\{\{- define/);
});

test('a conditional list is YAML, and an empty one is still a list', async () => {
  const build = (c, { spec }) => {
    const env = x.concat(
      x.when(spec.debug, [{ name: 'DEBUG' }]),
      x.map(spec.names, (name) => ({ name })),
    );
    c.resource('thing', Thing, { spec: { env } });
  };
  expect(templateOf(synth(fields, build))).toContain('\n  - name: DEBUG\n');
  const { sim, xr } = running(fields, build);
  await sim.step();
  expect(xr.resource('thing').field('spec.env')).toEqual([]);
});

test('what a condition has shown is not tested again', () => {
  const build = (c, { spec }) =>
    c.resource('thing', Thing, { spec: { port: spec.port } }, { when: x.isPresent(spec.port) });
  expect(templateOf(synth(fields, build)).match(/ne \$spec\.port nil/g)).toHaveLength(1);
});

test('a repeated block is an alias, but never of one that may be left out', async () => {
  const block = { a: 1, b: 2, c: 3 };
  const build = (c, { spec }) =>
    c.resource('thing', Thing, { spec: { maybe: x.when(spec.debug, { block }), one: block, two: block } });
  expect(templateOf(synth(fields, build))).toContain('two: *one');
  const { sim, xr } = running(fields, build);
  await sim.step();
  expect(xr.resource('thing').manifest.spec).toEqual({ one: block, two: block });
});

test('long text is broken into lines, and arrives whole', async () => {
  const part = fc.constantFrom(' ', '  ', 'word', 'x'.repeat(70), '\n', '\t', '\\', '"', '# ', '--- ', ': ', 'é😀');
  const texts = fc
    .sample(fc.array(part, { minLength: 20, maxLength: 60 }), { seed: 1, numRuns: 60 })
    .map((parts) => parts.join(''));
  const values = { items: texts, braces: texts.map((text) => `{{${text}`) };
  const build = (c) => c.resource('thing', Thing, { spec: values });
  expect(longestLine(templateOf(synth({}, build)))).toBeLessThanOrEqual(186);
  const { sim, xr } = running({}, build);
  await sim.step();
  expect(xr.error ?? xr.resource('thing').manifest.spec).toEqual(values);
});
