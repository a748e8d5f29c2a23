import { Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { matchers } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { EVERYTHING, everyFeature, gateway, group, workloadPlatform } from './every-feature';

expect.extend(matchers);

const { k8s, workloadFeatures: features } = x;
const full = workloadPlatform({ features: everyFeature() });
const plain = workloadPlatform();
const routed = workloadPlatform({ features: [features.httpRoute({ gateway, domains: ['example.org'] })] });
const variablesOf = ({ env }) =>
  Object.fromEntries(env.map(({ name, value, valueFrom }) => [name, value ?? valueFrom]));

describe.each(['local', 'remote'])('%s', (place) => {
  async function running(spec, platform = full) {
    const scene = platform.start(place);
    const xr = scene.app(spec);
    const db = spec.dataServiceRef && scene.database();
    await scene.settle();
    expect(xr).toBeReady();
    const pod = () => scene.live(xr, 'deployment').field('spec.template.spec');
    const job = () =>
      scene.live(
        xr,
        scene.keysOf(xr).find((key) => key.startsWith('migration/')),
      );
    return { ...scene, xr, db, pod, job };
  }

  test('turning every feature on changes no pod and adds nothing, until an XR asks', async () => {
    const { sim, xr, live, settle } = await running({ dataServiceRef: 'db', healthPath: '/', env: { A: 'b' } }, plain);
    const before = live(xr, 'deployment').manifest.spec;
    sim.apply(full.manifests);
    const changes = await settle();
    expect([changes.created, changes.deleted, xr.ready]).toEqual([[], [], true]);
    // Only podReasons() changes the Deployment, and not its pods.
    const progressDeadlineSeconds = place === 'local' ? 600 : 60;
    expect(live(xr, 'deployment').manifest.spec).toEqual({ ...before, progressDeadlineSeconds });
  });

  test('an XR that asks for everything gets it, and loses it when it stops asking', async () => {
    const { xr, live, keysOf, settle } = await running(EVERYTHING);
    expect(xr.status.url).toBe('https://shop.example.org');
    const made = keysOf(xr).map((key) => [key.replace(/\/\w{8}$/, ''), live(xr, key).manifest.spec]);
    if (place === 'local') expect(Object.fromEntries(made)).toMatchSnapshot();

    xr.patch({ spec: Object.fromEntries(Object.keys(EVERYTHING).map((key) => [key, null])) });
    const { orphaned } = await settle();
    expect([keysOf(xr), xr.status.url, xr.ready]).toEqual([['config', 'deployment', 'service'], undefined, true]);
    expect(orphaned.map(({ kind }) => kind)).toEqual(place === 'local' ? [] : ['PersistentVolumeClaim']);
  });

  test('a worker has no port, Service or TCP probe, and may have a health path', async () => {
    const { xr, keysOf, pod, settle } = await running({ worker: true });
    const [{ ports, readinessProbe }] = pod().containers;
    expect([keysOf(xr), ports, readinessProbe]).toEqual([['config', 'deployment'], undefined, undefined]);
    xr.patch({ spec: { healthPath: '/healthz' } });
    await settle();
    expect(pod().containers[0].readinessProbe.httpGet).toMatchObject({ path: '/healthz', port: 8080 });
  });

  test.each([
    ['certificate', full, 'no such issuer'],
    ['route', routed, 'this namespace may not attach'],
  ])('the XR says why its %s fails', async (key, platform, message) => {
    const { sim, xr, live } = await running({ host: 'shop.example.org' }, platform);
    expect(xr.status.url).toBe('https://shop.example.org');
    live(xr, key).become('failed', { message });
    await sim.settle();
    expect(xr).toBeWaitingFor(message);
  });

  test("a migration has the app's variables as they are written, and none twice", async () => {
    const env = { PRICE: '$$5 $(DB_HOST)', DB_HOST: 'loses' };
    const { job } = await running({ ...EVERYTHING, env, dataServiceRef: 'db' });
    const [container] = job().field('spec.template.spec.containers');
    expect(container.env).toHaveLength(8);
    // Kubernetes reads $$ as $.
    expect(variablesOf(container)).toMatchObject({ PRICE: '$$$$5 $$(DB_HOST)', DB_HOST: 'db.shop.svc' });
  });

  test('new variables reach the migration first, and then the pods in one rollout with the image', async () => {
    const { sim, xr, live, job, pod } = await running({ migration: { args: ['migrate'] }, env: { MODE: 'old' } });
    xr.patch({ spec: { image: 'api:2', env: { MODE: 'new' } } });
    await sim.settle();
    expect(variablesOf(job().field('spec.template.spec.containers[0]'))).toEqual({ MODE: 'new' });
    expect([live(xr, 'config').field('data.MODE'), pod().containers[0].image]).toEqual(['old', 'api:1']);
    const generation = live(xr, 'deployment').field('metadata.generation');
    await sim.settle({ healthy: true });
    expect([live(xr, 'config').field('data.MODE'), pod().containers[0].image]).toEqual(['new', 'api:2']);
    expect(live(xr, 'deployment').field('metadata.generation')).toBe(generation + 1);
  });

  test('a migration does not run for more replicas, nor start while its database is down', async () => {
    const { sim, xr, db, live, job, settle } = await running({
      migration: { args: ['migrate'] },
      dataServiceRef: 'db',
    });
    const first = job().name;
    xr.patch({ spec: { replicas: 3 } });
    await settle();
    live(db, 'prober').become('failed');
    await sim.settle();
    xr.patch({ spec: { image: 'api:2' } });
    await sim.settle();
    expect(job().name).toBe(first);
    live(db, 'prober').become('healthy');
    await settle();
    expect([job().field('spec.template.spec.containers[0].image'), xr.ready]).toEqual(['api:2', true]);
  });

  test('a scheduled job whose last run failed shows on the XR', async () => {
    const { sim, xr, live } = await running({ scheduledJobs: EVERYTHING.scheduledJobs });
    live(xr, 'scheduled-job/report').become('failed');
    await sim.settle();
    expect(xr).toBeWaitingFor(/CronJob api-report.* its last run did not succeed/);
  });

  test.each([
    ['keeps its replicas', full, [4]],
    ['without the feature, drops to one replica', plain, [4, 1]],
  ])('turning autoscaling on %s', async (_, platform, expected) => {
    const { sim, xr, live, keysOf } = await running({ replicas: 4 }, platform);
    xr.patch({ spec: { replicas: null, autoscaling: { minReplicas: 2, maxReplicas: 9 } } });
    const counts = new Set([4]);
    for (let pass = 0; pass < 15; pass++) {
      await sim.step({ healthy: true });
      counts.add(live(xr, 'deployment').field('spec.replicas'));
    }
    expect([[...counts], keysOf(xr), xr.ready]).toEqual([
      expected,
      ['autoscaler', 'config', 'deployment', 'service'],
      true,
    ]);

    live(xr, 'deployment').patch({ spec: { replicas: 7 } });
    await sim.settle({ healthy: true });
    expect(live(xr, 'deployment').field('spec.replicas')).toBe(7);
  });

  test("a team's feature reaches every pod, and extend gets the pod and the features' resources", async () => {
    const tracing = x.defineWorkloadFeature({
      fields: { sampleRate: z.int().default(1) },
      pod: ({ xr }) => ({ env: [{ name: 'SAMPLE_RATE', value: x.str`${xr.spec.sampleRate}` }] }),
    });
    const platform = workloadPlatform({
      features: [features.scheduledJobs(), features.migration(), tracing],
      extend({ destination, pod, release, migration }) {
        migration.patch({ spec: { backoffLimit: 0 } });
        const template = { spec: { ...pod.spec, restartPolicy: 'Never', containers: [pod.container] } };
        const check = destination.resource('check', k8s.Job, { spec: { template } }, { dependsOn: pod.dependsOn });
        release.waitFor(check);
      },
    });
    const { migration, scheduledJobs } = EVERYTHING;
    const { cluster, job, pod } = await running({ migration, scheduledJobs, sampleRate: 5 }, platform);
    const pods = [
      pod(),
      ...cluster.list(k8s.Job).map((one) => one.field('spec.template.spec')),
      ...cluster.list(k8s.CronJob).map((one) => one.field('spec.jobTemplate.spec.template.spec')),
    ];
    expect(pods.map(({ containers }) => variablesOf(containers[0]))).toEqual(Array(4).fill({ SAMPLE_RATE: '5' }));
    expect(job().field('spec.backoffLimit')).toBe(0);
  });
});

test('cloud access runs the app and its migration on the ServiceAccount, once it is granted', async () => {
  let allowList;
  const { sim, app, settle, keysOf, cluster } = workloadPlatform({
    targets: [],
    features: [features.serviceAccount({ always: true }), features.migration()],
    extend({ composition, xr, deployment, migration }) {
      const chart = composition.xrd.node.scope;
      const account = { accountId: '123456789012', region: 'eu-west-1', clusterName: 'prod', services: ['sqs'] };
      allowList ??= new x.AwsAllowList(chart, 'allowed', { providers: new x.AwsProviders(chart, 'aws'), ...account });
      const statements = [{ actions: ['sqs:SendMessage'], resources: ['*'] }];
      const access = new x.AwsAccess(composition, 'aws', { allowList, serviceAccount: xr.metadata.name, statements });
      for (const one of [deployment, migration]) access.attach(one);
    },
  }).start('local');
  const xr = app({ migration: { args: ['migrate'] } });
  await sim.settle();
  expect(keysOf(xr)).toEqual(['account', 'aws-role', 'service']);
  await settle();
  const users = [...cluster.list(k8s.Job), ...cluster.list(k8s.Deployment)];
  expect([...users.map((one) => one.field('spec.template.spec.serviceAccountName')), xr.ready]).toEqual([
    'api',
    'api',
    true,
  ]);
});

test.each([
  [{ worker: true, host: 'a.example.org' }, 'a worker has no Service'],
  [{ ports: [{ name: 'http', port: 1 }] }, 'the main port is there already'],
  [{ ports: [{ name: 'other', port: 8080 }] }, 'the main port is there already'],
  [{ ports: [1, 2].map((port) => ({ name: 'same', port })) }, 'a name of its own'],
  [{ variables: [{ name: 'A', key: 'a' }] }, 'set either secret or configMap'],
  [{ files: [{ path: 'etc', secret: 'a' }] }, 'spec.files[0].path'],
  [{ livenessProbe: {} }, 'set either path or command'],
  [{ storage: EVERYTHING.storage, replicas: 2 }, 'a volume serves one pod'],
  [{ scratch: { path: '/a' }, files: [{ path: '/a', secret: 'a' }] }, 'files has that path too'],
  [{ scratch: { path: '/a' }, storage: { path: '/a', sizeGb: 1 } }, 'scratch has that path too'],
  [{ scheduledJobs: [{ name: 'a', schedule: '0 24 * * *', args: [] }] }, 'spec.scheduledJobs[0].schedule'],
  [{ scheduledJobs: [{ name: 'a', schedule: '@daily', timeZone: 'paris', args: [] }] }, 'timeZone'],
  [{ migration: {} }, 'it would run the app itself'],
  [{ scheduledJobs: [{ name: 'a', schedule: 'nightly', args: [] }] }, 'spec.scheduledJobs[0].schedule'],
])('admission refuses %j', (spec, message) => expect(() => full.start('local').app(spec)).toThrow(message));

test.each(['*/15 * * * *', '0,30 8-18/2 1,15 jan-jun MON-FRI', '59 23 31 12 6', '05 04 ? * 0', '@weekly'])(
  'admission takes the schedule %s',
  (schedule) => {
    const scheduledJobs = [{ name: 'a', schedule, timeZone: 'America/Argentina/Buenos_Aires', args: [] }];
    expect(full.start('local').app({ scheduledJobs }).exists).toBe(true);
  },
);

test('admission refuses a smaller volume, and a host outside the domains', () => {
  const xr = full.start('local').app({ storage: EVERYTHING.storage });
  expect(() => xr.patch({ spec: { storage: { sizeGb: 4 } } })).toThrow('a volume cannot shrink');
  expect(() => routed.start('local').app({ host: 'badexample.org' })).toThrow('it must end in .example.org');
});

test.each([
  [
    () => ({ features: [features.command()], fields: { args: z.string() } }),
    'both features[0] and fields add the field "args"',
  ],
  [
    () => ({ features: [features.ingress(), features.httpRoute({ gateway })] }),
    'both features[0] and features[1] add the field "host"',
  ],
  [() => ({ features: [features.command] }), 'features[0] is not a feature. Call its function'],
  [() => ({ features: [features.ingress({ domains: ["*.a')"] })] }), 'It should look like apps.example.org'],
])('synth refuses bad props: %#', (props: any, message) => {
  expect(() => new x.WorkloadXrd(Testing.chart(), 'workload', { group, ...props() })).toThrow(message);
});
