import { createHash } from 'node:crypto';
import * as x from 'cdk8s-crossplane';
import fc from 'fast-check';
import { z } from 'zod';
import { configMap, running, Thing } from '../composition/platform';
import { byBytes, deepMerged, hostOf, padded, subnetOf, yamlOf } from './oracles';

export const AWKWARD = [
  ...[
    '',
    ' ',
    'plain',
    '"quoted"',
    "it's",
    'two\nlines',
    '\nleading',
    'trailing\n',
    'a\n\n  b\n',
    'tab\there',
    'cr\r\nlf',
    'back\\slash',
  ],
  ...[
    '{{ fail "x" }}',
    '}}',
    '{{-',
    '---',
    '\n---\nkind: X',
    '# note',
    'a: b',
    '- item',
    '[1]',
    '{a: 1}',
    '*alias',
    '&a',
    '!tag',
    '|',
    '>',
    '<<',
    '=',
    '?',
  ],
  ...[
    'on',
    'No',
    'y',
    'null',
    '~',
    'true',
    '0o10',
    '010',
    '0x1F',
    '1e3',
    '1.10',
    '1_000',
    '12:30',
    '.inf',
    '2001-12-14',
    '%s %d',
    '$xr',
    '<no value>',
  ],
  ...[
    '\u2028',
    '\u2029',
    '\u00a0',
    '\ufeff',
    '\u0001',
    '\u001b[0m',
    '😀',
    'é',
    'a,b',
    'A,b,,C',
    '<a&b>',
    '__proto__x',
    'x'.repeat(300),
  ],
];
const INTEGERS = [0, 1, -1, 7, 10, 1_000_000, 10_000_000, 123_456_789, -2_147_483_649];
const NUMBERS = [...INTEGERS, 2 ** 53 - 1, 0.5, 12_345_678.5];

const fields = {
  text: z.string(),
  other: z.string(),
  maybeText: z.string().optional(),
  count: z.int(),
  maybeCount: z.int().optional(),
  ratio: z.number(),
  flag: z.boolean(),
  maybeFlag: z.boolean().optional(),
  size: z.enum(['on', 'small', '1.10']),
  texts: z.array(z.string()),
  maybeTexts: z.array(z.string()).optional(),
  labels: z.record(z.string(), z.string()),
  nested: z.object({ 'odd-key': z.string().optional(), inner: z.object({ count: z.int() }).optional() }).optional(),
};

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const present = (items) => items.filter((item) => item !== undefined);
const defined = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

const DOCUMENT = z.object({
  text: z.string(),
  maybe: z.string().optional(),
  count: z.int().default(4),
  texts: z.array(z.string()).default([]),
  labels: z.record(z.string(), z.string()).default({}),
});

/**
 * Builds random expressions. Each comes as [the expression, the value that it must have], worked out in JavaScript.
 *
 * @param x - The library's expression functions.
 * @param canWait - Whether the expressions go where `waitFor` is allowed.
 */
export function builders(x, pick, spec, values, looked, canWait = false) {
  const field = (name) => () => [spec[name], values[name]];
  const fixed = (options) => () => ((value) => [value, value])(pick(options));
  const op =
    (build, compute, ...kinds) =>
    (depth) => {
      const parts = kinds.map((kind) => make(kind, depth - 1));
      return [build(...parts.map(([e]) => e)), compute(...parts.map(([, v]) => v))];
    };
  const branches = (kind) => [
    op(x.when, (test, a, b) => (test ? a : b), 'flag', kind, kind),
    op(
      (a, b, c) => x.match(spec.size, { on: a, small: b, '1.10': c }),
      (a, b, c) => ({ on: a, small: b, '1.10': c })[values.size],
      kind,
      kind,
      kind,
    ),
  ];
  // Numbers from -4 to 4 and from 0 to 4, and a range whose prefix has 14 to 18 bits.
  const near = (n) => x.modulo(n, 5);
  const few = (n) => x.modulo(x.add(near(n), 5), 5);
  const fewOf = (n) => ((n % 5) + 5) % 5;
  const network = (n) => x.str`172.${x.add(near(n), 200)}.77.9/${x.add(few(n), 14)}`;
  const networkOf = (n) => `172.${(n % 5) + 200}.77.9/${fewOf(n) + 14}`;
  const parsed = (name, kind) =>
    [(value) => x.parseJson(x.json(value), DOCUMENT), (value) => x.parseYaml(x.yaml(value), DOCUMENT)].map((parse) =>
      op(
        (a) => parse({ text: '', dropped: 1, [name]: a })[name],
        (a) => a,
        kind,
      ),
    );
  const awaited = op(
    (list, a) => x.waitFor(x.at(x.concat([a], list), -1)),
    (list, a) => list.at(-1) ?? a,
    'texts',
    'text',
  );
  const kinds = {
    text: [
      [field('text'), field('other'), fixed(AWKWARD), () => [looked.data.text, values.other]],
      [
        ...branches('text'),
        op(
          (a, n, f) => x.str`${a}%{{${n}}}\n${f}`,
          (a, n, f) => `${a}%{{${n}}}\n${f}`,
          'text',
          'count',
          'flag',
        ),
        op(
          (a) => x.str`${a}:${spec.ratio}`,
          (a) => `${a}:${values.ratio}`,
          'text',
        ),
        op(x.orElse, (a, b) => a ?? b, 'maybeText', 'text'),
        op(x.join, (list, by) => list.join(by), 'texts', 'text'),
        op(x.upper, (a) => a.toUpperCase(), 'text'),
        op(x.lower, (a) => a.toLowerCase(), 'text'),
        op(
          (a, b) => x.replace(a, ',', b),
          (a, b) => a.split(',').join(b),
          'text',
          'text',
        ),
        op(x.trimPrefix, (a, b) => (a.startsWith(b) ? a.slice(b.length) : a), 'text', 'text'),
        op(x.trimSuffix, (a, b) => (a.endsWith(b) ? a.slice(0, a.length - b.length) : a), 'text', 'text'),
        op(
          (a) => x.trim(x.str` <${a}>\n`),
          (a) => `<${a}>`,
          'text',
        ),
        op(
          (a) => x.dnsLabel(x.str`n${x.truncate(x.sha256(a), 9)}`),
          (a) => `n${sha256(a).slice(0, 9)}`,
          'text',
        ),
        op(
          (a) => x.truncate(a, 3),
          (a) => [...a].slice(0, 3).join(''),
          'text',
        ),
        op(
          (a, n, m) => x.sliceText(a, near(n), near(m)),
          (a, n, m) => [...a].slice(n % 5, m % 5).join(''),
          'text',
          'count',
          'count',
        ),
        op(
          (a) => x.sliceText(a, -2),
          (a) => [...a].slice(-2).join(''),
          'text',
        ),
        op(
          (a, n) => x.padStart(a, x.multiply(few(n), 3), '😀'),
          (a, n) => padded(a, fewOf(n) * 3, '😀') + a,
          'text',
          'count',
        ),
        op(
          (n) => x.padEnd(n, 4),
          (n) => `${n}`.padEnd(4),
          'count',
        ),
        op(
          (a) => x.regexReplace(a, /([a-z])([a-z,]*)/, '$2$1x$$$&'),
          (a) => a.replace(/([a-z])([a-z,]*)/g, '$2$1x$$$&'),
          'text',
        ),
        op(
          (a, b) => x.regexReplace(a, '[,a]', x.str`$1${b}`),
          (a, b) => a.replace(/[,a]/g, () => `$1${b}`),
          'text',
          'text',
        ),
        op(
          (n, m) => x.cidrSubnet(network(n), x.add(few(m), 3), few(n)),
          (n, m) => subnetOf(networkOf(n), fewOf(m) + 3, fewOf(n)),
          'count',
          'count',
        ),
        op(
          (n, m) => x.cidrHost(network(n), x.multiply(near(m), 300)),
          (n, m) => hostOf(networkOf(n), (m % 5) * 300),
          'count',
          'count',
        ),
        op(
          (map, list) => x.yaml({ map, lists: [list, { map }] }),
          (map, list) => yamlOf({ map, lists: [list, { map }] }),
          'labels',
          'texts',
        ),
        op(
          (a, b) => x.when(x.isPresent(a), x.str`${x.present(a)}!`, b),
          (a, b) => (a === undefined ? b : `${a}!`),
          'maybeText',
          'text',
        ),
        ...parsed('text', 'text'),
        ...(canWait ? [awaited] : []),
        op(x.sha256, sha256, 'text'),
        op(x.base64, (a) => Buffer.from(a).toString('base64'), 'text'),
        op(
          (a) => x.fromBase64(x.base64(a)),
          (a) => a,
          'text',
        ),
        op(
          (a) => x.json([a]),
          (a) => JSON.stringify([a]).replace(/[\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16)}`),
          'text',
        ),
      ],
    ],
    maybeText: [
      [
        field('maybeText'),
        () => [spec.nested['odd-key'], values.nested?.['odd-key']],
        () => [x.optional(looked.data.none), undefined],
      ],
      [
        op(x.when, (test, a) => (test ? a : undefined), 'flag', 'text'),
        op(
          (a) => x.ifPresent(a, (one) => x.upper(one)),
          (a) => a?.toUpperCase(),
          'maybeText',
        ),
        op(x.first, (list) => list[0], 'texts'),
        op(
          (list, n) => x.at(list, near(n)),
          (list, n) => list.at(n % 5),
          'texts',
          'count',
        ),
        op(
          (list) => x.at(list, -1),
          (list) => list.at(-1),
          'texts',
        ),
        op(
          (a) => x.regexFind(a, /[a-z]*[0-9,]/i),
          (a) => /[a-z]*[0-9,]/i.exec(a)?.[0],
          'text',
        ),
        op(
          (a) => x.regexFind(a, /\b[a-z](?<rest>[a-z]*)/, 'rest'),
          (a) => /\b[a-z]([a-z]*)/.exec(a)?.[1],
          'text',
        ),
        ...parsed('maybe', 'maybeText'),
        op(
          (list, a) => x.find(list, (one) => x.ne(one, a)),
          (list, a) => list.find((one) => one !== a),
          'texts',
          'text',
        ),
        op(x.get, (map, key) => (Object.hasOwn(map, key) ? map[key] : undefined), 'labels', 'text'),
      ],
    ],
    count: [
      [
        field('count'),
        fixed(INTEGERS),
        () => [x.orElse(spec.maybeCount, 2), values.maybeCount ?? 2],
        () => [x.orElse(spec.nested.inner.count, 0), values.nested?.inner?.count ?? 0],
      ],
      [
        ...branches('count'),
        op(x.add, (a, b) => a + b, 'count', 'count'),
        op(x.subtract, (a, b) => a - b, 'count', 'count'),
        op(
          (a) => x.multiply(a, -3),
          (a) => a * -3 + 0,
          'count',
        ),
        op(
          (a) => x.divide(a, 7),
          (a) => Math.trunc(a / 7) + 0,
          'count',
        ),
        op(
          (a) => x.modulo(a, 7),
          (a) => (a % 7) + 0,
          'count',
        ),
        ...parsed('count', 'count'),
        op(
          (test, n) => x.parseJson(x.json({ text: '', count: x.when(test, n) }), DOCUMENT).count,
          (test, n) => (test ? n : 4),
          'flag',
          'count',
        ),
        op(x.min, Math.min, 'count', 'count'),
        op(x.max, Math.max, 'count', 'count'),
        op(x.length, (list) => list.length, 'texts'),
        op(
          (a) => x.toInt(x.str`${a}`),
          (a) => a,
          'count',
        ),
      ],
    ],
    flag: [
      [field('flag'), fixed([true, false]), () => [x.orElse(spec.maybeFlag, true), values.maybeFlag ?? true]],
      [
        op(x.and, (a, b) => a && b, 'flag', 'flag'),
        op(x.or, (a, b) => a || b, 'flag', 'flag'),
        op(x.not, (a) => !a, 'flag'),
        op(x.eq, (a, b) => a === b, 'maybeText', 'text'),
        op(x.eq, (a, b) => a === b, 'count', 'count'),
        op(x.ne, (a, b) => JSON.stringify(a) !== JSON.stringify(b), 'texts', 'texts'),
        op(
          (a) => x.lt(a, spec.ratio),
          (a) => a < values.ratio,
          'count',
        ),
        op(x.gte, (a, b) => a >= b, 'count', 'count'),
        op(x.gt, (a, b) => a > b, 'count', 'count'),
        op(x.lte, (a, b) => a <= b, 'count', 'count'),
        op(x.startsWith, (a, b) => a.startsWith(b), 'text', 'text'),
        op(
          (map, a) => x.some(x.entries(map), (one) => x.eq(one.value, a)),
          (map, a) => Object.values(map).includes(a),
          'labels',
          'text',
        ),
        op(
          (a) => x.regexTest(a, /^[a-z]+$|\d/),
          (a) => /^[a-z]+$|\d/.test(a),
          'text',
        ),
        op(x.isPresent, (a) => a !== undefined, 'maybeText'),
        op(x.includes, (list, a) => list.includes(a), 'texts', 'text'),
        op(x.contains, (a, b) => a.includes(b), 'text', 'text'),
        op(
          (list, a) => x.every(list, (one) => x.endsWith(one, a)),
          (list, a) => list.every((one) => one.endsWith(a)),
          'texts',
          'text',
        ),
      ],
    ],
    texts: [
      [field('texts'), () => [[], []], () => [x.concat(spec.maybeTexts), values.maybeTexts ?? []]],
      [
        ...branches('texts'),
        op(
          (a, b) => [a, b],
          (a, b) => present([a, b]),
          'maybeText',
          'text',
        ),
        op(
          (a) => [a],
          (a) => present([a]),
          'maybeText',
        ),
        op(x.concat, (a, b) => [...a, ...b], 'texts', 'texts'),
        op(
          (a, b) => x.flatten([a, b]),
          (a, b) => [...a, ...b],
          'texts',
          'texts',
        ),
        op(
          (a) => x.split(a, ','),
          (a) => a.split(','),
          'text',
        ),
        op(
          (list, a) => x.map(list, (one) => x.str`${one}${a}`),
          (list, a) => list.map((one) => one + a),
          'texts',
          'text',
        ),
        op(
          (list, a) => x.filter(list, (one) => x.ne(one, a)),
          (list, a) => list.filter((one) => one !== a),
          'texts',
          'text',
        ),
        op(
          (list, n, m) => x.slice(list, near(n), near(m)),
          (list, n, m) => list.slice(n % 5, m % 5),
          'texts',
          'count',
          'count',
        ),
        op(
          (list) => x.slice(list, 1),
          (list) => list.slice(1),
          'texts',
        ),
        op(
          (list) => x.map(list, (one, index) => x.str`${index}${one}`),
          (list) => list.map((one, index) => index + one),
          'texts',
        ),
        op(
          (n, a) => x.map(x.range(few(n)), (one) => x.str`${a}${one}`),
          (n, a) => Array.from({ length: fewOf(n) }, (_, one) => a + one),
          'count',
          'text',
        ),
        ...parsed('texts', 'texts'),
        op(x.sort, (list) => list.toSorted(byBytes), 'texts'),
        op(x.keys, (map) => Object.keys(map).sort(byBytes), 'labels'),
      ],
    ],
    labels: [
      [field('labels'), () => [{}, {}]],
      [
        ...branches('labels'),
        (depth) =>
          ((key) =>
            op(
              (a) => ({ [key]: a }),
              (a) => defined({ [key]: a }),
              'maybeText',
            )(depth))(pick(AWKWARD)),
        op(x.merge, (a, b) => ({ ...a, ...b }), 'labels', 'labels'),
        op(
          (a, b) => x.deepMerge({ inner: a }, { inner: b }).inner,
          (a, b) => ({ ...a, ...b }),
          'labels',
          'labels',
        ),
        ...parsed('labels', 'labels'),
        op(
          (list, a) => x.toMap(list, (one) => [x.truncate(one, 9), a]),
          (list, a) => Object.fromEntries(list.map((one) => [[...one].slice(0, 9).join(''), a])),
          'texts',
          'text',
        ),
      ],
    ],
    any: [
      [field('ratio'), fixed(NUMBERS), field('maybeFlag'), field('maybeCount'), field('nested')],
      [
        ...['text', 'maybeText', 'count', 'flag', 'texts', 'labels'].map((kind) => (depth) => make(kind, depth)),
        op(
          (...items) => items,
          (...items) => present(items),
          'any',
          'any',
        ),
        (depth) =>
          ((key) =>
            op(
              (a, b) => ({ [key]: a, sure: b }),
              (a, b) => defined({ [key]: a, sure: b }),
              'any',
              'any',
            )(depth))(pick(AWKWARD)),
        op(x.when, (test, a) => (test ? a : undefined), 'flag', 'any'),
        op(
          (a, b, c) => x.deepMerge({ a, b: { a } }, { a: b, b: { c } }),
          (a, b, c) => deepMerged({ a, b: { a } }, { a: b, b: { c } }),
          'any',
          'any',
          'any',
        ),
      ],
    ],
  };
  function make(kind, depth) {
    const [leaves, operations] = kinds[kind];
    return pick(depth <= 0 || pick([1, 2, 3, 4, 5]) === 1 ? leaves : operations)(depth);
  }
  return make;
}

/** A function that picks one of some options, as a seed decides. */
export function picker(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 64 });
  let turn = 0;
  return (options) => options[(numbers[turn++ % 64] + Math.floor(turn / 64)) % options.length];
}

/** A typed composition and an XR, decided by a seed, with the spec that its one resource must get. */
export function generatedComposition(seed, simulator = {}) {
  const pick = picker(seed);
  const some = (options) => Array.from({ length: pick([0, 1, 3]) }, () => pick(options));
  const maybe = (value) => pick([value, undefined]);
  const values = defined({
    ...{ text: pick(AWKWARD), other: pick(AWKWARD), maybeText: maybe(pick(['', ...AWKWARD])) },
    ...{ count: pick(INTEGERS), maybeCount: maybe(pick([0, 5])), ratio: pick(NUMBERS) },
    ...{ flag: pick([true, false]), maybeFlag: maybe(false), size: pick(['on', 'small', '1.10']) },
    ...{ texts: some(AWKWARD), maybeTexts: maybe(some(AWKWARD)) },
    labels: Object.fromEntries(some(AWKWARD).map((key) => [key, pick(AWKWARD)])),
    nested: maybe(defined({ 'odd-key': maybe(pick(AWKWARD)), inner: maybe({ count: pick(INTEGERS) }) })),
  });

  let expected;
  const built = running(
    fields,
    (composition, { spec }) => {
      const make = builders(
        x,
        pick,
        spec,
        values,
        composition.lookUp('settings', x.k8s.ConfigMap, { name: 'settings' }).observed,
        true,
      );
      const parts = Array.from({ length: 4 }, (_, index) => [`part${index}`, ...make('any', 3)]);
      expected = defined({ fixed: 1, ...Object.fromEntries(parts.map(([key, , value]) => [key, value])) });
      composition.resource('thing', Thing, { spec: { fixed: 1, ...Object.fromEntries(parts) } });
    },
    { spec: values, simulator },
  );
  built.sim.apply(configMap('settings', { text: values.other }));
  return { ...built, expected };
}

/** The resource's spec when its input is there, and again when the input has gone and is only remembered. */
export async function renderedSpecs({ sim, xr }) {
  await sim.step();
  const live = xr.error ?? xr.resource('thing').manifest.spec;
  sim.get(x.k8s.ConfigMap, 'settings').delete();
  await sim.step();
  return [live, xr.error ?? xr.resource('thing').manifest.spec];
}
