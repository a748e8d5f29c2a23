import {
  composition,
  configMap,
  database,
  deployment,
  kclStep,
  manifest,
  object,
  platform,
  role,
  secret,
  store,
  version,
  xrd,
} from './platform';

const db = { db: database() };
const sized = (size) => xrd({ properties: { size } });
const cluster = (service) =>
  manifest(`${service}.aws.m.upbound.io/v1beta1`, 'Cluster', { spec: { forProvider: {} } }, { namespace: 'shop' });
const fn = (name) =>
  manifest('pkg.crossplane.io/v1', 'Function', { spec: { package: `example.org/org/${name}:v1.0.0` } }, { name });
const [templating, ready] = [fn('function-go-templating'), fn('function-auto-ready')];
const external = (name) => ({ db: database({}, {}, { annotations: { 'crossplane.io/external-name': name } }) });
const rights = (kinds) => role(kinds, ['*'], { labels: { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' } });
const set = { set: { ...deployment(), kind: 'StatefulSet' } };
const reads = deployment('web', { envFrom: [{ secretRef: { name: 'login' } }] });

/** Changes, each with the ids that 0.1.0 printed for it. */
export const RELEASED: [string, any[], any[], string[]][] = [
  ['a deleted resource', platform(db), platform({}), ['deleted:Store/shop/orders:db']],
  ['a new key', platform(db), platform({ other: database() }), ['replaced:Store/shop/orders:db']],
  [
    'a retained resource',
    platform({ db: database({}, { managementPolicies: ['Observe', 'Create', 'Update'] }) }),
    platform({}),
    ['released:Store/shop/orders:db'],
  ],
  [
    'a new name on a target',
    platform({ a: object(configMap('a')) }),
    platform({ a: object(configMap('b')) }),
    ['orphaned:Store/shop/orders:a'],
  ],
  ['a new external name', platform(external('a')), platform(external('b')), ['orphaned:Store/shop/orders:db']],
  [
    'an immutable field',
    platform(db),
    platform({ db: database({ engine: 'mysql' }) }),
    ['refused:Store/shop/orders:db'],
  ],
  ['a template that fails', platform(db), platform({ db: '{{ fail "no" }}' }), ['fails:Store/shop/orders']],
  ['a template that does not parse', platform(db), platform({ db: '{{ end }}' }), ['fails:Store/shop/orders']],
  [
    'a deleted XR',
    platform(db),
    [xrd(), composition(db)],
    ['deleted:Store/shop/orders', 'deleted:Store/shop/orders:db'],
  ],
  ['a deleted composition', platform(db), [xrd(), store()], ['fails:Store/shop/orders']],
  ['a sample', [xrd(), composition(db)], [xrd(), composition({})], ['deleted:Store/sample@store:db']],
  [
    'a step that is not run',
    [xrd(), composition({}, 'store', [kclStep('a')]), store()],
    [xrd(), composition({}, 'store', [kclStep('b')]), store()],
    ['not-checked:store'],
  ],
  [
    'a function in use',
    platform(db, templating, ready),
    platform(db, templating),
    ['deleted:Function/function-auto-ready'],
  ],
  [
    'a right',
    platform(set, rights(['statefulsets'])),
    platform(set, rights(['daemonsets'])),
    ['right-withdrawn:crossplane:statefulsets.apps'],
  ],
  ['a field of an XRD', [sized({ type: 'string' })], [xrd()], ['field-removed:stores.example.org:v1:spec.size']],
  [
    'an XR that is refused',
    [sized({ type: 'string' }), composition(db), store({ size: 'b' })],
    [sized({ type: 'string', enum: ['a'] }), composition(db), store({ size: 'b' })],
    ['enum-restricted:stores.example.org:v1:spec.size'],
  ],
  [
    'a version',
    [xrd({}, { versions: [version('v1'), version('v2', {}, {}, false)] })],
    [xrd()],
    ['version-removed:stores.example.org:v2'],
  ],
  ['a Secret that is written out', [xrd(), secret({ a: 'b' })], [xrd()], ['deleted:Secret/shop/login']],
  [
    'a Secret and what reads it',
    [xrd(), secret({ a: 'b' }), reads],
    [xrd()],
    ['deleted:Deployment/shop/web', 'deleted:Secret/shop/login'],
  ],
  ['one kind in two groups', [xrd(), cluster('eks'), cluster('rds')], [xrd()], ['deleted:Cluster/shop/it']],
];
