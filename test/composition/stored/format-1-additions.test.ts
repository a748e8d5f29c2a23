// Clusters hold these values, for the nodes that came after 0.1.0. Never update one: change the library until it gives them again.
import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { running } from '../platform';
import { ANY_JOB, jobKey } from './programs';

const EVERY_RULE = z.object({
  name: z.string().min(1).regex(/^a/).describe('no part of the digest'),
  size: z.enum(['small', 'large']).default('small'),
  count: z.int().gt(0).lt(9).optional(),
  ratios: z.array(z.number().nullable()).max(3).optional(),
  labels: z.record(z.string(), x.intOrString()).optional(),
  open: z.looseObject({ flag: z.boolean() }).optional(),
});

const PINNED: [name: string, expression: (from) => unknown, key: string][] = [
  ['at', ({ spec }) => x.at(spec.texts, -1), 'job/67352971'],
  ['range', ({ spec }) => x.range(spec.count), 'job/b4be2faa'],
  ['an index in map', ({ spec }) => x.map(spec.users, (user: any, index) => [user.name, index]), 'job/5ef98e2d'],
  ['slice', ({ spec }) => [x.slice(spec.texts, 1), x.slice(spec.texts, 0, spec.count)], 'job/500ace99'],
  ['sliceText', ({ spec }) => x.sliceText(spec.text, 1, -1), 'job/3edd7d41'],
  ['padding', ({ spec }) => [x.padStart(spec.count, 3, '0'), x.padEnd(spec.text, spec.count)], 'job/12b02953'],
  ['regexTest', ({ spec }) => x.regexTest(spec.text, /^A\/\u00e9/i), 'job/d1501983'],
  [
    'regexFind',
    ({ spec }) => [x.regexFind(spec.text, 'a'), x.regexFind(spec.text, /,(?<end>.)/, 'end')],
    'job/2c081b9f',
  ],
  [
    'regexReplace',
    ({ spec }) => [x.regexReplace(spec.text, /(a)/, '$1$$'), x.regexReplace(spec.text, /a/, spec.digits)],
    'job/204fe5c1',
  ],
  ['cidrSubnet', ({ spec }) => x.cidrSubnet('10.0.0.0/16', 4, spec.count), 'job/b45af9cc'],
  ['cidrHost', ({ spec }) => x.cidrHost('10.0.0.0/16', spec.count), 'job/a7e31eaa'],
  ['parseJson', ({ spec }) => x.parseJson(x.json({ name: spec.text }), EVERY_RULE), 'job/35ab8300'],
  ['parseYaml', ({ spec }) => x.parseYaml(spec.digits, z.int()), 'job/814e6c5a'],
  ['yaml', ({ spec }) => x.yaml(spec.labels), 'job/4359f387'],
  ['deepMerge', ({ spec }) => x.deepMerge({ a: spec.labels }, { a: { b: 1 } }), 'job/ab0836f1'],
  ['waitFor', ({ settings }) => x.waitFor(x.first(x.keys(settings.observed.data))), 'job/a066cf2a'],
  [
    'present',
    ({ spec }) => x.when(x.isPresent(x.first(spec.users)), x.present<any>(x.first(spec.users)).name),
    'job/2d322441',
  ],
  [
    'an entry of a choice',
    ({ spec, settings }) => x.orElse(x.get(x.when(spec.flag, settings.observed.data, {}), 'app.conf'), 'none'),
    'job/798e443c',
  ],
];

test.each(PINNED)('the key of a Job that holds %s', async (_, expression, key) => {
  expect(await jobKey(expression)).toBe(key);
});

test("the key of a Job that holds a loop's index", async () => {
  const { sim, xr } = running({ texts: z.array(z.string()).default(['a']) }, (c, { spec }) =>
    c.forEach(spec.texts, { key: (one) => one }, (each, _, index) => {
      const containers = [{ name: 'run', args: [x.str`${index}`] }];
      each.resource('job', x.k8s.Job, { spec: { template: { spec: { restartPolicy: 'Never', containers } } } });
    }),
  );
  await sim.apply(ANY_JOB).step();
  expect(xr.keys).toEqual(['job/a/738ad769']);
});

test('two ranges in one expression are told apart', async () => {
  const grid = (cell) => () => x.map(x.range(2), (row) => x.map(x.range(2), (column) => cell(row, column)));
  const keys = [await jobKey(grid((row) => row)), await jobKey(grid((_, column) => column))];
  expect(keys).toEqual(['job/8848e380', 'job/8ac6896b']);
});
