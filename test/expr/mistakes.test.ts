import * as library from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, synth, Thing } from '../composition/platform';

const x: any = library;
const fields = { text: z.string(), maybe: z.string().optional(), count: z.int(), texts: z.array(z.string()) };
const holding =
  (build) =>
  (c, { spec }) =>
    c.resource('thing', Thing, { spec: { value: build(spec) } });
const parsing = (schema) => holding((spec) => x.parseJson(spec.text, schema));
const inSecret = (build) => (c) => {
  const secret = c.lookUp('given', x.k8s.Secret, { name: 'given' }).secretValue('password');
  c.resource('copy', x.k8s.Secret, { stringData: build(secret) });
};
const own = { key: (one) => one };

test.each([
  ['a long range', holding(() => x.range(1001)), 'the count of range() is 1001. Give a whole number from 0 to 1000.'],
  ['a fraction for a position', holding((spec) => x.at(spec.texts, 0.5)), 'cannot be the position of at()'],
  ['long padding', holding((spec) => x.padStart(spec.text, 1001)), 'the length of padStart() is 1001'],
  ['a fill of two characters', holding((spec) => x.padEnd(spec.text, 4, 'ab')), 'fills with one fixed character'],
  ['a look-ahead', holding((spec) => x.regexTest(spec.text, /a(?=b)/)), 'RE2, which has no look-ahead'],
  ['a sticky pattern', holding((spec) => x.regexFind(spec.text, /a/y)), 'only the flags i, m and s'],
  ['a computed pattern', holding((spec) => x.regexTest('a', spec.text)), 'takes a fixed pattern'],
  ['an unknown group', holding((spec) => x.regexFind(spec.text, /(a)/, 2)), 'the group 2, which /(a)/ does not have'],
  ['an unknown reference', holding((spec) => x.regexReplace(spec.text, /a/, '$5')), 'refers to $5'],
  ['a fixed IPv6 range', holding((spec) => x.cidrSubnet('fd00::/56', 8, spec.count)), 'IPv4 ranges only, not IPv6'],
  ['a fixed address for a range', holding((spec) => x.cidrHost('10.0.0.1', spec.count)), 'needs an IPv4 range'],
  [
    'too many bits',
    holding((spec) => x.cidrSubnet('10.0.0.0/24', 9, spec.count)),
    'is 9. Give a whole number from 0 to 8',
  ],
  ['a subnet past the last', holding((spec) => x.cidrSubnet(spec.text, 2, 4)), 'is 4. Give a whole number from 0 to 3'],
  ['a host past the last', holding(() => x.cidrHost('10.0.0.0/30', 4)), 'from -4 to 3'],
  [
    'a refinement',
    parsing(z.object({ a: z.string().refine(Boolean) })),
    'parseJson(spec.text): a has a check written in JavaScript',
  ],
  ['a format', parsing(z.object({ a: z.email() })), 'a has the format email, which a template cannot check'],
  ['a rule', parsing(x.withRules(z.int(), { rule: 'self > 1' })), 'x-kubernetes-validations, which a template cannot'],
  ['a strict object', parsing(z.array(z.strictObject({ a: z.int() }))), 'a strict object'],
  [
    'a field that the schema lacks',
    holding((spec) => x.parseJson(spec.text, z.object({ a: z.int() })).b),
    'has no field "b"',
  ],
  [
    'YAML from a secret',
    inSecret((secret) => ({ a: x.parseYaml(secret, z.string()) })),
    'YAML parser quotes its input',
  ],
  [
    'a secret number',
    inSecret((secret) => ({ a: x.parseJson(secret, z.int()) })),
    'a Secret holds text. Wrap it in str',
  ],
  [
    "a secret's keys",
    inSecret((secret) => x.parseJson(secret, z.record(z.string(), z.string()))),
    "a Secret's whole data",
  ],
  [
    'present() with no test',
    holding((spec) => x.present(spec.maybe)),
    'present(spec.maybe) is used where it may be absent',
  ],
  [
    'present() under a test that need not hold',
    (c, { spec }) =>
      c.resource(
        'thing',
        Thing,
        { spec: { a: x.present(spec.maybe) } },
        { when: x.or(x.isPresent(spec.maybe), x.eq(spec.count, 1)) },
      ),
    'Give the resource when: isPresent(spec.maybe)',
  ],
  [
    'waitFor() in a search',
    (c) => c.lookUpAll('all', Bucket, { labels: { a: 'b' }, select: (one) => x.waitFor(x.first(one.status.ips)) }),
    "nothing can wait inside a readiness rule or a search's select",
  ],
  [
    'waitFor() in a rule',
    (c, { spec }) =>
      c.resource(
        'thing',
        Thing,
        {},
        { readiness: x.Readiness.rule((one) => x.eq(one.spec.a, x.waitFor(x.first(spec.texts)))) },
      ),
    'a readiness rule can read its object and the XR, but not waitFor(spec.texts',
  ],
  [
    'an index in a key',
    (c, { spec }) =>
      c.forEach(spec.texts, own, (each, _, index) =>
        each.forEach([1], { key: (n) => x.add(n, index) }, (inner) => inner.resource('thing', Thing, {})),
      ),
    "the index in spec.texts changes when the list is reordered, so it cannot be part of a loop's key",
  ],
  [
    'an index in a name',
    (c, { spec }) =>
      c.forEach(spec.texts, own, (each, _, index) =>
        each.resource('thing', Thing, { metadata: { name: x.str`a-${index}` } }),
      ),
    'so it cannot be part of a name',
  ],
  [
    'an index outside its loop',
    (c, { spec }) => {
      let kept;
      c.forEach(spec.texts, own, (_each, _item, index) => (kept = index));
      c.resource('thing', Thing, { spec: { kept } });
    },
    'exists only inside its loop',
  ],
])('synth refuses %s', (_, build, message) => {
  expect(() => synth(fields, build)).toThrow(message);
});

test('a parsed secret whose keys are fixed can be all of a Secret', () => {
  const build = inSecret((secret) => x.parseJson(secret, z.object({ user: z.string() })));
  expect(() => synth({}, build)).not.toThrow();
});
