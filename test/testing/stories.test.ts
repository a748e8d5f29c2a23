import { leastSpec } from '../kubernetes/least-specs';
import {
  Bucket,
  composition,
  ConfigMap,
  Deployment,
  running,
  doc,
  KubernetesObject,
  lookUp,
  Secret,
  simulate,
  templateStep,
} from './platform';

const bucket = doc('db', Bucket, 'spec: { forProvider: {} }');
const observed = (path: string) =>
  `dig "resources" ${path
    .split('.')
    .map((part) => `"${part}"`)
    .join(' ')} "" .observed`;

describe('the simulator shows what goes wrong in a composition written the usual way', () => {
  test('a readiness gate takes away what it had created', async () => {
    const gate = `{{ if eq (getResourceCondition "Ready" (index (.observed.resources | default dict) "db" | default dict)).Status "True" }}`;
    const { sim, app } = simulate(`${bucket}${gate}${doc('app', ConfigMap)}{{ end }}`);
    await sim.settle({ healthy: true });
    expect(app).toCompose('app');
    app.resource('db').setStatus({ conditions: [{ type: 'Ready', status: 'False' }] });
    const changes = await sim.settle({ healthy: true });
    expect(changes.deleted).toMatchObject([{ key: 'app' }]);
  });

  test('of two resources with one key, the last wins', async () => {
    const { sim, app } = simulate(doc('web', Deployment) + doc('web', ConfigMap));
    expect((await sim.settle()).created).toMatchObject([{ kind: 'ConfigMap' }]);
    expect(app).not.toCompose({ kind: 'Deployment' });
  });

  test('the XR is ready while a gated resource does not exist', async () => {
    const gated = `{{ if ${observed('db.resource.status.atProvider.host')} }}${doc('settings', ConfigMap)}{{ end }}`;
    const { sim, app } = simulate(bucket + gated);
    await sim.settle({ healthy: true });
    expect(app).toBeReady();
    expect(app).not.toCompose('settings');
  });

  test.each([
    ['the clock', '{{ now | unixEpoch }}', /\(key a\): data.value: "17040672\d\d" -> "17040672\d\d"/],
    ['a fresh password', '{{ randAlphaNum 16 }}', /\(key a\): data.value: "\w{16}" -> "\w{16}"/],
  ])('%s never settles', async (_, value, message) => {
    const { sim } = simulate(doc('a', ConfigMap, `data: { steady: "1", value: "${value}" }`));
    await expect(sim.settle()).rejects.toThrow(message);
  });

  test('a resource that switches itself off never settles', async () => {
    const { sim } = simulate(`{{ if not .observed.resources }}${doc('a', ConfigMap)}{{ end }}`);
    await expect(sim.settle({ maxPasses: 5 })).rejects.toThrow(/after 5 passes[^]*\(key a\): created/);
  });

  test.each(['1.10', 'no'])('the unquoted value %s changes type', async (tag) => {
    const { sim, app } = simulate(doc('a', ConfigMap, 'data: { tag: {{ $spec.tag }} }'), { spec: { tag } });
    await sim.settle();
    expect(app).toFailWith('.data.tag: expected string');
  });

  test('zero takes the fallback, and a misspelt field prints as text', async () => {
    const body = running('"{{ $spec.imgae }}"', 'replicas: {{ $spec.replicas | default 2 }}');
    const { sim, app } = simulate(doc('a', Deployment, body), { spec: { replicas: 0, image: 'web' } });
    await sim.settle();
    expect(app).toCompose('a', {
      spec: { replicas: 2, template: { spec: { containers: [{ image: '<no value>' }] } } },
    });
  });

  test('a look-up by label crosses namespaces', async () => {
    const also = ['blue', 'shop'].map((namespace) => ({
      ...Secret,
      metadata: { name: 'db', namespace, labels: { role: 'main' } },
    }));
    const template =
      lookUp('{ db: { apiVersion: v1, kind: Secret, namespace: shop, matchLabels: { role: main } } }') +
      `{{ with getExtraResources . "db" }}${doc('a', ConfigMap, 'data: { from: {{ (first .).resource.metadata.namespace }} }')}{{ end }}`;
    const { sim, app } = simulate(template, { also });
    await sim.settle();
    expect(app).toCompose('a', { data: { from: 'blue' } });
  });
});

describe('a generated secret', () => {
  const template =
    `{{ $password := ${observed('login.resource.data.password')} | b64dec | default (randAlphaNum 20) }}` +
    doc(
      'login',
      Secret,
      'data: { password: {{ b64enc $password }}, url: {{ printf "db://u:%s@host" $password | b64enc }} }',
    );
  const settled = async (seed?: number) => {
    const { sim, app } = simulate(template, { seed });
    await sim.settle();
    return app;
  };

  test('that is read back settles, and depends on the seed alone', async () => {
    const [a, b, c] = (await Promise.all([1, 1, 2].map(settled))).map((app) => app.resource('login').field('data'));
    expect(a).toEqual(b);
    expect(a).not.toEqual(c);
  });

  test('is masked in a snapshot', async () => {
    const app = await settled();
    expect(app.snapshot()).toContain('url: base64(db://u:<generated>@host)');
    expect(app.snapshot()).toBe((await settled(7)).snapshot());
    expect(app).toMatchSnapshot();
  });
});

test('a status that the test set lasts until the spec changes', async () => {
  const { sim, app } = simulate(doc('web', Deployment, running('{{ $spec.image }}', 'replicas: 3')), {
    spec: { image: 'bad' },
  });
  await sim.step();
  app.resource('web').become('stuckRollout');
  await sim.settle({ healthy: true });
  expect(app).toBeWaitingFor('web');
  app.patch({ spec: { image: 'good' } });
  expect(await sim.settle({ healthy: true })).toDeleteNothing();
  expect(app).toBeReady();
});

test('an XR is not ready between an edit and the next pass', async () => {
  const { sim, app } = simulate('');
  await sim.settle();
  expect([app.ready, app.patch({ spec: { a: 1 } }).ready]).toEqual([true, false]);
});

test('a pass that was not awaited is an error', async () => {
  const { sim } = simulate('');
  const first = sim.settle();
  await expect(sim.step()).rejects.toThrow('Await each step() and settle()');
  await first;
});

describe('a matcher that fails says why', () => {
  const working = `---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ClaimConditions
conditions: [{ type: Working, status: "False", reason: Waiting, message: "grant waits for db.arn; mail waits for key" }]`;
  const manifest = {
    ...Deployment,
    metadata: { name: 'web', namespace: 'shop' },
    spec: leastSpec('Deployment', { replicas: 2 }),
  };
  const template =
    bucket + doc('web', KubernetesObject, `spec: { forProvider: { manifest: ${JSON.stringify(manifest)} } }`) + working;
  const failure = (assertion: () => void) => {
    try {
      assertion();
    } catch (error) {
      return (error as Error).message;
    }
    throw new Error('The matcher passed.');
  };

  test('about an XR', async () => {
    const { sim, app } = simulate(template);
    expect(failure(() => expect(app).toBeReady())).toContain('No pass has run yet');
    await sim.settle();
    expect(app).toBeWaitingFor(/^mail waits/);
    expect(app).toCompose({ kind: 'Deployment', metadata: { name: /^we/ }, spec: { replicas: expect.any(Number) } });
    expect(failure(() => expect(app).toCompose({ kind: 'Deployment', spec: { replicas: 3 } }))).toMatchSnapshot();
    expect(failure(() => expect(app).toBeWaitingFor('grant waits for db.id'))).toContain(
      'closest reason is: grant waits for db.arn',
    );
    expect(failure(() => expect(app).toCompose('wbe'))).toContain('Its keys are: db, web.');
    expect(failure(() => expect(app).not.toCompose('web'))).toContain('not to compose "web"');
    expect(failure(() => expect(app).toFailWith('x'))).toContain('It did not fail.');
  });

  test('about changes', async () => {
    const { sim } = simulate(template);
    await sim.settle();
    const changes = sim.apply(composition([templateStep(bucket)])).settle();
    expect(failure(() => expect(changes).toDeleteNothing())).toContain('takes the awaited result');
    const awaited = await changes;
    expect(failure(() => expect(awaited).toDeleteNothing())).toContain('deleted Deployment shop/web on target default');
  });
});
