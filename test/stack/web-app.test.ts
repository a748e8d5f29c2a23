// The web-app example on the real operator. test/examples/web-app.test.ts tells the same story in the simulator.
import { App } from 'cdk8s';
import { webPlatform } from '../../examples/web-app/main';
import { conditionOf, eventually, hasCondition, kinds, type Ref, ref, type Resource } from '../cluster/servers';
import { scratchFolder } from '../manifests/scratch-folder';
import { BACKUP_STORE, shopImage, type Stack, startCloudNativePg, startDelivery, startStack } from './rig';

const xr = (kind: string, name: string) => ref({ apiVersion: 'platform.example.org/v1alpha1', kind }, name, 'default');
const [orders, queue, web, worker] = [
  xr('Database', 'orders'),
  xr('Cache', 'queue'),
  xr('Workload', 'web'),
  xr('Workload', 'worker'),
];
const Cluster = { apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster' };
const CronJob = { apiVersion: 'batch/v1', kind: 'CronJob' };
const within = (seconds: number) => ({ timeout: seconds * 1000, interval: 1000 });

let stack: Stack, s3: Awaited<ReturnType<typeof startCloudNativePg>>;
const seen: string[] = [];

beforeAll(async () => {
  stack = await startStack();
  const app = new App({ outdir: scratchFolder() });
  // The node has too few cores for the usual sizes.
  const sizes = { small: { cpu: '50m' }, medium: { cpu: '50m', memory: '512Mi' } };
  webPlatform(app, { sizes, backups: { store: BACKUP_STORE } });
  app.synth();
  const delivery = await startDelivery(stack, 'flux');
  await delivery.push(app.outdir);
  [s3] = await Promise.all([startCloudNativePg(stack), delivery.healthy(600_000)]);
});
afterAll(async () => {
  process.stderr.write(`\nThe web app:\n${seen.map((line) => `  ${line}\n`).join('')}`);
  await stack?.stop();
});

async function timed<T>(what: string, wait: Promise<T>): Promise<T> {
  const start = Date.now();
  const result = await wait;
  seen.push(`${what}: ${Math.round((Date.now() - start) / 1000)} s`);
  return result;
}

const isReady = (one: Resource) =>
  ['Synced', 'Ready'].every((type) => {
    const { status, observedGeneration } = conditionOf(one, type) ?? {};
    return status === 'True' && observedGeneration === one.metadata.generation;
  });
const ready = (one: Ref) => stack.hub.client.waitFor(one, isReady, within(420));
const backedUp = (archive: RegExp) =>
  stack.hub.client.waitFor(
    orders,
    (one) => hasCondition('BackupsWork')(one) && archive.test(conditionOf(one, 'BackupsWork').message),
    within(240),
  );
const request = () => stack.edge.client.raw('/api/v1/namespaces/default/services/web:http/proxy/rows');

/** The rows that the app reads once its XR is Ready. A pod that has just gone may still get one request. */
async function rowsWhenReady(): Promise<string[]> {
  await ready(web);
  return (await eventually('the app to read its rows', request, within(5))).split('\n');
}

async function release(tag: string, ...workloads: Ref[]) {
  for (const one of workloads) await stack.hub.client.patch(one, { spec: { image: shopImage(tag) } });
}

const cluster = async () => (await stack.edge.client.list(Cluster))[0];
const inPrimary = async (sql: string) =>
  stack.edge.kubectl(
    'exec',
    (await cluster()).status.currentPrimary,
    '-c',
    'postgres',
    '--',
    'psql',
    'orders',
    '-Atc',
    sql,
  );
const migrations = async () =>
  (await stack.edge.client.list(kinds.Job))
    .filter(({ metadata }) => metadata.name.startsWith('web-migration'))
    .map(({ metadata }) => metadata.uid);
const appPods = async () =>
  (await stack.edge.client.list(kinds.Pod)).filter(
    ({ metadata }) =>
      /^(web|worker)-\w+-\w{5}$/.test(metadata.name) && metadata.ownerReferences[0].kind === 'ReplicaSet',
  );

test('a web app, a worker and a scheduled job come up, after the migration', async () => {
  const { client } = stack.hub;
  await client.apply({ ...orders, spec: { database: 'orders' } });
  await client.apply({ ...queue, spec: {} });
  const shared = {
    image: shopImage('1'),
    dataServiceRef: 'orders',
    bindings: [{ prefix: 'REDIS', kind: 'Cache', name: 'queue' }],
  };
  const scheduledJobs = [{ name: 'report', schedule: '* * * * *', args: ['report'] }];
  await client.apply({ ...web, spec: { ...shared, migration: { args: ['migrate'] }, scheduledJobs } });
  await client.apply({ ...worker, spec: { ...shared, worker: true, args: ['work'] } });

  expect(await timed('from the XRs to the first row', rowsWhenReady())).toEqual(['1']);
  await ready(worker);
  await stack.edge.client.waitFor(ref(CronJob, 'web-report'), ({ status }) => status.lastSuccessfulTime, within(150));
  await backedUp(/orders\.orders\.17/);
});

test('a good release migrates, and then changes the pods', async () => {
  await release('2', web, worker);
  expect(await timed('a release', rowsWhenReady())).toEqual(['1', '2']);
});

test('over a failed migration the XR says so, and the old pods serve', async () => {
  await release('broken', web);
  const failed = (one: Resource) => /web-migration.*backoff limit/i.test(conditionOf(one, 'Working')?.message);
  expect(isReady(await stack.hub.client.waitFor(web, failed, within(240)))).toBe(false);
  expect(await request()).toBe('1\n2');
});

test('a rotation meanwhile rolls the old image with the new passwords, and runs no migration', async () => {
  const secret = ref(kinds.Secret, 'orders-credentials');
  const [jobs, { data }] = [await migrations(), await stack.edge.client.get(secret)];
  const old = (await appPods()).map(({ metadata }) => metadata.uid);
  for (const one of [orders, queue]) await stack.hub.client.patch(one, { spec: { passwordRotation: 1 } });
  await stack.edge.client.waitFor(secret, (one) => one.data.password !== data.password);

  const rolled = async () => (await appPods()).every(({ metadata }) => !old.includes(metadata.uid)) && request();
  expect(await timed('from a new Secret to new pods', eventually('the pods to roll', rolled, within(120)))).toBe(
    '1\n2',
  );
  expect(new Set((await appPods()).map(({ spec }) => spec.containers[0].image))).toEqual(new Set([shopImage('2')]));
  expect(await migrations()).toEqual(jobs);

  await release('3', web, worker);
  expect(await rowsWhenReady()).toEqual(['1', '2', '3']);
});

test('a database that is lost comes back from its archive, as it was before a mistake', async () => {
  const time = await inPrimary(
    `SELECT to_char((now() + interval '1 s') AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`,
  );
  await inPrimary('SELECT pg_sleep(2); DELETE FROM notes');
  const file = await inPrimary('SELECT pg_walfile_name(pg_switch_wal())');
  await eventually(
    'the change to be archived',
    async () => (await inPrimary('SELECT last_archived_wal FROM pg_stat_archiver')) >= file,
    within(120),
  );

  await stack.hub.client.delete(orders);
  await stack.hub.client.waitUntilGone(orders);
  const lost = await cluster();
  await stack.edge.client.delete(lost);
  await timed(
    'from a lost database to a red app',
    stack.hub.client.waitFor(web, (one) => !isReady(one), within(120)),
  );

  await stack.hub.client.apply({
    ...orders,
    spec: { database: 'orders', restoreFrom: { archive: 'orders.orders.17', time } },
  });
  expect(await timed('a restore', rowsWhenReady())).toEqual(['1', '2', '3']);
});

test('a larger size grows the claim and adds a standby, which takes over when the primary is killed', async () => {
  await stack.hub.client.patch(orders, { spec: { size: 'medium' } });
  const grown = await stack.edge.client.waitFor(
    await cluster(),
    ({ status }) => status.readyInstances === 2,
    within(300),
  );
  const { currentPrimary } = grown.status;
  expect(
    (await stack.edge.client.get(ref(kinds.PersistentVolumeClaim, currentPrimary))).spec.resources.requests.storage,
  ).toBe('20Gi');
  await ready(orders);

  const primary = (await cluster()).status.currentPrimary;
  await stack.edge.client.delete(ref(kinds.Pod, primary), { gracePeriodSeconds: 0 });
  await stack.edge.client.waitFor(grown, ({ status }) => status.currentPrimary !== primary, within(180));
  await timed('from a new primary to a row', eventually('the app to read its rows', request, within(120)));
  await ready(orders);
  expect(await rowsWhenReady()).toEqual(['1', '2', '3']);
});

test('a major upgrade keeps the rows, and starts a new archive', async () => {
  await stack.hub.client.patch(orders, { spec: { version: '18' } });
  await timed('a major upgrade', ready(orders));
  expect(await inPrimary('SHOW server_version')).toMatch(/^18\./);
  expect(await rowsWhenReady()).toEqual(['1', '2', '3']);
  await backedUp(/\.orders\.18/);
});

test('the XR shows that backups fail', async () => {
  await s3.stop();
  await inPrimary("INSERT INTO notes VALUES ('unsaved'); SELECT pg_switch_wal()");
  const failing = stack.hub.client.waitFor(
    orders,
    (one) => conditionOf(one, 'BackupsWork').reason === 'BackupFailed',
    within(180),
  );
  expect(conditionOf(await timed('from a lost store to a failing condition', failing), 'BackupsWork').status).toBe(
    'False',
  );
});
