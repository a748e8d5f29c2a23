import { App, Chart, Testing } from 'cdk8s';
import { Backing, CloudNativePg, DataServiceXrd, k8s, str, WorkloadXrd } from 'cdk8s-crossplane';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { printYaml } from '../../../lib/manifests/print';
import { cellNamed, decoded, group, healthy, platformOf } from './cells';

expect.extend(matchers);

const newChart = () => new Chart(new App(), 'platform');
const xrdOf = (manifests) => manifests.find(({ kind }) => kind === 'CompositeResourceDefinition');
const metadata = { name: 'orders', namespace: 'shop' };

test.each(['in-cluster postgres', 'azure redis'])('the XRD of %s is locked', (title) => {
  expect(printYaml([xrdOf(platformOf(cellNamed(title)).manifests)])).toMatchSnapshot();
});

describe('in the cluster', () => {
  const postgres = platformOf(cellNamed('in-cluster postgres'));

  test.each([
    ['17', '/var/lib/postgresql/data'],
    ['18', '/var/lib/postgresql'],
  ])('PostgreSQL %s has its volume at %s', async (version, mountPath) => {
    const { xr } = await postgres.settled({ version });
    const { image, volumeMounts, env } = xr.resource('server').field('spec.template.spec.containers[0]');
    expect(image).toBe(`docker.io/library/postgres:${version}-bookworm`);
    expect(volumeMounts).toContainEqual({ name: 'data', mountPath });
    expect(env).toContainEqual({ name: 'PGDATA', value: `${mountPath}/pgdata` });
  });

  test('with existingSecret, no password touches the control plane', async () => {
    const { sim, xr } = await postgres.settled({ existingSecret: 'mine' }, { placement: 'remote' });
    expect(xr.keys).toEqual([
      'remote-namespace',
      'remote-prober',
      'remote-secret-reader',
      'remote-server',
      'remote-service',
    ]);
    expect(xr.status.secretName).toBe('mine');
    expect(sim.list(k8s.Secret).map((secret) => Object.keys(secret.manifest.data))).toEqual([['version']]);
  });

  test.each(['postgres', 'pg_app', 'rdsadmin', '1st', 'a"b'])('the database name %s is refused', (database) => {
    expect(() => postgres.start({ database })).toThrow('spec.database');
  });

  test("a team's field can patch the server", async () => {
    const { xr } = await platformOf(cellNamed('in-cluster redis'), {
      xrd: { fields: { priority: z.string() } },
      backing: {
        extend: ({ server, xr }) =>
          server.patch({ spec: { template: { spec: { priorityClassName: xr.spec.priority } } } }),
      },
    }).settled({ priority: 'high' });
    expect(xr.resource('server').field('spec.template.spec.priorityClassName')).toBe('high');
  });

  test('a Workload binds to a database and a cache of one name', async () => {
    const chart = newChart();
    const database = new DataServiceXrd(chart, 'database', { group });
    const cache = new DataServiceXrd(chart, 'cache', { group, kind: 'Cache', engine: 'redis' });
    const workload = new WorkloadXrd(chart, 'workload', { group, dataService: [database, cache] });
    const sim = new Simulator(chart);
    sim.applyXr(database, { metadata, spec: {} });
    sim.applyXr(cache, { metadata, spec: {} });
    const bindings = [{ prefix: 'CACHE', kind: 'Cache', name: 'orders' }];
    const api = sim.applyXr(workload, {
      metadata: { ...metadata, name: 'api' },
      spec: { image: 'api:1', dataServiceRef: 'orders', bindings },
    });
    await sim.settle({ healthy });
    expect(api).toBeReady();
    expect(api.resource('deployment').field('spec.template.spec.containers[0].env')).toEqual(
      expect.arrayContaining([
        { name: 'DB_HOST', value: 'orders.shop.svc' },
        { name: 'CACHE_HOST', value: 'orders-redis.shop.svc' },
      ]),
    );
  });
});

describe('CloudNativePG', () => {
  test('a retained Cluster is on a target, and outlives its XR', async () => {
    const platform = platformOf(cellNamed('cnpg'), { backing: { retain: true } });
    expect(platform.backing.compositions.map(({ name }) => name)).toEqual(['dataservice-cnpg-remote']);
    const { sim, xr } = await platform.settled({}, { placement: 'remote' });
    const cluster = xr.resource('remote-cluster').remote;
    xr.delete();
    await sim.settle();
    expect([xr.exists, cluster.exists]).toEqual([false, true]);
  });

  test('a standby that is down turns it not Ready', async () => {
    const { sim, xr } = await platformOf(cellNamed('cnpg')).settled({ size: 'large' });
    xr.resource('cluster').setStatus({ readyInstances: 2 });
    await sim.settle();
    expect(xr).toBeWaitingFor('not all of its instances');
  });
});

describe('the default composition', () => {
  const defaultOf = (xrdProps, ...backings) => {
    const chart = newChart();
    const xrd = new DataServiceXrd(chart, 'data', { group, ...xrdProps });
    backings.forEach((props, index) => new CloudNativePg(chart, `b${index}`, { xrd, retain: false, ...props }));
    return xrdOf(Testing.synth(chart)).spec.defaultCompositionRef.name;
  };

  test.each([
    ['the in-cluster one', {}, [{}], 'dataservice-local'],
    ['the only one', { inCluster: false }, [{}], 'dataservice-cnpg-local'],
    ['the one that says so', {}, [{}, { name: 'fast', default: true }], 'dataservice-fast-local'],
    ['the one that the API names', { defaultComposition: 'dataservice-cnpg-local' }, [{}], 'dataservice-cnpg-local'],
  ])('is %s', (_, xrdProps, backings, name) => expect(defaultOf(xrdProps, ...backings)).toBe(name));

  test('is never left to chance', () => {
    expect(() => defaultOf({ inCluster: false }, {}, { name: 'fast' })).toThrow('and no default');
  });

  test('gives way to a selector', async () => {
    const { xrd, manifests } = platformOf(cellNamed('cnpg'), { xrd: { inCluster: {} } });
    const sim = new Simulator(manifests);
    const matchLabels = { [`${group}/backing`]: 'cnpg', [`${group}/placement`]: 'local' };
    const xr = sim.applyXr(xrd, { metadata, spec: { crossplane: { compositionSelector: { matchLabels } } } });
    await sim.settle({ healthy });
    expect(xr).toCompose('cluster');
  });
});

describe("a team's own backing", () => {
  class Custom extends Backing<'redis'> {
    constructor(scope, xrd, compose?) {
      super(scope, 'custom', { xrd }, { engine: 'redis', name: 'custom' });
      if (compose) this.offer({ compose });
    }
  }
  const synth = (compose?, engine: any = 'redis') => {
    const chart = newChart();
    const xrd = new DataServiceXrd(chart, 'data', { group, engine, inCluster: false });
    new Custom(chart, xrd, compose);
    return { xrd, manifests: Testing.synth(chart) };
  };
  const compose = ({ destination, name, credentials }) => {
    const alias = destination.resource('alias', k8s.Service, {
      metadata: { name },
      spec: { type: 'ExternalName', externalName: 'redis.example' },
    });
    return {
      host: str`${alias.name}.shop`,
      port: 6380,
      tls: true,
      credentials: credentials({ username: 'default' }),
      servers: [alias],
      resources: {},
    };
  };

  test('gets the status, the Secret and the prober', async () => {
    const { xrd, manifests } = synth(compose);
    const sim = new Simulator(manifests);
    const xr = sim.applyXr(xrd, { metadata, spec: {} });
    await sim.settle({ healthy });
    expect(xr.keys).toEqual(['alias', 'credentials', 'prober']);
    expect(xr.status).toMatchObject({ host: 'orders-redis.shop', port: 6380, secretName: 'orders-redis-credentials' });
    expect(Object.keys(decoded(xr.resource('credentials'))).sort()).toEqual(['database', 'password', 'username']);
  });

  test('that runs only on a target asks for one', () => {
    const chart = newChart();
    const backing: any = new Custom(chart, new DataServiceXrd(chart, 'data', { group, engine: 'redis' }));
    expect(() => backing.offer({ local: false, compose })).toThrow('runs only on a target, and DataService has none');
  });

  test('cannot break the contract', () => {
    expect(() => synth((context) => ({ ...compose(context), credentials: { secretName: 'other' } }))).toThrow(
      'platform/custom/local: it has no Secret',
    );
    expect(() => synth((context) => ({ ...compose(context), host: context.spec.existingSecret }))).toThrow(
      'status.host is part of',
    );
    expect(() => synth()).toThrow('Call this.offer()');
    expect(() => synth(compose, 'postgres')).toThrow('builds redis, and DataService serves postgres');
  });
});

test.each([
  [{ engine: 'mysql' }, 'platform/data: engine is "mysql"'],
  [{ local: false }, 'Give it targets'],
  [{ fields: { size: z.string() } }, 'already has a field "size"'],
])('%j is refused', (props: any, message) => {
  expect(() => new DataServiceXrd(newChart(), 'data', { group, ...props })).toThrow(message);
});

test("a team's own field named passwordRotation stays the team's", async () => {
  const { settled } = platformOf(cellNamed('in-cluster postgres'), {
    xrd: { fields: { passwordRotation: z.string() } },
  });
  const { sim, xr } = await settled({ passwordRotation: 'monthly' });
  xr.patch({ spec: { passwordRotation: 'weekly' } });
  expect(await sim.settle()).toChangeNothing();
});

test('CloudNativePG without a target asks whether the data may go with the XR', () => {
  const chart = newChart();
  expect(() => new CloudNativePg(chart, 'cnpg', { xrd: new DataServiceXrd(chart, 'data', { group }) })).toThrow(
    'retain: false',
  );
});

test('a rule that is added later is checked like any other', () => {
  const xrd = new DataServiceXrd(newChart(), 'data', { group });
  expect(() => xrd.addRules({ rule: "self.tier == 'gold'" })).toThrow('tier');
});
