import { Chart, Testing, Yaml } from 'cdk8s';
import { Composition, DataServiceXrd, k8s, ProviderConfigTarget, str, WorkloadXrd } from 'cdk8s-crossplane';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';

expect.extend(matchers);

const group = 'example.org';
const healthy = { healthy: true };
const edge = (chart, name = 'edge', props = {}) =>
  new ProviderConfigTarget(chart, name, { kubeconfig: { secretName: name }, ...props });

function build(more = (_chart): any => ({})) {
  const chart = new Chart(Testing.app(), 'platform');
  const extra = more(chart);
  const targets = extra.targets ?? [edge(chart)];
  const data = new DataServiceXrd(chart, 'data', { group, targets });
  const workload = new WorkloadXrd(chart, 'workload', { group, targets, dataService: data, ...extra });
  return { data, workload, manifests: chart.toJson() };
}

const standard = build();

function platform(more?) {
  const { data, workload, manifests } = more ? build(more) : standard;
  const sim = new Simulator(manifests);
  const apply = (xrd, name, place, spec, namespace = 'shop') =>
    sim.applyXr(xrd, {
      metadata: { name, namespace },
      spec: { ...spec, crossplane: { compositionRef: { name: `${xrd.kind.toLowerCase()}-${place}` } } },
    });
  return {
    sim,
    app: (place, spec = {}, name = 'api') => apply(workload, name, place, { image: 'api:1', ...spec }),
    database: (place, name = 'db', namespace?) =>
      apply(data, name, place, { database: name.replace('-', '_') }, namespace),
  };
}

describe.each([
  ['local', '', (sim) => sim],
  ['remote', 'remote-', (sim) => sim.target('edge')],
])('a %s Workload', (place, prefix, clusterOf) => {
  const deployment = (sim) => clusterOf(sim).get(k8s.Deployment, 'api', 'shop').manifest.spec;
  const container = (sim) => deployment(sim).template.spec.containers[0];

  test.each([{}, { dataServiceRef: '' }])('works with the reference %j', async (spec) => {
    const { sim, app } = platform();
    const xr = app(place, spec);
    await sim.settle(healthy);
    expect(xr).toBeReady();
    expect(xr.status).toMatchObject({ connected: false, target: place === 'local' ? 'local' : 'edge' });
    expect(deployment(sim).replicas).toBe(1);
    expect(container(sim).env).toBeUndefined();
  });

  test('gets the five variables, and the password only by reference', async () => {
    const { sim, app, database } = platform();
    const xr = app(place, { dataServiceRef: 'db', env: { MODE: 'on' }, healthPath: '/healthz', port: 3000, cpu: 1 });
    database(place);
    await sim.settle(healthy);
    expect(xr).toBeReady();
    expect(xr.status.connected).toBe(true);
    expect(container(sim).env).toEqual([
      { name: 'DB_HOST', value: 'db.shop.svc' },
      { name: 'DB_PORT', value: '5432' },
      { name: 'DB_NAME', value: 'db' },
      { name: 'DB_USER', value: 'db' },
      { name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db-credentials', key: 'password' } } },
    ]);
    expect(xr.snapshot()).toMatchSnapshot();
  });

  test('binds to several data services, under names of its own', async () => {
    const { sim, app, database } = platform();
    const bindings = [
      { prefix: 'ORDERS', name: 'orders', variables: { password: 'PGPASSWORD' } },
      { prefix: 'AUDIT', name: 'audit' },
    ];
    const xr = app(place, { bindings });
    database(place, 'orders');
    await sim.settle(healthy);
    expect(xr).toBeWaitingFor('DataService audit is not ready: it was not found');
    expect(xr.status.connected).toBe(false);
    database(place, 'audit');
    await sim.settle(healthy);
    expect(
      container(sim)
        .env.map(({ name }) => name)
        .join(' '),
    ).toBe(
      'AUDIT_HOST AUDIT_PORT AUDIT_NAME AUDIT_USER AUDIT_PASSWORD ORDERS_HOST ORDERS_PORT ORDERS_NAME ORDERS_USER PGPASSWORD',
    );
    expect([xr.ready, xr.status.connected]).toEqual([true, true]);
  });

  test('is never wired across namespaces or clusters, and says why', async () => {
    const { sim, app, database } = platform();
    database(place, 'db', 'other');
    database(place === 'local' ? 'remote' : 'local', 'far');
    const [missing, far] = [app(place, { dataServiceRef: 'db' }), app(place, { dataServiceRef: 'far' }, 'second')];
    await sim.settle(healthy);
    expect(missing).toBeWaitingFor('DataService db is not ready: it was not found');
    expect(far).toBeWaitingFor(
      /DataService far is not ready: it is on the cluster (edge|local), and this workload is on (local|edge)/,
    );
    expect([...missing.keys, ...far.keys]).not.toContain(`${prefix}deployment`);
  });

  test('keeps its wiring when its data service fails or goes, and drops it when told to', async () => {
    const { sim, app, database } = platform();
    const [xr, db] = [app(place, { dataServiceRef: 'db' }), database(place)];
    await sim.settle(healthy);
    const wired = deployment(sim);

    db.resource(`${prefix}prober`).become('failed');
    await sim.settle();
    expect(xr).toBeWaitingFor(/DataService db is not ready: .*cannot log in/);
    db.delete();
    await sim.settle();
    expect(xr).toBeWaitingFor('DataService db is not ready: it was not found');
    expect([deployment(sim), xr.status.connected]).toEqual([wired, false]);

    xr.patch({ spec: { dataServiceRef: null } });
    await sim.settle(healthy);
    expect([container(sim).env, xr.ready]).toEqual([undefined, true]);
  });

  test('rolls its pods after its config has changed, and is not ready in between', async () => {
    const { sim, app } = platform();
    const xr = app(place, { env: { MODE: 'a' } });
    await sim.settle(healthy);
    const before = deployment(sim).template;
    xr.patch({ spec: { env: { MODE: 'b' } } });
    await sim.step();
    expect(clusterOf(sim).get(k8s.ConfigMap, 'api-config', 'shop').field('data')).toEqual({ MODE: 'b' });
    expect(deployment(sim).template).toEqual(before);
    for (let pass = 0; pass < 4; pass++) {
      expect(xr).not.toBeReady();
      await sim.step();
    }
    expect(deployment(sim).template).not.toEqual(before);
  });

  test('has fixed replicas, zero included, or an autoscaler', async () => {
    const { sim, app } = platform();
    const xr = app(place, { replicas: 0 });
    await sim.settle(healthy);
    expect([deployment(sim).replicas, xr.ready]).toEqual([0, true]);
    expect(xr).not.toCompose(`${prefix}autoscaler`);

    expect(() => xr.patch({ spec: { autoscaling: { maxReplicas: 5 } } })).toThrow(
      'set replicas or autoscaling, not both',
    );
    xr.patch({ spec: { replicas: null, autoscaling: { maxReplicas: 5 } } });
    await sim.settle(healthy);
    expect(xr).toCompose(`${prefix}autoscaler`, {
      spec: { minReplicas: 1, maxReplicas: 5, scaleTargetRef: { name: 'api' } },
    });
    expect(xr.snapshot()).not.toContain('replicas:');
  });

  test('can be extended without a fork', async () => {
    const { sim, app } = platform(() => ({
      fields: { team: z.string().max(20), args: z.array(z.string()).optional() },
      statusFields: { url: z.string() },
      extend({ xr, deployment, service, destination, composition }) {
        const account = destination.resource('account', k8s.ServiceAccount, { metadata: { name: xr.metadata.name } });
        deployment.addDependency(account);
        deployment.patch({
          metadata: { labels: { team: xr.spec.team } },
          spec: {
            template: {
              spec: {
                serviceAccountName: account.name,
                containers: [{ name: 'app', args: xr.spec.args, env: [{ name: 'TEAM', value: xr.spec.team }] }],
              },
            },
          },
        });
        composition.status({ url: str`http://${service.name}:${xr.spec.port}` });
      },
    }));
    const xr = app(place, { team: 'red', args: ['--fast'] });
    await sim.settle(healthy);
    expect(container(sim)).toMatchObject({ image: 'api:1', args: ['--fast'], env: [{ name: 'TEAM', value: 'red' }] });
    expect(deployment(sim).template.spec.serviceAccountName).toBe('api');
    expect([xr.status.url, xr.ready]).toEqual(['http://api:8080', true]);
  });

  test('and a DataService of the same name do not fight: the second is not ready', async () => {
    const { sim, app, database } = platform();
    const db = database(place, 'api');
    await sim.settle(healthy);
    const xr = app(place);
    await sim.settle(healthy);
    expect([db.ready, xr.ready]).toEqual([true, false]);
    expect(clusterOf(sim).get(k8s.Service, 'api', 'shop').field('spec.ports[0].port')).toBe(5432);
  });
});

test('on a target it is composed in two rounds, and the Deployment waits for its namespace and its config', async () => {
  const { sim, app } = platform();
  const xr = app('remote');
  await sim.step({ providers: false });
  expect(xr.keys.toSorted()).toEqual(['remote-config', 'remote-namespace', 'remote-service']);
  expect(xr).toBeWaitingFor(/^remote-deployment waits for remote-config.*, remote-namespace to be ready$/);
  await sim.settle(healthy);
  expect(xr).toBeReady();
});

test('switching between local and remote leaves nothing behind but the namespace', async () => {
  const { sim, app } = platform();
  const xr = app('remote', { autoscaling: { maxReplicas: 2 } });
  const kindsIn = (cluster) =>
    cluster
      .list()
      .filter(({ name }) => name === 'api' || name.startsWith('api-'))
      .map(({ kind }) => kind);
  await sim.settle(healthy);
  xr.patch({ spec: { crossplane: { compositionRef: { name: 'workload-local' } } } });
  expect((await sim.settle(healthy)).orphaned.filter(({ kind }) => kind !== 'Namespace')).toEqual([]);
  expect(sim.target('edge').list().map(String)).toEqual(['Namespace shop on target edge']);
  expect(kindsIn(sim).sort()).toEqual(['ConfigMap', 'Deployment', 'HorizontalPodAutoscaler', 'Service', 'Workload']);

  xr.patch({ spec: { crossplane: { compositionRef: { name: 'workload-remote' } } } });
  await sim.settle(healthy);
  expect(kindsIn(sim).sort()).toEqual(['Object', 'Workload']);
  expect(xr).toBeReady();
});

test('with several targets an XR must name one, for good, and a limited account is sent no Namespace', async () => {
  const { sim, app } = platform((chart) => ({
    targets: [edge(chart), edge(chart, 'far', { watch: false, account: { namespaces: ['shop'] } })],
  }));
  expect(() => app('remote')).toThrow('spec.target: Required value');
  sim.target('far').apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
  const xr = app('remote', { target: 'far' });
  await sim.settle(healthy);
  expect([xr.keys, xr.ready]).toEqual([['remote-config', 'remote-deployment', 'remote-service'], true]);
  expect(() => xr.patch({ spec: { target: 'edge' } })).toThrow('spec.target');
});

test("a team's own composition can be the default", () => {
  const chart = Testing.chart();
  const xrd = new WorkloadXrd(chart, 'workload', { group });
  const own = new Composition(chart, 'serverless', { xrd, default: true });
  own.resource('config', k8s.ConfigMap, {});
  own.status({ connected: false, target: 'local' });
  const { spec } = Testing.synth(chart).find(({ kind }) => kind === 'CompositeResourceDefinition');
  expect(spec.defaultCompositionRef).toEqual({ name: 'serverless' });
});

test('alone, it needs no provider and has no fields for what is not there', () => {
  const chart = Testing.chart();
  new WorkloadXrd(chart, 'workload', { group });
  const manifests = Testing.synth(chart);
  const xrd = manifests.find(({ kind }) => kind === 'CompositeResourceDefinition');
  expect(manifests.map(({ kind }) => kind).sort()).toEqual([
    'ClusterRole',
    'CompositeResourceDefinition',
    'Composition',
    'Function',
  ]);
  expect(Object.keys(xrd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties)).not.toEqual(
    expect.arrayContaining(['target']),
  );
  expect(Yaml.stringify(xrd)).toMatchSnapshot();
});

test.each([
  [{ local: false }, 'it could run nowhere'],
  [{ fields: { image: z.string() } }, 'test/workload: the API already has a field "image"'],
])('the props %j are refused', (props, message) => {
  expect(() => new WorkloadXrd(Testing.chart(), 'workload', { group, ...props })).toThrow(message);
});
