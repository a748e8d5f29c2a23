import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { k8s } from 'cdk8s-crossplane';
import { matchers } from 'cdk8s-crossplane/testing';
import { referencePlatform } from '../../main';
import { Platform } from './platform';
import { featuresOutput, featuresToday, fixtures, HOLDING, read, releases, SHOP } from './releases';

expect.extend(matchers);

async function settledFeatures(release: string) {
  const file = (name) => join(fixtures, release, 'features', name);
  const manifests = [...featuresOutput(release), ...read(file('given.yaml'), file('xrs.yaml'))];
  const platform = new Platform(manifests, ['edge', 'spare']);
  for (const name of platform.targets) platform.sim.target(name).apply(file('given-on-targets.yaml'));
  await platform.settle();
  expect(platform.unready).toEqual([]);
  return platform;
}

/** The one allowed roll: 0.1.0's Workloads that use a data service get the versions of its Secrets. */
const ALLOWED = {
  '0.1.0': {
    created: [
      'Object remote-secret-reader',
      'Secret remote-full-db-secret-reader',
      'Secret remote-full-db-secret-version',
    ],
    rolled: [
      'Deployment default/orders-api on workload-target',
      'Deployment upgrade/local-fixed on the control plane',
      'Deployment upgrade/local-scaled on the control plane',
      'Deployment upgrade/remote-fixed on workload-target',
      'Deployment upgrade/remote-scaled on workload-target',
    ],
  },
};

describe.each(releases)('from %s', (release) => {
  test('the reference platform keeps all that it has composed', async () => {
    const stages = ['2-packages', '3-definitions', '4-compositions', '5-resources'];
    const output = read(...stages.map((stage) => join(fixtures, release, 'dist/control-plane', stage)));
    const login = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'orders-login', namespace: 'upgrade' },
      data: { password: btoa('chosen') },
    };
    const platform = new Platform([...output, login, ...read(join(fixtures, release, 'xrs'))], ['workload-target']);
    await platform.settle();
    expect(platform.unready).toEqual([]);

    const before = platform.stored;
    const disturbed = await platform.swapIn(referencePlatform(Testing.app()).charts);

    const { created = [], rolled = [] } = ALLOWED[release] ?? {};
    expect(disturbed.map((line) => line.replace(/: \{.*/, '')).sort()).toEqual([
      ...created.map((what) => `created: ${what}`),
      ...rolled.map((id) => `podTemplate: ${id}`),
    ]);
    for (const id of rolled) {
      const { metadata, spec } = before[id].podTemplate;
      const annotations = { ...metadata.annotations, 'cdk8s-crossplane/restarted-on': expect.any(String) };
      expect(platform.stored[id].podTemplate).toEqual({ metadata: { ...metadata, annotations }, spec });
    }
  });

  describe('the program that uses every feature', () => {
    let platform: Platform;
    const shop = (name) => platform.sim.xr(SHOP, name);
    const variablesOf = (resource) =>
      Object.fromEntries(
        resource.remote.field('spec.template.spec.containers[0].env').map((one) => [one.name, one.value]),
      );

    // Each test goes on from the one before.
    test('keeps all that it has composed, also for XRs that are holding on remembered inputs', async () => {
      platform = await settledFeatures(release);
      platform.sim.get(k8s.ConfigMap, 'loses-object').delete();
      platform.sim.get(k8s.ConfigMap, 'loses-field').patch({ data: { 'db.host': null } });
      expect(await platform.settle()).toDeleteNothing();
      expect(platform.unready).toEqual(HOLDING);

      expect(await platform.swapIn(featuresToday(release))).toEqual([]);
      for (const name of HOLDING) expect(shop(name)).toBeWaitingFor('settings');
    });

    test('an XR that was holding can still be edited, and keeps its remembered inputs', async () => {
      for (const name of HOLDING) shop(name).patch({ spec: { note: 'second' } });
      const changes = await platform.settle();
      expect(changes).toDeleteNothing();
      expect(changes.created).toEqual([]);
      expect(platform.unready).toEqual(HOLDING);
      for (const name of HOLDING) {
        for (const key of ['server', 'remote-agent']) {
          expect(variablesOf(shop(name).resource(key))).toMatchObject({ NOTE: 'second', HOST: 'db.example.org' });
        }
      }
    });

    test('it is Ready again when its inputs return, and nothing changes', async () => {
      const before = platform.stored;
      platform.sim.apply(join(fixtures, release, 'features/given.yaml'));
      expect(await platform.settle()).toDeleteNothing();
      expect(platform.unready).toEqual([]);
      expect(platform.stored).toEqual(before);
    });

    test('it then follows a new input, and runs its Jobs once more', async () => {
      platform.sim.get(k8s.ConfigMap, 'loses-field').patch({ data: { 'db.host': 'new.example.org' } });
      const { created } = await platform.settle();
      expect(platform.unready).toEqual([]);
      expect(variablesOf(shop('loses-field').resource('server')).HOST).toBe('new.example.org');
      expect(
        created
          .filter(({ kind }) => kind === 'Job')
          .map(({ target }) => target)
          .sort(),
      ).toEqual(['edge', undefined]);
    });
  });
});

// The edits are to 0.1.0's templates, whose text never changes.
test('an output that reruns, forgets, restarts, rekeys and renames is reported', async () => {
  const edited = JSON.stringify(featuresOutput('0.1.0'))
    .replace('8de8ff94', '00000000')
    .replaceAll('environment.cluster.data.domain', 'domain')
    .replace('name: WORKERS', 'name: THREADS')
    .replace('postgres://', 'postgresql://')
    .replace('resource-name: receipt', 'resource-name: invoice');
  const platform = await settledFeatures('0.1.0');
  const expected = [
    /^deleted: Job welcome\/ann\//,
    /^created: Job welcome\/ann\//,
    /^inputs: Deployment default\/full-server-/,
    /^revision: Deployment default\/full-server-/,
    /^podTemplate: Deployment default\/full-server-/,
    /^data: Secret default\/full-credentials /,
    /^deleted: ConfigMap receipt$/,
    /^ready is now false: full /,
  ];
  expect(await platform.swapIn(JSON.parse(edited))).toEqual(
    expect.arrayContaining(expected.map((line) => expect.stringMatching(line))),
  );
});
