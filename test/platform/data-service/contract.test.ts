import { backingScenarios, matchers } from 'cdk8s-crossplane/testing';
import { cells, decoded, healthy, platformOf } from './cells';

expect.extend(matchers);

const STATUS = ['caCertificate', 'database', 'host', 'port', 'secretName', 'target', 'tls', 'username'];
const variables = (deployment) =>
  Object.fromEntries(
    deployment
      .field('spec.template.spec.containers[0].env')
      .map(({ name, value, valueFrom }) => [name, value ?? valueFrom]),
  );

describe.each(cells)('$title', (cell) => {
  const platform = platformOf(cell, { withWorkload: true });

  async function keepingTheContract(size: string, { placement = 'local' } = {}) {
    const [target, prefix] = placement === 'local' ? ['local', ''] : ['edge', 'remote-'];
    const { sim, xr } = platform.start({ size }, { placement });
    await sim.settle({ healthy });
    expect(xr).toBeReady();
    const { conditions, observedGeneration, secretVersion, secretVersionFrom, ...status } = xr.status;
    expect(Object.keys(status).sort()).toEqual(STATUS);
    expect(status).toMatchObject({ target, port: cell.port, tls: cell.tls, host: expect.stringMatching(/\w\.\w/) });

    const cluster = target === 'local' ? sim : sim.target(target);
    const secret = cluster.get({ apiVersion: 'v1', kind: 'Secret' }, status.secretName, 'shop');
    expect([secretVersion, secretVersionFrom]).toEqual([secret.manifest.metadata.resourceVersion, '']);
    const { username, database } = status;
    expect(decoded(secret)).toEqual({ username, database, password: expect.stringMatching(/^.{13,}$/) });

    const prober = xr.resource(`${prefix}prober`).remote;
    expect(prober.field('spec.template.spec.volumes[0].secret.secretName')).toBe(status.secretName);
    expect(Object.values(variables(prober))).toEqual(expect.arrayContaining([status.host, `${status.port}`]));
    expect(xr.condition('LoginWorks').status).toBe('True');
    expect(await sim.step()).toChangeNothing();
    return { sim, xr };
  }

  // A cloud's two compositions differ only in where the Secret goes, which the test of a Workload covers.
  const composition = cell.nameLimit && `${platform.backing.name}-local`;
  test.each(backingScenarios(platform.manifests, { healthy, composition }))('$name', async (scenario) => {
    await expect(scenario.run()).resolves.not.toBe('');
  });

  test('a Workload on a target binds to it, and a failed login turns both not Ready and unwires nothing', async () => {
    const { sim, xr } = await keepingTheContract('small', { placement: 'remote' });
    const api = sim.applyXr(platform.workload!, {
      metadata: { name: 'api', namespace: 'shop' },
      spec: { image: 'api:1', dataServiceRef: 'orders' },
    });
    await sim.settle({ healthy });
    const { host, port, database, username, secretName } = xr.status;
    const wiring = {
      ...{ DB_HOST: host, DB_PORT: `${port}`, DB_NAME: database, DB_USER: username },
      DB_PASSWORD: { secretKeyRef: { name: secretName, key: 'password' } },
    };
    expect(api).toBeReady();
    expect(variables(api.resource('remote-deployment').remote)).toMatchObject(wiring);

    xr.resource('remote-prober').become('failed');
    expect(await sim.settle({ healthy })).toDeleteNothing();
    expect(xr).toBeWaitingFor('cannot log in');
    expect(xr.condition('LoginWorks')).toMatchObject({ status: 'False', reason: 'LoginFailed' });
    expect(api).not.toBeReady();
    expect(variables(api.resource('remote-deployment').remote)).toMatchObject(wiring);
  });

  const rotates = !['azure redis', 'gcp redis'].includes(cell.title);
  test(rotates ? 'a rotation is not over until a new prober has logged in' : 'a rotation is refused', async () => {
    const { sim, xr } = await keepingTheContract('small');
    const rotate = () => xr.patch({ spec: { passwordRotation: 1 } });
    if (!rotates) return expect(rotate).toThrow('cannot rotate its password on request');
    const before = decoded(xr.resource('credentials'));
    rotate();
    await sim.settle();
    for (const key of [cell.key, 'user'].filter((one) => xr.keys.includes(one))) xr.resource(key).become('healthy');
    await sim.settle();
    expect(decoded(xr.resource('credentials')).password).not.toBe(before.password);
    expect(xr).toBeWaitingFor('prober');
    expect(await sim.settle({ healthy })).toDeleteNothing();
    expect(xr).toBeReady();
  });

  test('what it composes is locked', async () => {
    const { xr } = await keepingTheContract('medium');
    // The prober differs only by engine, and the annotations are the compiler's.
    const documents = xr
      .snapshot()
      .split('---\n')
      .filter((one) => !(cell.Backing && one.startsWith('# prober')));
    expect(documents.join('---\n').replace(/^ +(cdk8s-crossplane\/|secretVersion).*\n/gm, '')).toMatchSnapshot();
  });
});
