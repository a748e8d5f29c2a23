// What each function gives for chosen input, and how it fails. The simulator and the real function both run these.
import { isDeepStrictEqual } from 'node:util';
import * as x from 'cdk8s-crossplane';
import { load } from 'js-yaml';
import { z } from 'zod';
import { running, Thing } from '../composition/platform';
import { AWKWARD } from './generated';

const fields = {
  text: z.string().default(''),
  other: z.string().default(''),
  n: z.int().default(0),
  m: z.int().default(0),
  texts: z.array(z.string()).optional(),
  free: z.unknown().default(''),
};

const SETTINGS = z.object({
  name: z
    .string()
    .min(2)
    .regex(/^[a-zé]+$/),
  size: z.enum(['small', 'large']).default('small'),
  replicas: z.int().gt(0).max(20_000_000).default(1),
  ratio: z.number().optional(),
  note: z.string().nullable().optional(),
  port: x.intOrString().optional(),
  users: z
    .array(z.object({ id: z.string(), admin: z.boolean().default(false) }))
    .max(2)
    .optional(),
  limits: z.record(z.string(), z.int()).optional(),
  extra: z.unknown().optional(),
});
const DEFAULTS = { size: 'small', replicas: 1 };

const subnet = ({ text, n, m }) => x.cidrSubnet(text, n, m);
const host = ({ text, n }) => x.cidrHost(text, n);
const fromJson = ({ text }) => x.parseJson(text, SETTINGS);
const fromYaml = ({ text }) => x.parseYaml(text, SETTINGS);
const given = (value) => ({ text: JSON.stringify({ name: 'ab', ...value }) });
const everyText = {
  texts: AWKWARD,
  map: Object.fromEntries([...AWKWARD, 'k'.repeat(1100)].map((key) => [key, [key]])),
};

type Case = [name: string, build: (spec) => unknown, spec: object, expected: unknown];

const VALUES: Case[] = [
  [
    'at',
    (s) => [0, -1, -3, -4, 3].map((n) => x.orElse(x.at(s.texts, n), '-')),
    { texts: ['a', 'b', ''] },
    ['a', '', 'a', '-', '-'],
  ],
  ['at and slice of an absent list', (s) => [x.at(s.texts, 0), x.slice(s.texts, 1)], {}, [[]]],
  ['range', (s) => [x.range(s.n), x.range(s.m), x.length(x.range(1000))], { n: 3 }, [[0, 1, 2], [], 1000]],
  [
    'the index in nested maps',
    (s) => x.map(s.texts, (a, i) => x.map(s.texts, (b, j) => x.str`${a}${i}${b}${j}`)),
    { texts: ['a', 'a'] },
    [
      ['a0a0', 'a0a1'],
      ['a1a0', 'a1a1'],
    ],
  ],
  ['a function with a second parameter of its own', (s) => x.map(s.texts, x.dnsLabel), { texts: ['web'] }, ['web']],
  [
    'slices',
    (s) => [x.slice(s.texts, -2), x.slice(s.texts, 2, 1), x.slice(s.texts, -9, 9)],
    { texts: ['a', 'b', 'c'] },
    [['b', 'c'], [], ['a', 'b', 'c']],
  ],
  ['slices of text', (s) => [x.sliceText(s.text, 1, -1), x.sliceText(s.other, 1)], { text: 'é😀b😀' }, ['😀b', '']],
  [
    'padding',
    (s) => [x.padStart(s.n, 3, '0'), x.padEnd(s.text, 3, '%'), x.padStart(s.text, 1)],
    { n: 7, text: 'é😀' },
    ['007', 'é😀%', 'é😀'],
  ],
  [
    'an empty match, no match and a group',
    (s) =>
      [/x*/, /x/]
        .map((one) => x.orElse(x.regexFind(s.text, one), '-'))
        .concat(x.regexFind(s.text, /^(\w+):(\d+)$/m, 2)),
    { text: 'a\nb:12\nc:3' },
    ['', '-', '12'],
  ],
  [
    'flags and groups in a replacement',
    (s) => x.regexReplace(s.text, /(?<word>A.)/gis, '$<word>1 $1_ $ $$1'),
    { text: 'a\n' },
    'a\n1 a\n_ $ $1',
  ],
  [
    "a user's replacement",
    (s) => x.regexReplace(s.text, /(b)/, s.other),
    { text: 'abc', other: '$1${0}\\1' },
    'a$1${0}\\1c',
  ],
  ['a pattern with braces and quotes', (s) => x.regexTest(s.text, '^\\{{2}"}}$'), { text: '{{"}}' }, true],
  // Terraform gives these.
  ['a subnet', subnet, { text: '10.1.2.0/24', n: 4, m: 15 }, '10.1.2.240/28'],
  ['a subnet of a range with host bits', subnet, { text: '172.17.3.9/12', n: 4, m: 2 }, '172.18.0.0/16'],
  ['a subnet with no new bits', subnet, { text: '010.0.0.0/8', n: 0, m: 0 }, '10.0.0.0/8'],
  ['the last subnet of all', subnet, { text: '0.0.0.0/0', n: 32, m: 2 ** 32 - 1 }, '255.255.255.255/32'],
  ['a host', host, { text: '10.12.127.0/20', n: 268 }, '10.12.113.12'],
  ['the last host', host, { text: '10.0.0.0/23', n: -1 }, '10.0.1.255'],
  ['the first host, from the end', host, { text: '10.0.0.0/24', n: -256 }, '10.0.0.0'],
  [
    'defaults, null and unknown keys',
    fromJson,
    given({ note: null, size: null, other: 1, users: [{ id: 'a' }] }),
    { name: 'ab', ...DEFAULTS, users: [{ id: 'a', admin: false }] },
  ],
  [
    'a parsed number in text',
    (s) => x.str`${fromJson(s).replicas} ${x.json(x.orElse(fromJson(s).extra, 0))}`,
    { text: '{"name":"ab","replicas":1e7,"extra":[2e7,0.5]}' },
    '10000000 [20000000,0.5]',
  ],
  ['a parsed list', (s) => x.parseJson(s.text, z.array(z.int())), { text: ' [1, 2.0]\n' }, [1, 2]],
  [
    'an open object',
    (s) => x.parseJson(s.text, z.looseObject({ a: z.int().default(1) })),
    { text: '{"b":{"c":false}}' },
    { a: 1, b: { c: false } },
  ],
  [
    'YAML',
    fromYaml,
    { text: 'name: no\nport: http\nlimits: &l {cpu: 2}\nextra: *l\n' },
    { name: 'no', ...DEFAULTS, port: 'http', limits: { cpu: 2 }, extra: { cpu: 2 } },
  ],
  [
    'a YAML key that merges only without quotes',
    (s) => x.parseYaml(s.text, z.record(z.string(), z.string())),
    { text: '"<<": <<\nb: c\n' },
    { '<<': '<<', b: 'c' },
  ],
  ['empty YAML', (s) => x.parseYaml(s.text, z.object({ a: z.int().default(1) }).prefault({})), {}, { a: 1 }],
  [
    'YAML as text',
    (s) => x.yaml({ b: [{ on: s.text, n: s.n }, [true, []]], a: { c: {}, url: 'http://a/b' } }),
    { text: '\n1' },
    'a:\n  c: {}\n  url: http://a/b\nb:\n  - "n": 0\n    "on": "\\n1"\n  - - true\n    - []\n',
  ],
  [
    'YAML that another parser reads back',
    (s) => x.yaml(s.free),
    { free: everyText },
    { asymmetricMatch: (text) => isDeepStrictEqual(load(text), everyText) },
  ],
  [
    'a deep merge, which changes no argument',
    (s: any) => [
      x.deepMerge(s.free, { a: { b: 0, list: [2], map: 'text' }, text: { c: false } }, undefined),
      s.free.a.b,
    ],
    { free: { a: { b: 1, kept: '', list: [1], map: { d: 1 } }, text: 'text' } },
    [{ a: { b: 0, kept: '', list: [2], map: 'text' }, text: { c: false } }, 1],
  ],
];

const FAILURES: Case[] = [
  ['a long range', (s) => x.range(s.n), { n: 1001 }, 'spec.n is 1001, but range() takes a count from 0 to 1000.'],
  ['a negative range', (s) => x.range(s.n), { n: -1 }, 'spec.n is -1, but range() takes a count from 0 to 1000.'],
  [
    'long padding',
    (s) => x.padEnd(s.text, s.n),
    { n: 1e9 },
    'spec.n is 1000000000, but padEnd() takes a length from 0 to 1000.',
  ],
  ['a position that is text', (s) => x.at(s.texts, s.free), { free: '1' }, 'spec.free is not a whole number.'],
  ['a slice of text', (s) => x.slice(s.free, 1), { free: 'abc' }, 'spec.free is not a list.'],
  ['a deep merge of a list', (s) => x.deepMerge({}, s.free), { free: [1] }, 'spec.free is not a map.'],
  [
    'IPv6',
    subnet,
    { text: 'fd00::/56', n: 8 },
    'cidrSubnet(spec.text, spec.n, spec.m) works on IPv4 ranges only, not IPv6. It got "fd00::/56", 8, 0.',
  ],
  ...['10.0.0.0', '10.0.0.256/24', '10.0.0.0/33', '10.0.0/8', '10.0.0.0/8\n', ''].map((text): Case => [
    `the range ${JSON.stringify(text)}`,
    host,
    { text },
    `cidrHost(spec.text, spec.n) needs an IPv4 range such as 10.0.0.0/16. It got ${JSON.stringify(text)}, 0.`,
  ]),
  ['too many bits', subnet, { text: '10.0.0.0/24', n: 9 }, 'cannot add that many bits'],
  ['negative bits', subnet, { text: '10.0.0.0/24', n: -1 }, 'cannot add that many bits'],
  [
    'a subnet past the last',
    subnet,
    { text: '10.0.0.0/16', n: 2, m: 4 },
    'has no subnet with that number. It got "10.0.0.0/16", 2, 4.',
  ],
  ['a negative subnet', subnet, { text: '10.0.0.0/16', n: 2, m: -1 }, 'has no subnet with that number'],
  ['a host past the last', host, { text: '10.0.0.0/24', n: 256 }, 'has no host with that number'],
  ['a host before the first', host, { text: '10.0.0.0/24', n: -257 }, 'has no host with that number'],
  ['broken JSON', fromJson, { text: '{"name":' }, 'thing: spec.text is not JSON.'],
  ['null for a document', fromJson, { text: 'null' }, 'thing: spec.text as JSON: the document is missing.'],
  ['a list for an object', fromJson, { text: '[]' }, 'the document must be of type object, not array.'],
  ['a missing field', fromJson, { text: '{}' }, 'spec.text as JSON: name is missing.'],
  ['a short text', fromJson, given({ name: 'é' }), 'name must have a length of at least 2.'],
  ['a pattern', fromJson, given({ name: 'AB' }), 'name must match ^[a-zé]+$.'],
  ['an enum', fromJson, given({ size: 'huge' }), 'size must be one of ["small","large"].'],
  ['a fraction', fromJson, given({ replicas: 1.5 }), 'replicas must be of type integer, not number.'],
  ['a number at an open bound', fromJson, given({ replicas: 0 }), 'replicas must be above 0.'],
  ['a large number', fromJson, given({ replicas: 3e7 }), 'replicas must be at most 20000000.'],
  [
    'a field of an item',
    fromJson,
    given({ users: [{ id: 'a' }, { id: 'b', admin: 'yes' }] }),
    'users[1].admin must be of type boolean, not string.',
  ],
  ['null for an item', fromJson, given({ users: [null] }), 'users[0] is missing.'],
  ["a map's value", fromJson, given({ limits: { cpu: '2' } }), 'limits.cpu must be of type integer, not string.'],
  ['broken YAML', fromYaml, { text: 'name: [' }, 'executing "spec.text as YAML"'],
  ['a date in YAML', fromYaml, { text: 'name: 2001-12-14' }, 'spec.text as YAML: name is a date'],
  [
    'infinity in YAML',
    fromYaml,
    { text: 'name: ab\nratio: .inf' },
    'ratio is a date or a number that JSON does not have',
  ],
  ['a number for a key in YAML', fromYaml, { text: 'name: ab\nlimits: {1: 2}' }, 'limits has a key that is not text'],
];

const PASSWORD = 'hunter2hunter2';

const SECRET_FAILURES: [name: string, build: (secret) => unknown, expected: string][] = [
  ['a range', (secret) => x.cidrHost(secret, 1), 'needs an IPv4 range such as 10.0.0.0/16.'],
  ['broken JSON', (secret) => x.parseJson(secret, z.string()), 'fromBase64(given.data.password, ...) is not JSON.'],
  [
    'a key',
    (secret) => x.json(x.parseJson(x.str`{"a":{"${secret}":1}}`, z.object({ a: z.record(z.string(), z.string()) }))),
    'a.* must be of type string',
  ],
  [
    'a count',
    (secret) => x.json(x.range(x.multiply(x.length(x.split(secret, '')), 1000))),
    'is out of range, but range()',
  ],
];

/** Declares the tests. `simulator` gives the simulator's options when a test starts. */
export function testCases(simulator: () => object) {
  async function stepped(build, spec) {
    const fill = (c, tools) => c.resource('thing', Thing, { spec: { value: build(tools.spec) } });
    const { sim, xr } = running(fields, fill, { spec, simulator: simulator() });
    await sim.step();
    return xr;
  }

  test.each(VALUES)('gives %s', async (_, build, spec, expected) => {
    const xr = await stepped(build, spec);
    expect(xr.error ?? xr.resource('thing').manifest.spec.value).toEqual(expected);
  });

  test.each(FAILURES)('fails the pass on %s', async (_, build, spec, message) => {
    expect((await stepped(build, spec)).error).toContain(message);
  });

  test.each(SECRET_FAILURES)('does not quote a secret in %s', async (_, build, message) => {
    const fill = (c) => {
      const secret = c.lookUp('given', x.k8s.Secret, { name: 'given' }).secretValue('password');
      c.resource('copy', x.k8s.Secret, { stringData: { value: build(secret) } });
    };
    const { sim, xr } = running({}, fill, { simulator: simulator() });
    sim.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'given' }, data: { password: btoa(PASSWORD) } });
    await sim.step();
    expect(xr.error).toContain(message);
    expect(xr.error).not.toMatch(/hunter|14000/);
  });
}
