import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, configMap, running, Thing } from '../platform';

const fields = {
  text: z.string().default('a,b'),
  digits: z.string().default('12'),
  maybe: z.string().optional(),
  count: z.int().default(7),
  flag: z.boolean().default(true),
  size: z.enum(['small', 'large']).default('small'),
  texts: z.array(z.string()).default(['b', 'a']),
  labels: z.record(z.string(), z.string()).default({ team: 'shop' }),
  users: z.array(z.object({ name: z.string(), role: z.string().optional() })).default([{ name: 'Ann Lee/1' }]),
};

/** One expression for each kind of node and each function, and for each way in which a run-time value is listed. */
export const EXPRESSIONS = {
  literal: () => ['text', 1.5, true],
  absent: () => [undefined, { gone: undefined, kept: 1 }],
  object: ({ spec }) => ({ b: spec.text, a: spec.count, shape: 1, absence: 2, built: 3 }),
  'whole spec': ({ spec }) => spec,
  'name and namespace': ({ metadata }) => [metadata.name, metadata.namespace],
  'a field that is read twice': ({ spec }) => [spec.count, spec.text, spec.count],
  'a field and its parent': ({ spec }) => [x.get(spec.labels, 'team'), spec.labels],
  'an absent field': ({ spec }) => [spec.maybe],
  when: ({ spec }) => x.when(spec.flag, spec.text, spec.digits),
  'when with no otherwise': ({ spec }) => x.when(spec.flag, spec.text),
  match: ({ spec }) => x.match(spec.size, { small: spec.text, large: undefined }),
  map: ({ spec }) => x.map(spec.users, (user) => user.name),
  'map of a call': ({ spec }) => x.map(x.split(x.str`${spec.text}!`, ','), (one) => one),
  'map of a list': ({ spec }) => x.map([spec.text], (one) => one),
  'map of a when': ({ spec }) => x.map(x.when(spec.flag, spec.texts), (one) => one),
  'map of a match': ({ spec }) => x.map(x.match(spec.size, { small: ['a'], large: [] }), (one) => one),
  'map of a filter': ({ spec }) =>
    x.map(
      x.filter(spec.texts, (one) => x.ne(one, 'a')),
      (one) => one,
    ),
  'map of fixed values': () => x.map(x.split('a,b', ','), (one) => one),
  'map in a map': ({ spec }) => x.map(spec.users, (user) => x.map(x.split(user.name, ' '), (word) => word)),
  find: ({ spec }) => x.find(spec.users, (user) => x.eq(user.role, 'admin')).name,
  some: ({ spec }) => x.some(spec.texts, (one) => x.eq(one, spec.text)),
  every: ({ spec }) => x.every(spec.texts, (one) => x.ne(one, '')),
  includes: ({ spec }) => x.includes(spec.texts, 'a'),
  toMap: ({ spec }) => x.toMap(spec.texts, (one) => [one, 1]),
  str: ({ spec }) => x.str`${spec.text}-${spec.count}`,
  join: ({ spec }) => x.join(spec.texts, '+'),
  case: ({ spec }) => [x.lower(spec.text), x.upper(spec.text)],
  replace: ({ spec }) => x.replace(spec.text, ',', ';'),
  trim: ({ spec }) => [x.trim(spec.text), x.trimPrefix(spec.text, 'a'), x.trimSuffix(spec.text, 'b')],
  truncate: ({ spec }) => x.truncate(spec.text, 2),
  encodings: ({ spec }) => [x.sha256(spec.text), x.fromBase64(x.base64(spec.text)), x.json(spec.labels)],
  'tests of text': ({ spec }) => [x.startsWith(spec.text, 'a'), x.endsWith(spec.text, 'a'), x.contains(spec.text, 'a')],
  dnsLabel: ({ spec }) => x.dnsLabel(spec.text, 20),
  toInt: ({ spec }) => x.toInt(spec.digits),
  arithmetic: ({ spec }) =>
    [x.add, x.subtract, x.multiply, x.divide, x.modulo, x.min, x.max].map((fn) => fn(spec.count, 2)),
  comparisons: ({ spec }) => [x.eq, x.ne, x.lt, x.lte, x.gt, x.gte].map((fn: any) => fn(spec.count, 2)),
  logic: ({ spec }) => x.or(x.and(spec.flag, x.not(spec.flag)), x.isPresent(spec.maybe)),
  orElse: ({ spec }) => x.orElse(spec.maybe, spec.text),
  ifPresent: ({ spec }) => x.ifPresent(spec.maybe, (text) => x.upper(text), 'none'),
  'a required entry': ({ spec }) => x.upper(spec.labels.team),
  merge: ({ spec }) => x.merge(spec.labels, { tier: spec.size }),
  lists: ({ spec }) => [x.concat(spec.texts, ['c']), x.flatten([spec.texts]), x.sort(spec.texts), x.first(spec.texts)],
  maps: ({ spec }) => [x.keys(spec.labels), x.entries(spec.labels), x.get(spec.labels, spec.text)],
  length: ({ spec }) => x.length(spec.texts),
  "another resource's name": ({ bucket }) => [bucket.name, bucket.name],
  'an observed field': ({ bucket }) => bucket.observed.spec.forProvider.region,
  'a looked-up field': ({ settings }) => settings.observed.data['app.conf'],
  'an absent looked-up field': ({ settings }) => x.orElse(settings.observed.data.none, 'none'),
  'an input in a branch that is not taken': ({ spec, settings }) =>
    x.when(x.not(spec.flag), settings.observed.data.none),
  'an input in a fallback that is not taken': ({ spec, settings }) =>
    x.orElse(x.first(spec.texts), settings.observed.data['app.conf']),
  'an input in an arm that is not taken': ({ spec, settings }) =>
    x.match(spec.size, { small: 'a', large: settings.observed.data['app.conf'] }),
  'an input after a false test': ({ spec, settings }) =>
    x.and(x.not(spec.flag), x.eq(settings.observed.data['app.conf'], 'a')),
  'an input under a test of an item': ({ spec, settings }) =>
    x.map(spec.texts, (one) => x.when(x.eq(one, 'z'), settings.observed.data['app.conf'])),
  'a search': ({ c }) =>
    c.lookUpAll('found', x.k8s.ConfigMap, { labels: { a: 'b' }, select: (one) => one.metadata.name }),
  'a collected list': ({ c, spec }) =>
    c.forEach(spec.texts, { key: (one) => one }, (_, one) => one).collect('all', (one) => x.upper(one)),
};

const job = (value) => ({
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'run', args: [x.json([value])] }] } } },
});

/** The pinned digests are of Jobs with no image, which Kubernetes refuses. With this definition the simulator takes any. */
export const ANY_JOB = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'jobs.batch' },
  spec: {
    group: 'batch',
    scope: 'Namespaced',
    names: { kind: 'Job', plural: 'jobs' },
    versions: [{ name: 'v1', schema: { openAPIV3Schema: { 'x-kubernetes-preserve-unknown-fields': true } } }],
  },
};

async function settled(build, options = {}) {
  const { sim, xr } = running(fields, build, options);
  sim.apply(ANY_JOB);
  sim.apply(configMap('settings', { 'app.conf': 'debug' }, { labels: { a: 'b' } }));
  await sim.settle({ healthy: true });
  return xr;
}

/** The key of a Job that holds an expression. */
export async function jobKey(expression) {
  const xr = await settled((c, tools) => {
    const bucket = c.resource('bucket', Bucket, { spec: { forProvider: { region: 'eu' } } });
    const settings = c.lookUp('settings', x.k8s.ConfigMap, { name: 'settings' });
    c.resource('job', x.k8s.Job, job(expression({ ...tools, c, bucket, settings })));
  });
  return xr.keys.find((key) => key.startsWith('job/'));
}

/** Every way in which a resource gets its key, name, revision and remembered inputs. */
export async function storedByKey() {
  const xr = await settled((c, tools) => {
    const { spec, metadata, target } = tools;
    const { data } = c.lookUp('settings', x.k8s.ConfigMap, { name: 'settings' }).observed;
    const bucket = c.resource('bucket', Bucket, { spec: { forProvider: { region: spec.size } } });
    const password = x.generateSecret();
    const secret = c.resource('secret', x.k8s.Secret, { stringData: { password, user: spec.text } });
    c.resource('copy', x.k8s.Secret, { stringData: x.merge(spec.labels, { url: x.str`db://${password}` }) });
    c.resource(
      'user',
      Thing,
      { metadata: { name: spec.text }, spec: { conf: data['app.conf'], secret: secret.name } },
      { dependsOn: [bucket], orderDeletion: true, when: x.ne(x.optional(data.off), 'yes') },
    );
    c.forEach(spec.users, { key: (user) => user.name }, (each, user) => {
      each.resource('grant', Thing, { spec: { user, role: user.role } });
      each.forEachEntry(spec.labels, (inner, key, value) => inner.resource('tag', x.k8s.Job, job([key, value, user])));
    });
    const remote = (id, manifest, props = {}) => new x.RemoteObject(c, id, { target, manifest, ...props });
    remote('namespace', { kind: x.k8s.Namespace, metadata: { name: metadata.namespace } }, { createOnly: true });
    remote('service', { kind: x.k8s.Service, spec: { ports: [{ port: spec.count }] } }, { retain: spec.flag });
    remote('migrate', { kind: x.k8s.Job, ...job([spec.text, data['app.conf']]) }, { key: 'migrate' });
    remote('login', { kind: x.k8s.Secret, metadata: { name: 'login' }, stringData: { password } });
  });
  return Object.fromEntries(
    xr.keys.map((key) => {
      const { name, annotations } = (xr.resource(key).object ?? xr.resource(key)).manifest.metadata;
      const stored = [name, annotations['cdk8s-crossplane/revision'], annotations['cdk8s-crossplane/inputs']];
      return [key, stored.filter(Boolean).join(' ')];
    }),
  );
}
