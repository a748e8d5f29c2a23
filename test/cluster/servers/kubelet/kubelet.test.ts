import {
  type Cluster,
  conditionOf,
  eventually,
  hasCondition,
  kinds,
  type Kubelet,
  ref,
  startCluster,
  startKubelet,
} from '..';

let cluster: Cluster;
let kubelet: Kubelet;
beforeAll(async () => {
  cluster = await startCluster({ controllers: true });
  kubelet = await startKubelet(cluster.client);
});
afterAll(async () => {
  await kubelet?.stop();
  await cluster?.stop();
});

const ready = hasCondition('Ready');
const pod = (name: string, container: object, volumes?: object[]) => ({
  ...ref(kinds.Pod, name),
  spec: { containers: [{ name: 'app', image: 'app', ...container }], volumes },
});
const fromSecret = (name: string, secret: string, key: string) => ({
  name,
  valueFrom: { secretKeyRef: { name: secret, key } },
});

test.concurrent('a bad image leaves a rollout stuck, and a good one finishes it', async () => {
  const { client } = cluster;
  const labels = { app: 'web' };
  const deployment = (image: string) => ({
    ...ref(kinds.Deployment, 'web'),
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod('', { image }).spec } },
  });
  const web = await client.apply(deployment('web:1'));
  await client.waitFor(web, ({ status }) => status.availableReplicas === 1);
  await client.apply(deployment('does-not-exist'));
  await eventually('a pull to fail', async () =>
    JSON.stringify(await client.list(kinds.Pod, { labels })).includes('ImagePullBackOff'),
  );
  const stuck = await client.waitFor(web, ({ status }) => status.replicas === 2);
  expect(stuck.status).toMatchObject({ updatedReplicas: 1, availableReplicas: 1, unavailableReplicas: 1 });
  await client.apply(deployment('web:2'));
  const images = async () => (await client.list(kinds.Pod, { labels })).map(({ spec }) => spec.containers[0].image);
  await eventually('only the new pod', async () => `${await images()}` === 'web:2');
});

test.concurrent('a container waits for its Secret, then starts with the resolved environment', async () => {
  const { client } = cluster;
  await client.apply({ ...ref(kinds.ConfigMap, 'settings'), data: { A: 'a', B: 'b' } });
  const env = [
    fromSecret('TOKEN', 'late', 'token'),
    { name: 'C', valueFrom: { configMapKeyRef: { name: 'settings', key: 'B' } } },
    { name: 'X_B', value: '$(X_A) $$(X_A) $(NONE)' },
    { name: 'SKIPPED', valueFrom: { secretKeyRef: { name: 'none', key: 'a', optional: true } } },
  ];
  const app = await client.apply(pod('env', { env, envFrom: [{ prefix: 'X_', configMapRef: { name: 'settings' } }] }));
  await client.waitFor(app, (live) => conditionOf(live, 'Ready')?.message === 'Secret late not found');
  await client.apply({ ...ref(kinds.Secret, 'late'), stringData: { token: 'sésame' } });
  await client.waitFor(app, ready);
  expect(kubelet.environmentOf(app)).toEqual({ X_A: 'a', X_B: 'a $(X_A) $(NONE)', C: 'b', TOKEN: 'sésame' });
});

test.concurrent(
  "a prober follows a real database and its Secret's current value, and data lives with the claim",
  async () => {
    const { client } = cluster;
    const secret = (password: string) => ({ ...ref(kinds.Secret, 'login'), stringData: { password } });
    await client.apply(secret('first'));
    const claim = await client.apply({
      ...ref(kinds.PersistentVolumeClaim, 'data'),
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    });
    await client.apply({ ...ref(kinds.Service, 'db'), spec: { selector: { app: 'db' }, ports: [{ port: 5432 }] } });
    const database = pod(
      'db',
      {
        name: 'postgres',
        env: [fromSecret('POSTGRES_PASSWORD', 'login', 'password')],
        volumeMounts: [{ name: 'data', mountPath: '/data' }],
      },
      [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
    );
    database.metadata.labels = { app: 'db' };
    const script = 'PGPASSWORD=$(cat "$CREDENTIALS_DIR/password") psql -U postgres -c "SELECT 1"';
    const prober = await client.apply(
      pod(
        'prober',
        {
          name: 'prober',
          env: [
            { name: 'PGHOST', value: 'db.default.svc' },
            { name: 'CREDENTIALS_DIR', value: '/credentials' },
          ],
          volumeMounts: [{ name: 'login', mountPath: '/credentials' }],
          readinessProbe: { exec: { command: ['sh', '-c', script] }, periodSeconds: 1, failureThreshold: 2 },
        },
        [{ name: 'login', secret: { secretName: 'login' } }],
      ),
    );
    const failsWith = (text: string) =>
      client.waitFor(prober, (live) => conditionOf(live, 'Ready')?.message?.includes(text));

    await failsWith('No such file or directory');
    const first = await client.apply(database);
    await client.waitFor(prober, ready);
    await client.waitFor(claim, ({ status }) => status.phase === 'Bound');
    await kubelet.postgresOf(first).sql("CREATE TABLE kept AS SELECT 7; ALTER USER postgres PASSWORD 'second'");
    await failsWith('password authentication failed');
    await client.apply(secret('second'));
    await client.waitFor(prober, ready);

    await client.delete(first);
    await client.waitUntilGone(first);
    const init = {
      name: 'init',
      image: 'postgres',
      env: [
        { name: 'PGDATA', value: '/data' },
        { name: 'MORE', value: '8' },
      ],
      command: ['sh', '-c', 'echo "INSERT INTO kept VALUES ($(MORE))" | postgres --single postgres'],
    };
    const second = await client.apply({ ...database, spec: { ...database.spec, initContainers: [init] } });
    await client.waitFor(second, ready);
    expect(await kubelet.postgresOf(second).sql('TABLE kept')).toBe('7\n8');
  },
);
