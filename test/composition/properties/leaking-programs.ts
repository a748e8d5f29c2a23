// Generated programs that try to put a secret where it must not go. They are untyped, as a cast to `any` makes them.
import { ApiObject } from 'cdk8s';
import {
  ComposedChart,
  Fleet,
  FleetTarget,
  generateSecret,
  HelmRelease,
  k8s,
  ProviderConfigTarget,
  Readiness,
  RemoteObject,
} from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, Thing } from '../platform';
import { FUNCTIONS, textUsing } from './generator';

const lookUp = (c) => c.lookUp('given', k8s.Secret, { name: 'given' });
const body = () => ({ stringData: { password: generateSecret() } });
const composed = (c) => c.resource('home', k8s.Secret, body());
const remote = (c, tools, manifest, props = {}, id = 'place') =>
  new RemoteObject(c, id, { target: tools.target, manifest, ...props });
const chart = { repository: 'https://charts.example.org', name: 'web', version: '1.0.0' };
const release = (c, { target }, props) => new HelmRelease(c, 'place', { target, chart, ...props });
const inChart = (c, kind, field, value) =>
  new ComposedChart(c, 'place', {
    build: (scope, { text }) =>
      new ApiObject(scope, 'one', { apiVersion: 'v1', kind, [field]: { value: `is ${text(value)}` } }),
  });
const remoteHome = (c, tools) => remote(c, tools, { kind: k8s.Secret, ...body() }, {}, 'home');

/** Ways to get a secret out of a live Secret. Some give text and some an object. */
const PARTS = [
  (x, secret) => secret.data.password,
  (x, secret) => x.waitFor(x.optional(secret.data.password)),
  (x, secret) => x.waitFor(x.at([secret.data.password], -1)),
  (x, secret) => x.fromBase64(secret.data.password),
  (x, secret) => x.orElse(x.get(secret.data, x.lower(secret.metadata.labels.key)), 'none'),
  (x, secret) => x.json(secret.data),
  (x, secret) => x.json(secret),
  (x, secret) => x.json(secret.metadata),
  (x, secret) => x.json(x.orElse(secret.metadata.annotations, {})),
  (x, secret) =>
    x.join(
      x.map(x.entries(secret.data), (entry) => entry.value),
      '',
    ),
  (x, secret) =>
    x.join(
      x.map([secret], (one) => one.data.password),
      '',
    ),
];

/** Each gives a function that builds the secret's expression. */
export const SECRETS: Record<string, (c, tools) => () => unknown> = {
  generated: (c) => {
    const password = generateSecret();
    c.resource('home', k8s.Secret, { stringData: { password } });
    return () => password;
  },
  'looked up': (c) =>
    (
      (given) => () =>
        given.secretValue('password')
    )(lookUp(c)),
  'a looked-up object': (c, { partOf }) =>
    (
      (given) => () =>
        partOf(given.observed)
    )(lookUp(c)),
  composed: (c) =>
    (
      (home) => () =>
        home.secretValue('password')
    )(composed(c)),
  'a composed object': (c, { partOf }) =>
    (
      (home) => () =>
        partOf(home.observed)
    )(composed(c)),
  remote: (c, tools) =>
    (
      (home) => () =>
        home.secretValue('password')
    )(remoteHome(c, tools)),
  'a connection detail': (c) => {
    const spec = { forProvider: {}, writeConnectionSecretToRef: { name: 'connection' } };
    const bucket = c.resource('bucket', Bucket, { spec });
    return () => bucket.connectionDetail('password');
  },
};

/** Expressions that fail when they are given such text, and whose error may quote it. */
const FAILING = [
  (x, text) => x.match(text, { a: 'b' }),
  (x, text) => x.str`${x.toInt(text)}`,
  (x, text) => x.fromBase64(x.str`${text}!`),
  (x, text) => x.json(x.map(text, (one) => one)),
  (x, text) => x.json(x.concat(text, ['a'])),
  (x, text) => x.json(x.flatten([text])),
  (x, text) => x.json(x.sort(text)),
  (x, text) => x.json([x.first(text)]),
  (x, text) => x.json(x.keys(text)),
  (x, text) => x.json(x.entries(text)),
  (x, text) => x.json(x.merge(text, { a: 'b' })),
  (x, text) => x.upper(text.field),
  (x, text) => x.upper(x.toMap(['a'], (one) => [one, text]).other),
  (x, text) => x.str`${x.divide(1, text)}`,
  (x, text) => x.str`${x.lt(text, 1)}`,
  (x, text) => x.upper(x.first(x.map([1], () => [text])).field),
  (x, text) => x.upper(x.orElse(x.first([{ text }]), '')),
  (x, text) => x.json([x.at(text, 0), x.slice(text, 1)]),
  (x, text) => x.json([x.at(['a'], text)]),
  (x, text) => x.json(x.range(text)),
  (x, text) => x.padStart('a', text),
  (x, text) => x.json(x.map(text, (one, index) => [one, index])),
  (x, text) => x.json(x.deepMerge({ a: 'b' }, text)),
  (x, text) => x.cidrSubnet(text, 4, 1),
  (x, text) => x.cidrHost(x.str`::${text}`, 1),
  (x, text) => x.parseJson(text, z.string()),
  (x, text) => x.parseJson(x.json(text), z.enum(['a'])),
  (x, text) => x.json(x.parseJson(x.str`{"${text}":"${text}"}`, z.record(z.string(), z.int()))),
  (x, text) => x.parseYaml(x.str`*${text}`, z.string()),
  (x, text) => x.waitFor(x.regexFind(text, /^none$/)),
];

const firstOf = (x, list) => x.orElse(x.first(list), '');

/** Ways to pass text on to `next` so that its type, or that it is secret, may be lost. */
const DISGUISES = [
  (x, text, next) => next(text),
  (x, text, next) => next(firstOf(x, [text])),
  (x, text, next) => x.when(x.isPresent(x.at([text], 0)), next(x.present(x.at([text], 0))), ''),
  (x, text, next) => firstOf(x, x.map([text], next)),
  (x, text, next) => firstOf(x, x.map(x.split(text, '!'), next)),
  (x, text, next) =>
    firstOf(
      x,
      x.map([{ text }], (item) => next(item.text)),
    ),
  (x, text, next) => firstOf(x, x.map(x.keys(x.toMap([text], (one) => [one, 1])), next)),
  (x, text, next) =>
    x.ifPresent(
      x.find([text], (one) => x.ne(one, '')),
      next,
      '',
    ),
];

function leavesOf(x, secret: () => unknown) {
  const count = () => x.length(x.split(secret(), 'e'));
  const flag = () => x.ne(secret(), '');
  const texts = () => [secret()];
  return {
    text: secret,
    maybeText: () => x.first([secret()]),
    count,
    maybeCount: count,
    flag,
    maybeFlag: flag,
    size: secret,
    texts,
    maybeTexts: texts,
    labels: () => x.toMap([secret()], (one) => [one, one]),
  };
}

/** Text that is made from a secret. Even seeds take each function in turn, and odd ones mostly each way to fail. */
function textFrom({ x, pick, seed }, secret: () => unknown) {
  const turn = Math.floor(seed / 2);
  if (seed % 2 === 0) return textUsing(FUNCTIONS[turn % FUNCTIONS.length], x, pick, leavesOf(x, secret));
  const failing = (text) => FAILING[turn % FAILING.length](x, text);
  return pick(DISGUISES)(x, secret(), pick([failing, failing, failing, (text) => text]));
}

const job = (text) => ({
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'run', image: 'run:1', args: [text] }] } } },
});
const secretOf = (text) => ({ stringData: { value: text } });
const keyed = (x, text) => x.toMap([text], (one) => [one, 'value']);
const parsedMap = (x, text) => x.parseJson(x.json(keyed(x, text)), z.record(z.string(), z.string()));
const never = (x, reason) => Readiness.rule<any>(({ metadata }) => x.eq(metadata.name, ''), reason);
const own = { key: (one) => one };

/** The places that may hold a secret. Nothing may escape from them, as through an error. */
export const HOMES: Record<string, (c, tools, text) => void> = {
  "a Secret's stringData": (c, _, text) => c.resource('place', k8s.Secret, secretOf(text)),
  "a Secret's data": (c, { x }, text) => c.resource('place', k8s.Secret, { data: { value: x.base64(text) } }),
  'a remote Secret': (c, tools, text) => remote(c, tools, { kind: k8s.Secret, ...secretOf(text) }),
  "a release's secret values": (c, tools, text) => release(c, tools, { secretValues: { auth: { text } } }),
  'a patched Secret': (c, _, text) => c.resource('place', k8s.Secret, {}).patch(secretOf(text)),
  'a Secret that is replaced on change': (c, _, text) =>
    c.resource('place', k8s.Secret, secretOf(text), { replaceOnChange: true }),
  'a Secret in nested loops': (c, { x }, text) =>
    c.forEach(['a'], own, (each) =>
      each.forEachEntry({ b: 'c' }, (inner, key) =>
        inner.resource('place', k8s.Secret, secretOf(x.str`${key}${text}`)),
      ),
    ),
  'a connection Secret': (c, _, value) => c.connectionSecret({ value }),
  "a ComposedChart's Secret": (c, _, text) => inChart(c, 'Secret', 'stringData', text),
  'a Secret with dependants': (c, { x }, text) => {
    const place = c.resource('place', k8s.Secret, { stringData: x.merge({ value: text }, { other: 'a' }) });
    c.resource('user', Thing, { spec: { name: place.name } }, { dependsOn: [place], orderDeletion: true });
  },
};

export const OTHER_PLACES: Record<string, (c, tools, text) => void> = {
  "a Secret's key": (c, { x }, text) => c.resource('place', k8s.Secret, { stringData: keyed(x, text) }),
  "a remote Secret's key": (c, tools, text) => remote(c, tools, { kind: k8s.Secret, data: keyed(tools.x, text) }),
  "a parsed map's keys": (c, { x }, text) =>
    c.resource('place', k8s.Secret, { stringData: x.deepMerge(parsedMap(x, text), { a: 'b' }) }),
  "a parsed map's entries": (c, { x }, text) =>
    c.resource('place', k8s.Secret, { stringData: x.toMap(x.keys(parsedMap(x, text)), (key) => [key, 'a']) }),
  "a Secret's whole data": (c, _, text) => c.resource('place', k8s.Secret, { stringData: text }),
  "a list in a Secret's data": (c, _, text) => c.resource('place', k8s.Secret, { data: { value: [text] } }),
  "a Secret's type": (c, _, type) => c.resource('place', k8s.Secret, { type }),
  "a Secret's name": (c, _, name) => c.resource('place', k8s.Secret, { metadata: { name } }),
  "a Secret's label": (c, _, text) => c.resource('place', k8s.Secret, { metadata: { labels: { text } } }),
  "a Secret's annotation": (c, _, text) =>
    c.resource('place', k8s.Secret, {}).patch({ metadata: { annotations: { text } } }),
  'a ConfigMap': (c, _, text) => c.resource('place', k8s.ConfigMap, { data: { text } }),
  "a ComposedChart's ConfigMap": (c, _, text) => inChart(c, 'ConfigMap', 'data', text),
  "a map's key": (c, { x }, text) => c.resource('place', Thing, { spec: keyed(x, text) }),
  'a patch': (c, _, text) => c.resource('place', Thing, {}).patch({ spec: { text } }),
  'a Job': (c, _, text) => c.resource('place', k8s.Job, job(text)),
  'a remote Job': (c, tools, text) => remote(c, tools, { kind: k8s.Job, ...job(text) }),
  'a remote namespace': (c, tools, namespace) => remote(c, tools, { kind: k8s.Secret, metadata: { namespace } }),
  'a choice of target': (c, tools, name) =>
    remote(c, tools, { kind: k8s.ConfigMap }, { target: { among: [tools.target], name } }),
  "a release's values": (c, tools, text) => release(c, tools, { values: { text } }),
  "a release's name": (c, tools, name) => release(c, tools, { name }),
  "a workload's name": (c, tools, name) => release(c, tools, { workloads: { web: { kind: 'Deployment', name } } }),
  "a kubeconfig's name": (c, _, secretName) => new ProviderConfigTarget(c, 'place', { kubeconfig: { secretName } }),
  'a name in a fleet': (c, tools, name) => {
    const target = new FleetTarget(c, 'target', { fleet: new Fleet(tools.chart, 'fleet'), name });
    remote(c, { target }, { kind: k8s.ConfigMap });
  },
  retain: (c, { x }, text) => c.resource('place', Bucket, { spec: { forProvider: {} } }, { retain: x.ne(text, '') }),
  'an external name': (c, _, externalName) =>
    c.resource('place', Bucket, { spec: { forProvider: {} } }, { externalName }),
  when: (c, { x }, text) => c.resource('place', k8s.Secret, {}, { when: x.ne(text, '') }),
  "a loop's list": (c, _, text) =>
    c.forEach([text], own, (each, one) => each.resource('place', k8s.Secret, secretOf(one))),
  "a loop's key": (c, _, text) => c.forEach(['a'], { key: () => text }, (each) => each.resource('place', Thing, {})),
  "a loop's map": (c, _, text) =>
    c.forEachEntry({ text }, (each, _key, value) => each.resource('place', k8s.Secret, secretOf(value))),
  collect: (c, { x }, text) => {
    const all = c.forEach(['a'], own, () => text).collect('all', (one) => one);
    c.resource('place', k8s.Secret, secretOf(x.join(all, '')));
  },
  "a look-up's name": (c, _, name) => c.lookUp('place', k8s.ConfigMap, { name }),
  "an optional look-up's namespace": (c, _, namespace) =>
    c.lookUp('place', k8s.ConfigMap, { name: 'a', namespace, optional: true }),
  "a search's label": (c, { x }, text) =>
    c.status({ note: x.json(c.lookUpAll('place', k8s.ConfigMap, { labels: { text }, select: () => 1 })) }),
  "a search's select": (c, { x }, text) =>
    c.status({ note: x.json(c.lookUpAll('place', k8s.ConfigMap, { labels: { a: 'b' }, select: () => text })) }),
  "an assertion's test": (c, { x }, text) => c.assert(x.eq(text, ''), 'no'),
  "an assertion's message": (c, _, text) => c.assert(false, text),
  status: (c, _, note) => c.status({ note }),
  "a condition's status": (c, { x }, text) => c.condition('Seen', { status: x.eq(text, ''), reason: 'Seen' }),
  "a condition's reason": (c, _, reason) => c.condition('Seen', { status: true, reason }),
  "a condition's message": (c, _, message) => c.condition('Seen', { status: true, reason: 'Seen', message }),
  "another resource's rule": (c, { x }, text) => c.resource('place', Thing, {}, { readiness: never(x, () => text) }),
};

/** Where a rule is given a live Secret. */
export const JUDGED: Record<string, (c, tools, readiness) => void> = {
  'a composed Secret': (c, _, readiness) => c.resource('home', k8s.Secret, body(), { readiness }),
  'a looked-up Secret': (c, _, readiness) => c.lookUp('given', k8s.Secret, { name: 'given', readiness }),
  'a remote Secret': (c, tools, readiness) => remote(c, tools, { kind: k8s.Secret, ...body() }, { readiness }),
  'a kind with a rule': (c, _, readiness) =>
    c.lookUp('given', { ...k8s.Secret, readiness: Readiness.all(readiness) }, { name: 'given', optional: true }),
};

/** Fills a composition that puts text made from a secret in a place. */
export const putting = (chance, secret, place) => (c, tools) => {
  const { x, pick } = chance;
  const more = Object.assign(tools, { x, partOf: (object) => pick(PARTS)(x, object) });
  place(c, more, textFrom(chance, secret(c, more)));
};

/** Fills a composition whose readiness rule reads the Secret that it judges, in its test or in its reason. */
export const judging = (chance, judged) => (c, tools) => {
  const { x, pick } = chance;
  const text = (object) => textFrom(chance, () => pick(PARTS)(x, object));
  judged(c, tools, pick([() => never(x, text), () => Readiness.rule((object) => x.eq(text(object), ''))])());
};
