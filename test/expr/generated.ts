import { createHash } from 'node:crypto';
import * as x from 'cdk8s-crossplane';
import fc from 'fast-check';
import { z } from 'zod';
import { configMap, running, Thing } from '../composition/platform';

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

const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const present = (items) => items.filter((item) => item !== undefined);
const defined = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

/**
 * Builds random expressions. Each comes as [the expression, the value that it must have], worked out in JavaScript.
 *
 * @param x - The library's expression functions.
 */
export function builders(x, pick, spec, values, looked) {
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
