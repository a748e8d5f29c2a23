import { Simulator } from '../../lib/testing';
import { generatedName } from '../../lib/simulator/identity';
import {
  App,
  Bucket,
  composition,
  ConfigMap,
  Deployment,
  doc,
  running,
  Secret,
  simulate,
  statusDoc,
  xrd,
} from './platform';

const keysOf = (changes: readonly { key?: string }[]) => changes.map(({ key }) => key);

describe('naming and placing', () => {
  test("matches Crossplane's own vector, and cuts a long prefix", () => {
    expect(generatedName('cool-resource-', '75e4a668-035f-4ce8-8c45-f4d3ac850155', 'database')).toBe(
      'cool-resource-38ce86992a27',
    );
    expect(generatedName('a'.repeat(60), 'uid', 'key')).toMatch(/^a{50}-[0-9a-f]{12}$/);
  });

  test('a resource is named, labelled, owned and referenced', async () => {
    const { sim, app } = simulate(doc('settings', ConfigMap));
    await sim.step();
    const { name, manifest } = app.resource('settings');
    expect(name).toMatch(/^orders-[0-9a-f]{12}$/);
    expect(manifest.metadata).toMatchObject({
      namespace: 'shop',
      labels: { 'crossplane.io/composite': 'orders' },
      ownerReferences: [{ kind: 'App', uid: app.manifest.metadata.uid, controller: true }],
    });
    expect(app.field('spec.crossplane.resourceRefs')).toEqual([{ ...ConfigMap, name }]);
  });

  test('an observed resource keeps its name', async () => {
    const { sim, app } = simulate(doc('a', ConfigMap, '', 'name: "{{ $spec.name }}"'), { spec: { name: 'first' } });
    await sim.settle();
    app.patch({ spec: { name: 'second' } });
    expect(await sim.settle()).toChangeNothing();
    expect(app.resource('a').name).toBe('first');
  });

  test("the XR's namespace is forced, with a warning", async () => {
    const { sim, app } = simulate(doc('a', ConfigMap, '', 'namespace: elsewhere'));
    const { warnings } = await sim.settle();
    expect(app.resource('a').namespace).toBe('shop');
    expect(warnings).toEqual([expect.objectContaining({ reason: 'NamespaceOverridden', resource: 'App shop/orders' })]);
  });

  test.each([
    ['a cluster-scoped kind', doc('b', { apiVersion: 'v1', kind: 'Namespace' }), 'cannot apply cluster scoped'],
    ['a bad name', doc('b', ConfigMap, '', 'name: Upper_Case'), 'has an invalid name "Upper_Case"'],
  ])('%s fails the whole pass', async (_, bad, message) => {
    const { sim, app } = simulate(doc('a', ConfigMap) + bad);
    expect(await sim.settle()).toChangeNothing();
    expect(app).toFailWith(message);
  });

  test('a cluster-scoped XR composes into any namespace, and must name one', async () => {
    const template = doc('a', ConfigMap, '', 'namespace: "{{ $spec.in }}"');
    const sim = new Simulator([xrd({ scope: 'Cluster' }), composition(template)]);
    const placed = sim.applyXr(App, { metadata: { name: 'placed' }, spec: { in: 'red' } });
    const lost = sim.applyXr(App, { metadata: { name: 'lost' }, spec: { in: '' } });
    await sim.settle();
    expect(placed.resource('a').namespace).toBe('red');
    expect(lost).toFailWith('an empty namespace may not be set');
  });

  test('a label that is not a string takes the other labels with it, and the simulator says so', async () => {
    const { sim, app } = simulate(doc('a', ConfigMap, '', 'labels: { team: shop, version: 2 }'));
    const { warnings } = await sim.settle();
    expect(app.resource('a').manifest.metadata.labels).toEqual({ 'crossplane.io/composite': 'orders' });
    expect(warnings[0].message).toContain('metadata.labels[version] is not a string');
  });
});

describe('applying', () => {
  test('an edit shows as changed fields, and a field no longer written goes', async () => {
    const { sim, app } = simulate(doc('a', ConfigMap, 'data: {{ toJson $spec.data }}'), {
      spec: { data: { x: '1', constructor: '2' } },
    });
    await sim.settle();
    app.patch({ spec: { data: { x: '3', constructor: null } } });
    const { changed } = await sim.settle();
    expect(changed.map(({ key, xr, fields }) => ({ key, xr, fields }))).toEqual([
      {
        key: 'a',
        xr: 'App shop/orders',
        fields: [
          { path: 'data.constructor', before: '2', after: undefined },
          { path: 'data.x', before: '1', after: '3' },
        ],
      },
    ]);
  });

  test("drift is undone, and another writer's own field stays", async () => {
    const { sim, app } = simulate(doc('a', ConfigMap, 'data: { mine: "1" }'));
    await sim.settle();
    app.resource('a').patch({ data: { mine: 'drifted', theirs: '2' } });
    await sim.step();
    expect(app.resource('a').field('data')).toEqual({ mine: '1', theirs: '2' });
  });

  test('the generation counts changes of spec, and the uid lasts until deletion', async () => {
    const { sim, app } = simulate(doc('a', Bucket, 'spec: { forProvider: { region: {{ $spec.region }} } }'), {
      spec: { region: 'eu' },
    });
    await sim.settle({ healthy: true });
    const bucket = app.resource('a');
    const { uid } = bucket.manifest.metadata;
    app.patch({ spec: { region: 'us' } });
    await sim.settle();
    expect(bucket.manifest.metadata).toMatchObject({ uid, generation: 2 });
    expect(bucket.condition('Synced')?.observedGeneration).toBe(1);
    bucket.delete();
    await sim.settle();
    expect(bucket.manifest.metadata.uid).not.toBe(uid);
  });

  test('the second XR to claim a name is refused, and the first keeps the resource', async () => {
    const { sim, app } = simulate(doc('a', ConfigMap, 'data: { by: {{ $xr.metadata.name }} }', 'name: shared'));
    const rival = sim.applyXr(App, { metadata: { name: 'rival', namespace: 'shop' }, spec: {} });
    await sim.settle();
    expect(app).toBeReady();
    expect(rival).toFailWith('Only one reference can have Controller set to true');
    expect(rival.condition('Synced')?.message).toBe('Unsynced resources: a');
    rival.delete();
    await sim.settle();
    expect(app.resource('a').field('data.by')).toBe('orders');
  });

  test('an immutable field is refused, and the rest is still applied', async () => {
    const template =
      doc('a', Deployment, running('web', '', '{{ $spec.v }}')) + doc('b', ConfigMap, 'data: { v: {{ $spec.v }} }');
    const { sim, app } = simulate(template, { spec: { v: 'one' } });
    await sim.settle();
    app.patch({ spec: { v: 'two' } });
    expect(keysOf((await sim.settle()).changed)).toEqual(['b']);
    expect(app).toFailWith('spec.selector: Invalid value: field is immutable');
  });

  test('a Secret stores stringData as data', async () => {
    const { sim, app } = simulate(doc('a', Secret, 'stringData: { user: admin }'));
    await sim.settle();
    expect(app).toCompose('a', { data: { user: 'YWRtaW4=' }, stringData: undefined, type: 'Opaque' });
  });
});

describe('garbage collection', () => {
  test('another kind under the same key leaves the old resource behind', async () => {
    const { sim, app } = simulate(doc('store', ConfigMap));
    await sim.settle();
    const old = app.resource('store');
    sim.apply(composition(doc('store', Secret)));
    const { created, deleted, orphaned } = await sim.settle();
    expect([created, deleted, orphaned].map((list) => list.map(({ kind }) => kind))).toEqual([
      ['Secret'],
      [],
      ['ConfigMap'],
    ]);
    expect(old.exists).toBe(true);
  });

  test('deleting an XR deletes what it owns, but for what a provider may not delete', async () => {
    const kept = 'spec: { forProvider: {}, managementPolicies: [Observe, Create, Update, LateInitialize] }';
    const { sim, app } = simulate(doc('a', ConfigMap) + doc('b', Bucket, kept));
    await sim.settle();
    app.delete();
    const { deleted, orphaned } = await sim.settle();
    expect(deleted.map(({ kind }) => kind)).toEqual(['App', 'ConfigMap', 'Bucket']);
    expect(keysOf(orphaned)).toEqual(['b']);
  });
});

describe('conditions and status', () => {
  test.each([
    [0, undefined],
    [2, 'Unready resources: r0, r1'],
    [3, 'Unready resources: r0, r1, and r2'],
    [5, 'Unready resources: r0, r1, r2, and 2 more'],
  ])('with %i unready resources', async (count, message) => {
    const { sim, app } = simulate(`{{ range until ${count} }}${doc('r{{ . }}', Bucket)}{{ end }}`);
    await sim.settle();
    expect([app.ready, app.condition('Ready')?.message]).toEqual([count === 0, message]);
    expect(app.waitingFor).toHaveLength(count);
  });

  test('a fatal result changes nothing, and leaves a stale Ready', async () => {
    const working = `
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ClaimConditions
conditions: [{ type: Working, status: "True", reason: Available }]`;
    const { sim, app } = simulate(`{{ if $spec.bad }}{{ fail "no good" }}{{ end }}${doc('a', ConfigMap)}${working}`);
    await sim.settle();
    app.patch({ spec: { bad: true } });
    expect(await sim.settle()).toChangeNothing();
    expect(app).not.toBeReady();
    expect(app.condition('Ready')?.status).toBe('True');
    expect(app.condition('Working')).toMatchObject({ status: 'Unknown', reason: 'FatalError' });
    expect(app.condition('Synced')?.message).toMatch(
      /^cannot compose resources: pipeline step "render" returned a fatal result: .*no good$/,
    );
  });

  test('a status field goes when it is no longer returned', async () => {
    const { sim, app } = simulate(`{{ with $spec.url }}${statusDoc('{ url: {{ . }} }')}{{ end }}`, {
      spec: { url: 'here' },
      status: { url: { type: 'string' } },
    });
    await sim.settle();
    expect(app.status.url).toBe('here');
    app.patch({ spec: { url: null } });
    await sim.settle();
    expect(app.status).not.toHaveProperty('url');
  });

  test('an undeclared status field composes the resources and leaves no conditions at all', async () => {
    const { sim, app } = simulate(doc('a', ConfigMap) + statusDoc('{ typo: 1 }'));
    const { created, warnings } = await sim.settle();
    expect(keysOf(created)).toEqual(['a']);
    expect(app.status).toEqual({});
    expect(app).toFailWith('.status.typo: field not declared in schema');
    expect(warnings).toHaveLength(1);
  });

  test("a rule of the XRD's status can refuse a condition", async () => {
    const definition: any = xrd();
    const rule = "!has(self.conditions) || !self.conditions.exists(c, c.type == 'Ready' && c.status == 'True')";
    const { status } = definition.spec.versions[0].schema.openAPIV3Schema.properties;
    status['x-kubernetes-validations'] = [{ rule, message: 'never ready' }];
    const { sim, app } = simulate('', { also: [definition] });
    await sim.settle();
    expect(app).toFailWith(/^cannot update composite resource status: .*never ready/);
    expect(app).not.toBeReady();
  });

  test('a paused XR is left alone', async () => {
    const { sim, app } = simulate(doc('a', ConfigMap));
    app.patch({ metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
    expect(await sim.settle()).toChangeNothing();
    expect(app.condition('Synced')?.reason).toBe('ReconcilePaused');
  });
});

describe('nested XRs', () => {
  const Database = { apiVersion: 'example.org/v1', kind: 'Database' };
  const also = [xrd({ kind: 'Database' }), composition(doc('bucket', Bucket, 'spec: { forProvider: {} }'), Database)];

  test("are reconciled in turn, and pass on the root's name", async () => {
    const { sim, app } = simulate(doc('db', Database, 'spec: {}') + doc('settings', ConfigMap), { also });
    await sim.settle();
    expect(app.trace()).toMatchSnapshot();
    expect(app.nested('db').resource('bucket').name).toMatch(/^orders-[0-9a-f]{12}$/);
    await sim.settle({ healthy: true });
    expect(app).toBeReady();
    expect(sim.xrs.map(({ name }) => name)).toEqual(['orders']);
  });

  test('can be stood in for by the test', async () => {
    const { sim, app } = simulate(doc('db', Database, 'spec: {}'), { also });
    await sim.step();
    app.nested('db').setStatus({ conditions: [{ type: 'Ready', status: 'True' }] });
    await sim.settle();
    expect(app).toBeReady();
    app.nested('db').become('healthy');
    await sim.settle();
    expect(app).toBeWaitingFor('db');
  });

  test('a composition that composes its own kind is stopped', async () => {
    const { sim } = simulate(doc('again', App, 'spec: {}'));
    await expect(sim.settle()).rejects.toThrow('is nested in 3 XRs of its own kind and spec');
  });

  test('so is one whose XRs all differ', async () => {
    const { sim } = simulate(doc('again', App, 'spec: { parent: {{ $xr.metadata.name }} }'));
    await expect(sim.settle()).rejects.toThrow('nested more than 12 XRs deep');
  });
});
