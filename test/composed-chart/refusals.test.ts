import { createHash, randomUUID } from 'node:crypto';
import { ApiObject, Size } from 'cdk8s';
import { ComposedChart, k8s, multiply, orElse } from 'cdk8s-crossplane';
import * as kplus from 'cdk8s-plus-28';
import { z } from 'zod';
import { synth, Thing } from '../composition/platform';

const FIELDS = {
  word: z.string(),
  other: z.string(),
  tier: z.enum(['free', 'paid', 'gold']),
  count: z.int(),
  limit: z.int(),
  ratio: z.number(),
  maybe: z.string().optional(),
};

const synthOf =
  (build, props = {}) =>
  () =>
    synth(
      FIELDS,
      (c, { spec }) =>
        new ComposedChart(c, 'app', {
          kinds: [Thing],
          build: (chart, markers) => build(chart, markers, spec),
          ...props,
        }),
    );

const thing = (chart, body = {}, id = 'thing') =>
  new ApiObject(chart, id, { apiVersion: Thing.apiVersion, kind: 'Thing', ...body });

describe('a marker that is not passed on as it is, is refused with its expression, its field and the way round', () => {
  test.each<[string, string, (value: any) => unknown]>([
    ['lower-cased', 'word', (text) => text.toLowerCase()],
    ['upper-cased', 'word', (text) => text.toUpperCase()],
    ['cut', 'word', (text) => text.slice(0, 63)],
    ['trimmed', 'word', (text) => text.trim()],
    ['split', 'word', (text) => text.split(':')[0]],
    ['measured', 'word', (text) => text.length],
    ['hashed', 'word', (text) => createHash('sha256').update(text).digest('hex')],
    ['encoded as base64', 'word', (text) => Buffer.from(text).toString('base64')],
    ['encoded for a URL', 'word', encodeURIComponent],
    ['encoded as JSON', 'word', (text) => JSON.stringify({ text })],
    ['given a fallback', 'word', (text) => text || 'none'],
    ['compared with a member of its enum', 'tier', (tier) => (tier === 'gold' ? 'large' : tier)],
    ['added to', 'count', (count) => count + 1],
    ['multiplied', 'count', (count) => `${count * 1000}m`],
    ['raised to a minimum', 'count', (count) => Math.max(count, 2)],
    ['capped', 'count', (count) => Math.min(count, 10)],
    ['made odd', 'count', (count) => count | 1],
    ['given a fallback for 0', 'count', (count) => count || 2],
    ['compared', 'count', (count) => (count > 1 ? 'many' : 'one')],
  ])('%s', (_how, field, damage) => {
    const build = (chart, { text, integer }, spec) => {
      const marker = (field === 'count' ? integer : text)(spec[field]);
      thing(chart, { spec: { intact: marker, damaged: damage(marker) } });
    };
    expect(synthOf(build)).toThrow(
      new RegExp(
        `^platform/app-default/app: a construct changes spec\\.${field} \\(refusals\\.test\\.ts:\\d+\\),.* spec\\.damaged of the Thing "thing" is .*resource\\('thing'\\)\\.patch\\(\\)`,
        's',
      ),
    );
  });
});

test.each<[string, any, string | RegExp, object?]>(
  [
    [
      'an object that exists only for some values',
      (chart, { integer }, spec) => {
        thing(chart, { spec: { count: integer(spec.count) } });
        if (integer(spec.count) > 1) thing(chart, {}, 'budget');
      },
      'When it is 0, the Thing "budget" is left out',
    ],
    [
      'a choice between two expressions',
      (chart, { text }, spec) =>
        thing(chart, {
          spec: { tier: text(spec.tier), value: text(spec.tier) === 'gold' ? text(spec.word) : text(spec.other) },
        }),
      'When it is "gold", spec.value of the Thing "thing" is "<spec.word>" instead of "<spec.other>"',
    ],
    [
      "a test of a fallback's value",
      (chart, { text }, spec) =>
        thing(chart, { spec: { value: text(orElse(spec.maybe, 'auto')).replace('auto', '') } }),
      'When it is "auto"',
    ],
    [
      'two markers that are compared',
      (chart, { integer }, spec) => {
        const [minReplicas, maxReplicas] = [integer(spec.count), integer(spec.limit)];
        const target = new kplus.Deployment(chart, 'web', { containers: [{ image: 'web:1' }] });
        new kplus.HorizontalPodAutoscaler(chart, 'scaler', { target, minReplicas, maxReplicas });
      },
      "build fails: 'minReplicas' (<spec.count>) must be less than or equal to 'maxReplicas'",
    ],
    [
      'a size that is converted',
      (chart, { integer }, spec) =>
        new kplus.Pod(chart, 'pod', {
          containers: [{ image: 'a', resources: { memory: { limit: Size.gibibytes(integer(spec.count)) } } }],
        }),
      'spec.containers[0].resources.limits.memory of the Pod "pod"',
    ],
    [
      'a marker that a construct checks',
      (chart, { text }, spec) =>
        new kplus.Ingress(chart, 'in').addRule(
          text(spec.word),
          kplus.IngressBackend.fromService(new kplus.Service(chart, 's', { ports: [{ port: 80 }] })),
        ),
      'must begin with a "/": <spec.word>. A construct cannot check or parse spec.word',
    ],
    [
      'a key',
      (chart, { text }, spec) => thing(chart, { spec: { map: { [text(spec.word)]: 1 } } }),
      ') is used as a key in spec.map of the Thing "thing"',
    ],
    [
      'a dropped marker',
      (chart, { integer }, spec) => [integer(multiply(spec.count, 2)), thing(chart)],
      /multiply\(spec.count, ...\) \(refusals.test.ts:\d+\) reaches no object/,
    ],
    [
      'a random value',
      (chart) => thing(chart, { spec: { id: randomUUID() } }),
      'build gives a different result each time: spec.id of the Thing "thing"',
    ],
    [
      "a hash of an object's name",
      (chart) => thing(chart, { spec: { of: btoa(thing(chart, {}, 'first').name) } }),
      'a construct changes the name of "first"',
    ],
    [
      'a bare expression',
      (chart, _, spec) => thing(chart, { spec: { word: spec.word } }),
      'spec.word is the expression spec.word. Wrap it in text()',
    ],
    [
      'an optional value',
      (_, { text }, spec) => text(spec.maybe),
      'app: spec.maybe is optional, so it cannot be given to text()',
    ],
    [
      'a fraction',
      (_, { integer }, spec) => integer(spec.ratio),
      'spec.ratio is of type number, so it cannot be given to integer()',
    ],
    [
      'a fixed name',
      (chart) => thing(chart, { metadata: { name: 'web' } }),
      'the Thing "thing" has the name "web", which two XRs would share',
    ],
    [
      'a name that may be invalid',
      (chart, { text }, spec) => thing(chart, { metadata: { name: text(spec.word) } }),
      'Give the whole name as text(dnsLabel(',
    ],
    [
      'a name that may be too long',
      (chart, { name }) =>
        new kplus.Service(chart, 's', { metadata: { name: `${name}-${'x'.repeat(33)}` }, ports: [{ port: 80 }] }),
      'which can be 64 characters long',
    ],
    [
      'names in a circle',
      (chart) => {
        const [a, b] = ['a', 'b'].map((id) => new kplus.ConfigMap(chart, id));
        a.addData('peer', b.name);
        b.addData('peer', a.name);
      },
      "hold each other's names: a -> b -> a",
    ],
    [
      'a Helm hook',
      (chart) => thing(chart, { metadata: { annotations: { 'helm.sh/hook': 'test' } } }),
      'is a Helm hook (test)',
    ],
    [
      'an unknown kind',
      (chart) => thing(chart),
      'app/thing: Thing (test.example.org/v1) is not a built-in kind',
      { kinds: [] },
    ],
    [
      'a kind with no rule',
      (chart) => thing(chart),
      'has no readiness rule',
      { kinds: [{ ...Thing, readiness: undefined }] },
    ],
    [
      'options for no object',
      (chart) => thing(chart),
      'no object has the id "thnig". The objects are: thing (Thing).',
      { objects: { thnig: {} } },
    ],
    [
      'an option for a target',
      (chart) => thing(chart),
      'createOnly of "thing" works only with a target',
      { objects: { thing: { createOnly: true } } },
    ],
    [
      'two ids that are alike',
      (chart) => [thing(chart, {}, 'a b'), thing(chart, {}, 'a-b')],
      'two objects have the id "a-b"',
    ],
    ['nothing', () => undefined, 'build made no objects'],
    [
      "a construct's own validation",
      (chart) => thing(chart).node.addValidation({ validate: () => ['it lacks a port'] }),
      'app: build failed: it lacks a port.',
    ],
  ].map(([name, build, message, props = {}]): any => [name, build, message, props]),
)('%s is refused', (_name, build, message, props) => {
  expect(synthOf(build, props)).toThrow(message);
});

test('a fixed name can be allowed', () => {
  expect(synthOf((chart) => thing(chart, { metadata: { name: 'web' } }), { allowFixedNames: true })).not.toThrow();
});

test('a resource cannot be asked for as another kind', () => {
  const build = (chart) => new kplus.ConfigMap(chart, 'settings');
  expect(() => synth({}, (c) => new ComposedChart(c, 'app', { build }).resource('settings', k8s.Secret))).toThrow(
    '"settings" is a ConfigMap, not a Secret',
  );
});

test.each(['name', 'word', 'count'])('a marker that is carried out of build is refused: %s', (which) => {
  const program = (c, { spec }) => {
    let kept;
    const build = (chart, { text, integer }) => {
      const values = { word: text(spec.word), count: integer(spec.count) };
      kept = { ...values, name: thing(chart, { spec: values }).name };
    };
    new ComposedChart(c, 'app', { kinds: [Thing], build });
    c.resource('reader', Thing, { spec: { value: kept[which] } });
  };
  expect(() => synth(FIELDS, program)).toThrow('app-default/reader holds a marker, which means nothing outside build');
});

test('a construct directly under a Composition is sent to ComposedChart', () => {
  expect(() => synth({}, (c) => new kplus.ConfigMap(c, 'settings'))).toThrow('build function of a ComposedChart');
});

test('a construct that is given the outer chart is told so', () => {
  const build = (c, { chart: outer }) =>
    new ComposedChart(c, 'app', {
      build: (chart) => [new kplus.ConfigMap(chart, 'a'), new kplus.ConfigMap(outer, 'b')],
    });
  expect(() => synth({}, build)).toThrow('build made platform/b in the wrong scope');
});

test.each(['dependsOn', 'updateAfter'])('%s points from a whole chart to its resources', (option) => {
  const build = (c) => {
    const app = new ComposedChart(c, 'app', { build: (chart) => new kplus.ConfigMap(chart, 'a') });
    c.resource('after', Thing, {}, { [option]: [app] });
  };
  expect(() => synth({}, build)).toThrow('app.resources');
});

test("a chart's previous key is plain text", () => {
  const build = (c, { spec }) =>
    new ComposedChart(c, 'app', { build: (chart) => thing(chart), previousKeys: [spec.word] });
  expect(() => synth(FIELDS, build)).toThrow("previousKeys takes the chart's earlier ids");
});
