import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as x from 'cdk8s-crossplane';
import fc from 'fast-check';
import { z } from 'zod';
import { resourceHeadings } from '../../lib/composition/stored/headings';
import { loadManifests } from '../../lib/manifests/load';
import { running, synth, templateOf, Thing } from './platform';

const fields = { debug: z.boolean().default(false), port: z.int().optional(), names: z.array(z.string()).default([]) };
const longestLine = (text) => Math.max(...text.split('\n').map((line) => line.length));
const compositions = (dist) => join(__dirname, '../..', dist, 'control-plane/4-compositions');
const RELEASED = 'test/upgrade/fixtures/0.1.0/dist';

test('the reference compositions are at most three quarters of their first size, with no line over 200', () => {
  const textOf = (dist) =>
    readdirSync(compositions(dist))
      .map((file) => readFileSync(join(compositions(dist), file), 'utf8'))
      .join('');
  expect(textOf('dist').length / textOf(RELEASED).length).toBeLessThanOrEqual(0.75);
  expect(longestLine(textOf('dist'))).toBeLessThanOrEqual(200);
});

test("tools find the same resources and waits in today's templates as in 0.1.0's", () => {
  const headingsOf = (dist) => {
    const [{ manifest }]: any = loadManifests(join(compositions(dist), 'composition.workload-remote.yaml'));
    const { template, templates } = manifest.spec.pipeline[0].input.inline;
    return resourceHeadings(template ?? templates[0]).map(({ key, kind, after }) => [key, kind, after.toSorted()]);
  };
  expect(headingsOf('dist')).toContainEqual(['remote-deployment', 'Deployment', ['remote-config', 'remote-namespace']]);
  expect(headingsOf(RELEASED)).toEqual(headingsOf('dist'));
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
