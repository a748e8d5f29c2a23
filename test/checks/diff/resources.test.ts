import { App, Chart } from 'cdk8s';
import { Composition, k8s, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';
import { diff } from '../../../lib/checks/diff';
import {
  composition,
  configMap,
  database,
  deployment,
  document,
  kclStep,
  lines,
  object,
  platform,
  store,
  xrd,
} from './platform';

const RETAIN = { managementPolicies: ['Observe', 'Create', 'Update'] };
const between = (before, after, options?) => diff(platform(before), platform(after), options);

test('the same platform on both sides has no changes', async () => {
  expect(await between({ db: database() }, { db: database() })).toEqual({
    ...{ ok: true, changes: [], notChecked: [], unusedAcknowledgements: [] },
    compared: { xrs: 1, samples: 0 },
  });
});

test('lists what is created, and the fields that change', async () => {
  const result = await between({ web: deployment() }, { web: deployment('web', { image: 'web:2' }), db: database() });
  expect(lines(result)).toEqual(['safe changed:Store/shop/orders:web', 'safe created:Store/shop/orders:db']);
  expect(result.changes[0].fields).toEqual([
    { path: 'spec.template.spec.containers[0].image', before: 'web:1', after: 'web:2' },
  ]);
  expect(result.ok).toBe(true);
});

describe('a resource that is no longer composed', () => {
  test.each([
    ['managed', database(), 'destructive deleted', /deleted too, with its data/],
    ['managed and retained', database({}, RETAIN), 'breaking released', /stays, with its data/],
    ['remote', object(configMap('a')), 'destructive deleted', /no data of its own/],
    ['remote and retained', object(configMap('a'), RETAIN), 'breaking released', /stays, with its data/],
    ['only observed', database({}, { managementPolicies: ['Observe'] }), 'safe released', /only observed/],
  ])('%s', async (_, resource, verdict, message) => {
    const result = await between({ it: resource }, {});
    expect(lines(result)).toEqual([`${verdict}:Store/shop/orders:it`]);
    expect(result.changes[0].message).toMatch(message);
  });

  test('is deleted under the policy that it has, not the one that arrives with the change', async () => {
    expect(lines(await between({ old: database() }, { new: database({}, RETAIN) }))).toEqual([
      'destructive replaced:Store/shop/orders:old',
    ]);
  });
});

describe('a rename', () => {
  test('of a key deletes the resource, on a target too', async () => {
    const result = await between({ a: object(configMap('same')) }, { b: object(configMap('same')) });
    expect(lines(result)).toEqual(['destructive replaced:Store/shop/orders:a']);
    expect(result.changes[0].message).toContain('from a to b');
  });

  test('of a composed resource is for new XRs only, since the existing name wins', async () => {
    const result = await between({ config: configMap('one') }, { config: configMap('two') });
    expect(lines(result)).toEqual(['new-objects-only renamed:Store/shop/orders:config']);
  });

  test('inside an Object orphans the old resource', async () => {
    const result = await between({ config: object(configMap('one')) }, { config: object(configMap('two')) });
    expect(lines(result)).toEqual([
      'breaking orphaned:Store/shop/orders:config',
      'safe created:Store/shop/orders:config',
    ]);
    expect(result.changes[0].subject).toBe('ConfigMap shop/one on target edge');
  });

  test('inside an Object that no XR composes does so too', async () => {
    const result = await diff([object(configMap('one'))], [object(configMap('two'))]);
    expect(lines(result)).toContain('breaking orphaned:Object/shop/carrier');
  });

  test('of an external name orphans the external resource', async () => {
    const named = (name) => ({ db: database({}, {}, { annotations: { 'crossplane.io/external-name': name } }) });
    expect(lines(await between(named('one'), named('two')))).toEqual(['breaking orphaned:Store/shop/orders:db']);
  });

  test('of the kind under a key orphans the old resource', async () => {
    expect(lines(await between({ it: database() }, { it: configMap('a') }))).toContain(
      'breaking orphaned:Store/shop/orders:it',
    );
  });
});

describe('an immutable field', () => {
  const claim = (storage) => ({
    ...{ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' } },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
  });

  test.each([
    ['of a built-in kind', deployment('a'), deployment('b'), 'spec.selector.matchLabels.app'],
    ['on a target', object(deployment('a')), object(deployment('b')), 'spec.selector.matchLabels.app'],
    ['of a cloud resource', database(), database({ engine: 'mysql' }), 'spec.forProvider.engine'],
    ['that may only grow', claim('1Gi'), claim('900Mi'), 'spec.resources.requests.storage'],
  ])('%s is refused', async (_, before, after, path) => {
    const { changes } = await between({ it: before }, { it: after });
    const breaking = changes.filter(({ impact }) => impact === 'breaking');
    expect(breaking).toMatchObject([{ id: 'refused:Store/shop/orders:it', fields: [{ path }] }]);
  });

  test('does not stop a claim from growing', async () => {
    expect((await between({ it: claim('900Mi') }, { it: claim('1Gi') })).ok).toBe(true);
  });
});

describe('a composition', () => {
  test('that now fails is breaking, and deletes nothing', async () => {
    const result = await between({ db: database() }, { db: '{{ fail "no region" }}' });
    expect(lines(result)).toEqual(['breaking fails:Store/shop/orders']);
    expect(result.changes[0].message).toContain('no region');
  });

  test('that is removed from under an XR is breaking', async () => {
    expect(lines(await diff(platform({}), [xrd(), store()]))).toContain('breaking fails:Store/shop/orders');
  });

  test('that would make a new XR wait does not delete what exists', async () => {
    const gated = `{{ if .observed.resources }}\n${document('db', database())}{{ end }}`;
    expect(lines(await between({ db: database() }, { db: gated }))).toEqual([]);
  });

  test('with no XR is judged by samples', async () => {
    const api = xrd({ properties: { cache: { type: 'boolean' } } });
    const optional = `{{ if $xr.spec.cache }}\n${document('cache', database())}{{ end }}`;
    const result = await diff([api, composition({ optional })], [api, composition({})]);
    expect(lines(result)).toEqual(['destructive deleted:Store/sample@store:cache']);
    expect(result.compared).toEqual({ xrs: 0, samples: 2 });
  });

  test('sees a change in what it looks up', async () => {
    const reads = {
      ask: `---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements: { settings: { apiVersion: v1, kind: ConfigMap, matchName: settings, namespace: shop } }
{{ range (getExtraResources . "settings") }}
${document('db', database({ engine: '{{ .resource.data.engine }}' }))}{{ end }}`,
    };
    const before = platform(reads, configMap('settings', { engine: 'postgres' }));
    const changed = await diff(before, platform(reads, configMap('settings', { engine: 'mysql' })));
    expect(lines(changed)).toContain('breaking refused:Store/shop/orders:db');
    expect(lines(await diff(before, platform(reads)))).toContain('destructive deleted:Store/shop/orders:db');
  });
});

test('an XR that only one side has is created or deleted, with what it composes', async () => {
  const shared = [xrd(), composition({ db: database() })];
  expect(lines(await diff([...shared, store({}, 'old')], [...shared, store({}, 'new')]))).toEqual([
    'destructive deleted:Store/shop/old',
    'destructive deleted:Store/shop/old:db',
    'safe created:Store/shop/new',
    'safe created:Store/shop/new:db',
  ]);
});

describe('a step that needs a running function', () => {
  const side = (source) => [xrd(), composition({}, 'store', [kclStep(source)]), store()];

  test('is not checked, and blocks where it has changed', async () => {
    const result = await diff(side('a'), side('b'));
    expect(result).toMatchObject({ ok: false, changes: [], notChecked: [{ id: 'not-checked:store', blocking: true }] });
    expect(result.notChecked[0].message).toContain('--function function-kcl=');
    expect((await diff(side('a'), side('b'), { acknowledge: ['not-checked:store'] })).ok).toBe(true);
  });

  test('is still listed where it has not', async () => {
    expect(await diff(side('a'), side('a'))).toMatchObject({ ok: true, notChecked: [{ blocking: false }] });
  });

  test('does not hide that its XR is deleted', async () => {
    expect(lines(await diff(side('a'), side('a').slice(0, 2)))).toEqual(['destructive deleted:Store/shop/orders']);
  });

  test('is compared once the function is given', async () => {
    const run = ({ input }) => ({
      desired: { resources: { [input.spec.source]: { resource: database(), ready: 'READY_TRUE' } } },
    });
    const result = await diff(side('a'), side('b'), { functions: { 'function-kcl': run as any } });
    expect(lines(result)).toEqual(['destructive replaced:Store/shop/orders:a']);
  });
});

test('an acknowledgement covers the id that it names, and no other', async () => {
  const run = (...acknowledge) => between({ db: database(), db2: configMap('a') }, {}, { acknowledge });
  expect(await run('deleted:Store/shop/orders:db', 'deleted:gone')).toMatchObject({
    ok: false,
    changes: [{ acknowledged: true }, { acknowledged: false }],
    unusedAcknowledgements: ['deleted:gone'],
  });
  expect((await run('deleted:Store/*:db*')).ok).toBe(true);
});

test('a compiled resource that comes to wait for something is kept', async () => {
  const side = (waits) => {
    const chart = new Chart(new App(), 'platform');
    const api = new Xrd(chart, 'api', { group: 'example.org', kind: 'Store', spec: z.object({}) });
    const store = new Composition(chart, 'store', { xrd: api });
    const settings = waits && store.lookUp('settings', k8s.ConfigMap, { name: 'settings' });
    store.resource('config', k8s.ConfigMap, { data: { region: settings ? settings.observed.data.region : 'eu' } });
    return chart.node.root;
  };
  const result = await diff(side(false), side(true));
  expect(lines(result)).toEqual(['breaking unready:Store/sample@store', 'safe changed:Store/sample@store:config']);
  expect(result.changes[0].message).toContain('settings.data.region');
});
