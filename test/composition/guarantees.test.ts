import { createHash } from 'node:crypto';
import { Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { generateSecret, k8s, orElse, RemoteObject, str } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { goTemplating } from '../../lib/simulator/functions/go-templating';
import { AWKWARD } from '../expr/generated';
import { Bucket, configMap, platform, pod, running, synth, templateOf, Thing } from './platform';

const healthy = { healthy: true };
const withArn = (arn) => ({ healthy: ({ kind }) => (kind === 'Bucket' ? { atProvider: { arn } } : undefined) });
const specOf = (xr, key = 'thing') => xr.resource(key).manifest.spec;
const bucketOf = (composition) => composition.resource('bucket', Bucket, { spec: { forProvider: {} } });

describe('G1: a value stays a value', () => {
  test('from the XR, as a value and as a key', async () => {
    const map = Object.fromEntries(AWKWARD.map((text) => [text, text]));
    const { sim, xr } = running(
      { list: z.array(z.string()), map: z.record(z.string(), z.string()) },
      (c, { spec }) =>
        c.resource('thing', Thing, { spec: { list: x.map(spec.list, (one) => str`${one}`), map: spec.map } }),
      { spec: { list: AWKWARD, map } },
    );
    await sim.settle();
    expect(specOf(xr)).toEqual({ list: AWKWARD, map });
    expect(xr.keys).toEqual(['thing']);
  });

  test('as its author wrote it, with literal {{ and words that YAML would retype', async () => {
    const spec = { list: AWKWARD, map: Object.fromEntries(AWKWARD.map((text) => [text, text])) };
    const { sim, xr } = running({}, (c) => c.resource('thing', Thing, { spec }));
    await sim.settle();
    expect(specOf(xr)).toEqual(spec);
  });
});

describe('G2: absent is not falsy', () => {
  const fields = { replicas: z.int().optional(), tls: z.boolean().optional(), tag: z.string().optional() };
  const build = (c, { spec }) =>
    c.resource('thing', Thing, {
      spec: {
        fallbacks: [orElse(spec.replicas, 2), orElse(spec.tls, true), orElse(spec.tag, 'latest')],
        merged: x.merge({ tls: true }, { tls: spec.tls }),
        plain: { replicas: spec.replicas, tls: spec.tls, tag: spec.tag },
      },
    });

  test('0, false and "" are kept', async () => {
    const given = { replicas: 0, tls: false, tag: '' };
    const { sim, xr } = running(fields, build, { spec: given });
    await sim.settle();
    expect(specOf(xr)).toEqual({ fallbacks: [0, false, ''], merged: { tls: false }, plain: given });
  });

  test('an absent value takes its fallback or omits its field', async () => {
    const { sim, xr } = running(fields, build);
    await sim.settle();
    expect(specOf(xr)).toEqual({ fallbacks: [2, true, 'latest'], merged: { tls: true }, plain: {} });
  });

  test('or waits, if told to', async () => {
    const { sim, xr } = running(fields, (c, { spec }) =>
      c.resource('thing', Thing, { spec: { tag: x.waitFor(spec.tag) } }),
    );
    await sim.settle();
    expect(xr).toBeWaitingFor('thing waits for spec.tag');
    xr.patch({ spec: { tag: '' } });
    await sim.settle();
    expect(specOf(xr)).toEqual({ tag: '' });
  });

  test('a missing field that no schema knew of fails with its name, and is never printed', async () => {
    const { sim, xr } = running({}, (c) => {
      const { ports } = c.lookUp('web', k8s.Service, { name: 'web' }).observed.spec;
      c.resource('thing', Thing, { spec: { names: x.map(ports, (port: any) => str`port-${port.name}`) } });
    });
    sim.apply({ apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec: { ports: [{ port: 80 }] } });
    await sim.step();
    expect(xr).toFailWith('thing: web.spec.ports[].name is absent. Give it a fallback with orElse().');
  });
});

describe('G3: what needs an unobserved value waits', () => {
  test('and the XR is not ready although all that exists is', async () => {
    const { sim, xr } = running({}, (c) =>
      c.resource('thing', Thing, { spec: { arn: bucketOf(c).observed.status.atProvider.arn } }),
    );
    await sim.settle(withArn(null));
    expect(xr.keys).toEqual(['bucket']);
    expect(xr).not.toBeReady();
    expect(xr).toBeWaitingFor('thing waits for bucket.status.atProvider.arn');

    xr.resource('bucket').become('healthy', { atProvider: { arn: 'arn:1' } });
    await sim.settle();
    expect(specOf(xr)).toEqual({ arn: 'arn:1' });
    expect(xr).toBeReady();
  });

  test('but not for a value in a branch that is not taken', async () => {
    const { sim, xr } = running({ use: z.boolean().default(false) }, (c, { spec }) => {
      const { arn } = bucketOf(c).observed.status.atProvider;
      c.resource('thing', Thing, { spec: { a: x.when(spec.use, arn, 'none'), b: x.and(spec.use, x.eq(arn, 'x')) } });
    });
    await sim.step();
    expect(specOf(xr)).toEqual({ a: 'none', b: false });
  });

  test('a fallback waits for the resource, and not for the field', async () => {
    const { sim, xr } = running({}, (c) =>
      c.resource('thing', Thing, { spec: { zone: orElse(bucketOf(c).observed.status.zone, 'any') } }),
    );
    await sim.step();
    expect(xr.keys).toEqual(['bucket']);
    await sim.step();
    expect(specOf(xr)).toEqual({ zone: 'any' });
  });

  test('dependsOn holds back creation until the other is ready', async () => {
    const { sim, xr } = running({}, (c) => c.resource('thing', Thing, {}, { dependsOn: [bucketOf(c)] }));
    await sim.settle();
    expect(xr).toBeWaitingFor('thing waits for bucket to be ready');
    await sim.settle(healthy);
    expect(xr).toCompose('thing');
  });
});

describe('G4: waiting never deletes', () => {
  const settings = (c) => c.lookUp('settings', k8s.ConfigMap, { name: 'settings' }).observed.data;
  async function withdrawn(fields, build, data, options?) {
    const started = running(fields, build, options);
    started.sim.apply(configMap('settings', data));
    await started.sim.settle(healthy);
    expect(started.xr).toBeReady();
    started.sim.get(k8s.ConfigMap, 'settings').delete();
    const changes = await started.sim.settle(healthy);
    expect(changes).toDeleteNothing();
    expect(started.xr).not.toBeReady();
    return { ...started, changes };
  }

  test('a dependency that goes unready takes nothing with it', async () => {
    const { sim, xr } = running({}, (c) => c.resource('thing', Thing, {}, { dependsOn: [bucketOf(c)] }));
    await sim.settle(healthy);
    xr.resource('bucket').become('failed');
    expect(await sim.settle()).toDeleteNothing();
    expect(xr).not.toBeReady();
    xr.resource('bucket').become('healthy');
    await sim.settle();
    expect(xr).toBeReady();
  });

  test('a resource keeps its last good values, and still follows the spec', async () => {
    const { sim, xr } = await withdrawn(
      { tag: z.string().default('a') },
      (c, { spec }) => c.resource('thing', Thing, { spec: { tag: spec.tag, host: settings(c).host } }),
      { host: 'db' },
    );
    expect(xr).toBeWaitingFor('thing keeps its last values and waits for settings.data.host');
    xr.patch({ spec: { tag: 'b' } });
    await sim.settle();
    expect(specOf(xr)).toEqual({ tag: 'b', host: 'db' });

    sim.apply(configMap('settings', { host: 'db2' }));
    await sim.settle();
    expect(specOf(xr)).toEqual({ tag: 'b', host: 'db2' });
    expect(xr).toBeReady();
  });

  test('a remembered number is still an integer', async () => {
    const { sim, xr } = running({}, (c) => {
      const { size } = bucketOf(c).observed.status.atProvider;
      c.resource('thing', Thing, { spec: { text: str`${size}`, isBig: x.eq(size, 10_000_000) } });
    });
    await sim.settle({ healthy: () => ({ atProvider: { size: 10_000_000 } }) });
    xr.resource('bucket').setStatus({ atProvider: null });
    await sim.settle();
    expect(specOf(xr)).toEqual({ text: '10000000', isBig: true });
  });

  test('a condition whose source is unknown keeps what exists, and a false one deletes it', async () => {
    const { sim, xr } = await withdrawn(
      {},
      (c) => c.resource('thing', Thing, {}, { when: x.eq(settings(c).on, 'yes') }),
      { on: 'yes' },
    );
    sim.apply(configMap('settings', { on: 'no' }));
    expect((await sim.settle()).deleted).toMatchObject([{ key: 'thing' }]);
    expect(xr).toBeReady();
  });

  test('a loop whose source is unknown keeps what exists, untouched, at any depth', async () => {
    const { xr, changes } = await withdrawn(
      {},
      (c) =>
        c.forEach(x.split(settings(c).zones, ','), { key: (zone) => zone }, (outer, zone) => {
          outer.resource('zone', Thing, { spec: { zone } });
          outer.forEach([1, 2], { key: (n) => n }, (inner, n) => inner.resource('disk', Thing, { spec: { n } }));
        }),
      { zones: 'a,b' },
    );
    expect(xr.keys).toEqual(['disk/a/1', 'disk/a/2', 'disk/b/1', 'disk/b/2', 'zone/a', 'zone/b']);
    expect(changes.changed.filter(({ key }) => key)).toEqual([]);
  });

  test('a resource that gains an input which is not there stays as it is', async () => {
    const { sim, xr } = running({ from: z.string().optional() }, (c, { spec }) => {
      const { data } = c.lookUp('settings', k8s.ConfigMap, { name: spec.from }).observed;
      c.resource('web', k8s.Deployment, { spec: pod(x.when(x.isPresent(spec.from), data.image, 'nginx')) });
    });
    await sim.settle(healthy);
    xr.patch({ spec: { from: 'nowhere' } });
    const changes = await sim.settle(healthy);
    expect(changes).toDeleteNothing();
    expect(changes.changed.filter(({ key }) => key)).toEqual([]);
    expect(xr).toBeWaitingFor('ConfigMap nowhere is not ready: it was not found');
  });

  test('a copied secret keeps its value, without being remembered', async () => {
    const { sim, xr } = running({}, (c) => {
      const password = c.lookUp('source', k8s.Secret, { name: 'source' }).secretValue('password');
      c.resource('copy', k8s.Secret, { stringData: { url: str`db://${password}` } });
    });
    sim.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'source' }, data: { password: btoa('hunter2') } });
    await sim.settle();
    sim.get(k8s.Secret, 'source').delete();
    expect(await sim.settle()).toDeleteNothing();
    expect(xr).toCompose('copy', { data: { url: btoa('db://hunter2') } });
    expect(JSON.stringify(xr.resource('copy').manifest.metadata)).not.toMatch(/hunter2|aHVudGVy/);
  });

  test('status keeps its last value too', async () => {
    const { xr } = await withdrawn(
      {},
      (c) => c.status({ host: settings(c).host }),
      { host: 'db' },
      { status: { host: z.string() } },
    );
    expect(xr.status.host).toBe('db');
  });
});

describe.each([
  ['native', 'web', (c, { spec }) => c.resource('web', k8s.Deployment, { spec: pod(spec.image) })],
  [
    'remote',
    'remote-web',
    (c, { spec, target }) =>
      new RemoteObject(c, 'web', { target, manifest: { kind: 'Deployment', spec: pod(spec.image) } }),
  ],
])('G5: ready means working, %s', (_, key, build) => {
  async function ready() {
    const started = running({ image: z.string().default('good') }, build);
    await started.sim.settle(healthy);
    expect(started.xr).toBeReady();
    return started;
  }

  test('a stuck rollout is not ready, and says why', async () => {
    const { sim, xr } = await ready();
    xr.resource(key).become('stuckRollout');
    await sim.settle();
    expect(xr).toBeWaitingFor(/^Deployment shop-web-\w{8}( on edge)? is not ready: the rollout has not finished/);
  });

  test("after an edit, the old resource's health never counts", async () => {
    const { sim, xr } = await ready();
    xr.patch({ spec: { image: 'bad' } });
    for (const providers of [false, false, true, true, true]) {
      await sim.step({ providers });
      expect(xr).not.toBeReady();
    }
  });
});

describe('G5: ready means working', () => {
  test('an Object that cannot reach its target is not ready, and recovers', async () => {
    const { sim, xr } = running(
      {},
      (c, { target }) => new RemoteObject(c, 'a', { target, manifest: { kind: 'ConfigMap' } }),
    );
    await sim.settle(healthy);
    xr.resource('remote-a').become('targetUnreachable');
    expect(await sim.settle()).toDeleteNothing();
    expect(xr.resource('remote-a').condition('Ready')?.status).toBe('True');
    expect(xr).not.toBeReady();
    xr.resource('remote-a').become('healthy');
    await sim.settle();
    expect(xr).toBeReady();
  });

  test('a resource that only needs to exist must be observed', async () => {
    const { sim, xr } = running({}, (c) => c.resource('thing', Thing, {}));
    await sim.step();
    expect(xr).toBeWaitingFor('it has not been created');
  });

  test.each([
    [{ type: 'Synced', status: 'False', message: 'access denied' }, 'access denied'],
    [{ type: 'Synced', status: 'True', observedGeneration: 0 }, 'its latest change has not been applied'],
    [{ type: 'LastAsyncOperation', status: 'False', message: 'quota' }, 'quota'],
  ])('a managed resource with a stale Ready and %j is not ready', async (condition, reason) => {
    const { sim, xr } = running({}, bucketOf);
    await sim.settle(healthy);
    const others = xr.resource('bucket').status.conditions!.filter(({ type }) => type !== condition.type);
    xr.resource('bucket').setStatus({ conditions: [...others, condition as any] });
    await sim.settle();
    expect(xr).toBeWaitingFor(reason);
  });

  test('a kind without a rule must be given one', () => {
    expect(() => synth({}, (c) => c.resource('thing', { ...Thing, readiness: undefined }, {}))).toThrow(
      /platform\/app-default\/thing: Thing .* has no readiness rule. Set readiness/,
    );
  });

  test('an assertion waits for its look-up, then fails with its message', async () => {
    const { sim, xr } = running({}, (c) => {
      const { tier } = c.lookUp('settings', k8s.ConfigMap, { name: 'settings' }).observed.data;
      c.assert(x.eq(tier, 'gold'), str`the tier is ${tier}`);
    });
    await sim.settle();
    expect(xr.error).toBeUndefined();
    expect(xr).toBeWaitingFor('an assertion waits for settings.data.tier');
    sim.apply(configMap('settings', { tier: 'tin' }));
    await sim.step();
    expect(xr).toFailWith('the tier is tin');
  });
});

describe('G6: loop keys come from content', () => {
  const roles = (spec) =>
    running(
      { roles: z.array(z.string()) },
      (c, { spec }) =>
        c.forEach(spec.roles, { key: (role) => role }, (each, role) =>
          each.resource('grant', Thing, { spec: { role } }),
        ),
      { spec },
    );

  test('reordering changes nothing, and inserting creates one', async () => {
    const { sim, xr } = roles({ roles: ['a', 'b', 'c'] });
    await sim.settle();
    xr.patch({ spec: { roles: ['c', 'new', 'b', 'a', 'a'] } });
    const changes = await sim.settle();
    expect(changes).toDeleteNothing();
    expect(changes.created).toMatchObject([{ key: 'grant/new' }]);
    expect(changes.changed.filter(({ key }) => key)).toEqual([]);
  });

  test('items that sanitise alike get their own keys and names', async () => {
    const { sim, xr } = roles({ roles: ['a.b', 'a-b', 'A_B', 'a/b', 'a b', 'a+b', 'a%2Fb', ...AWKWARD] });
    await sim.settle();
    expect(xr).toBeReady();
    expect(new Set(xr.keys.map((key) => xr.resource(key).name)).size).toBe(7 + AWKWARD.length);
  });

  test('two different items with one key fail the pass', async () => {
    const { sim, xr } = running(
      { users: z.array(z.object({ name: z.string(), age: z.int() })) },
      (c, { spec }) => c.forEach(spec.users, { key: (user) => user.name }, (each) => each.resource('user', Thing, {})),
      { spec: { users: [1, 2].map((age) => ({ name: 'ann', age })) } },
    );
    await sim.step();
    expect(xr).toFailWith('two different items of spec.users have the key "ann"');
  });

  test('two fixed keys that clash fail at synth', () => {
    const build = (c) => [
      c.resource('web', k8s.Service, {}),
      new x.CompositionScope(c, 'part').resource('web', Thing, {}),
    ];
    expect(() => synth({}, build)).toThrow(
      'platform/app-default/part/web: the key "web" is already taken, in platform/app-default/web',
    );
  });
});

describe('G7: names are valid and do not collide', () => {
  const named = (c, { metadata }) => {
    const service = c.resource('service', k8s.Service, {
      metadata: { name: str`${metadata.name}-headless` },
      spec: { clusterIP: 'None' },
    });
    c.resource('set', k8s.StatefulSet, { spec: { ...pod('db'), serviceName: service.name } });
  };

  test.each(['a'.repeat(63), '9.lives', 'shop'])('for the XR name %s', async (name) => {
    const { sim, xr } = running({}, named, { name });
    await sim.settle(healthy);
    expect(xr.resource('service').name).toMatch(
      name === 'shop' ? /^shop-headless$/ : /^[a-z][-a-z0-9]{0,53}-[0-9a-f]{8}$/,
    );
    expect(xr.resource('set').name).toMatch(/^[a-z][-a-z0-9]{0,42}-[0-9a-f]{8}$/);
    expect(specOf(xr, 'set').serviceName).toBe(xr.resource('service').name);
  });

  test('default names differ between XRDs and namespaces, and survive a new XR of the same name', async () => {
    const nameFor = async (kind, namespace) => {
      const { app, xrd } = platform({}, (c) => c.resource('thing', Thing, {}), { kind });
      const sim = new Simulator(app, { seed: kind.length + namespace.length });
      const xr = sim.applyXr(xrd, { metadata: { name: 'shop', namespace }, spec: {} });
      await sim.step();
      return xr.resource('thing').name;
    };
    const names = [await nameFor('App', 'red'), await nameFor('App', 'blue'), await nameFor('Site', 'red')];
    expect(new Set(names).size).toBe(3);
    // Stored resources have this name, so it never changes.
    expect(names[0]).toBe(
      `shop-thing-${createHash('sha256').update('App.example.org/red/shop/thing').digest('hex').slice(0, 8)}`,
    );
  });

  test('of two XRs that would own one remote object, the second is refused', async () => {
    const { sim, xr, xrd } = running({}, (c, { metadata, target }) => {
      new RemoteObject(c, 'a', {
        target,
        manifest: { kind: 'ConfigMap', metadata: { name: 'shared' }, data: { owner: metadata.name } },
      });
    });
    await sim.settle();
    const second = sim.applyXr(xrd, { metadata: { name: 'second' }, spec: {} });
    await sim.settle();
    expect(xr).toBeReady();
    expect(second).not.toBeReady();
    expect(sim.target('edge').get(k8s.ConfigMap, 'shared').field('data.owner')).toBe('shop');
  });

  test('a spec field that feeds a name becomes immutable', async () => {
    const { xr } = running(
      { appName: z.string().max(20) },
      (c, { spec }) => c.resource('thing', Thing, { metadata: { name: spec.appName } }),
      {
        spec: { appName: 'one' },
      },
    );
    expect(() => xr.patch({ spec: { appName: 'two' } })).toThrow(/spec.appName/);
  });
});

describe('G8: a look-up stays in its namespace', () => {
  const main = (namespace) =>
    configMap(`db-${namespace}`, { host: namespace }, { namespace, labels: { role: 'main' } });
  const hosts = (options) => (c) =>
    c.resource('thing', Thing, {
      spec: {
        hosts: c.lookUpAll('databases', k8s.ConfigMap, {
          labels: { role: 'main' },
          select: (one) => one.data.host,
          ...options,
        }),
      },
    });

  test.each([
    [{}, ['default']],
    [{ namespace: 'blue' }, ['blue']],
    [{ allNamespaces: true }, ['blue', 'default']],
  ])('by label, with %j', async (options, expected) => {
    const { sim, xr } = running({}, hosts(options));
    sim.apply([main('default'), main('blue')]);
    await sim.settle();
    expect(specOf(xr)).toEqual({ hosts: expected });
  });

  test('by name', async () => {
    const { sim, xr } = running({}, (c) => c.lookUp('db', k8s.ConfigMap, { name: 'db-blue' }));
    sim.apply(main('blue'));
    await sim.settle();
    expect(xr).not.toBeReady();
    expect(xr).toBeWaitingFor('ConfigMap db-blue is not ready: it was not found');
  });

  test.each([{}, { ref: '' }])('the reference %j fetches nothing', async (spec) => {
    const { chart } = platform({ ref: z.string().optional() }, (c, { spec }) =>
      c.lookUp('db', k8s.ConfigMap, { name: spec.ref }),
    );
    const { input } = Testing.synth(chart).find(({ kind }) => kind === 'Composition').spec.pipeline[0];
    const resource = { apiVersion: 'example.org/v1alpha1', kind: 'App', metadata: { name: 'a', namespace: 'b' }, spec };
    const response = await goTemplating(
      { input, observed: { composite: { resource } } },
      { random: () => 0, now: new Date(0) },
    );
    expect(response.requirements).toBeUndefined();
    expect(response.conditions).toMatchObject([{ type: 'Working', status: 'STATUS_CONDITION_TRUE' }]);
  });

  test('Secrets cannot be searched by label', () => {
    expect(() => synth({}, (c) => c.lookUpAll('all', k8s.Secret, { labels: { a: 'b' }, select: () => 1 }))).toThrow(
      /other teams' Secrets/,
    );
  });
});

describe('G9: a generated secret is made once', () => {
  const secrets = (make) => (c, tools) => {
    const password = generateSecret({ length: 24 });
    make(c, tools, 'first', { password, url: str`db://${password}@host`, token: generateSecret() });
    make(c, tools, 'second', { copy: password });
  };

  test.each([
    ['native', '', (c, _, key, stringData) => c.resource(key, k8s.Secret, { stringData })],
    [
      'remote',
      'remote-',
      (c, { target }, key, stringData) =>
        new RemoteObject(c, key, { target, manifest: { kind: 'Secret', stringData } }),
    ],
  ])('%s', async (_, prefix, make) => {
    const { sim, xr } = running({}, secrets(make));
    const read = (key, name) => atob(xr.resource(prefix + key).remote.field(`data.${name}`) as string);
    await sim.step();
    const password = read('first', 'password');
    await sim.settle();
    expect(password).toMatch(/^[A-Za-z0-9]{24}$/);
    expect([read('first', 'password'), read('first', 'url'), read('second', 'copy')]).toEqual([
      password,
      `db://${password}@host`,
      password,
    ]);
    expect(read('first', 'token')).toHaveLength(32);
    expect(xr).toBeReady();
  });

  test.each([
    ['status', (c, secret) => c.status({ note: secret })],
    ['a ConfigMap', (c, secret) => c.resource('a', k8s.ConfigMap, { data: { hash: x.sha256(secret) } })],
    ['a label', (c, secret) => c.resource('a', k8s.Secret, { metadata: { labels: { a: secret } } })],
    ['a name', (c, secret) => c.resource('a', k8s.Secret, { metadata: { name: secret } })],
    ['a message', (c, secret) => c.assert(true, str`is ${secret}`)],
    ['a condition', (c, secret) => c.condition('Odd', { status: true, reason: 'Odd', message: secret })],
    ['a loop', (c, secret) => c.forEach([secret], { key: () => 1 }, () => 0)],
    ['a patch', (c, secret) => c.resource('a', Thing, {}).patch({ spec: { secret } })],
  ])('it cannot flow into %s, even past the compiler', (_, use) => {
    const status = { note: z.string().optional() };
    expect(() => synth({}, (c) => use(c, generateSecret()), { status })).toThrow(/is secret, so it cannot be/);
    const looked = (c) => c.lookUp('source', k8s.Secret, { name: 'source' }).observed.data.password;
    expect(() => synth({}, (c) => use(c, looked(c)), { status })).toThrow(/source.data.password is secret/);
  });

  test('one that no Secret keeps is refused', () => {
    expect(() =>
      synth({}, (c) => c.resource('a', k8s.Secret, { stringData: { url: str`db://${generateSecret()}` } })),
    ).toThrow(/must be kept somewhere/);
  });
});

describe('G10: a second pass changes nothing', () => {
  const build = (c, { spec, target }) => {
    c.resource('secret', k8s.Secret, { stringData: { password: generateSecret() } });
    const arn = bucketOf(c).observed.status.atProvider.arn;
    c.forEachEntry(spec.tags, (each, key, value) => {
      new RemoteObject(each, 'tag', {
        target,
        manifest: { kind: 'ConfigMap', data: { key, value, arn, all: x.join(x.keys(spec.tags), ',') } },
      });
    });
  };
  const fields = { tags: z.record(z.string(), z.string()).default({ b: '1', a: '2', c: '3' }) };

  test('in the cluster', async () => {
    const { sim, xr } = running(fields, build);
    await sim.settle(withArn('arn:1'));
    expect(xr).toBeReady();
    expect(await sim.step()).toChangeNothing();
  });

  test('or in the synth', () => {
    expect(JSON.stringify(synth(fields, build))).toBe(JSON.stringify(synth(fields, build)));
  });

  test('what changes in every pass cannot be read', () => {
    expect(() => synth({}, (c) => c.resource('thing', Thing, { spec: bucketOf(c).observed.metadata }))).toThrow(
      /would never settle/,
    );
  });

  test('a new resource leaves the lines of the others as they were', () => {
    const before = templateOf(synth(fields, build)).split('\n');
    const after = templateOf(
      synth(fields, (c, tools) => [c.resource('added', Thing, { spec: x.keys(tools.spec.tags) }), build(c, tools)]),
    ).split('\n');
    expect(before.filter((line) => !after.includes(line))).toEqual([]);
  });
});

describe('G11: status is a contract', () => {
  const status = { host: z.string(), details: z.object({ port: z.int() }).optional() };

  test.each([
    [{ host: 'a', hots: 'b' }, 'status.hots is not declared in the XRD'],
    [{ host: 'a', details: { port: 1, prot: 2 } }, 'status.details.prot is not declared in the XRD'],
    [{ host: 1 }, 'status.host is declared as string, but 1 is of type integer'],
    [{ details: { port: 1 } }, "status.host is part of the XRD's contract, and is never written"],
    [{ host: 'a', details: {} }, "status.details.port is part of the XRD's contract"],
  ])('%j is refused', (fields, message) => {
    expect(() => synth({}, (c) => c.status(fields), { status })).toThrow(message);
  });

  test('the XR is not ready until it is published', async () => {
    const { sim, xr } = running({}, (c) => c.status({ host: bucketOf(c).observed.status.atProvider.arn }), { status });
    await sim.settle(withArn(null));
    expect(xr).toBeWaitingFor('status.host waits for bucket.status.atProvider.arn');
    xr.resource('bucket').become('healthy', { atProvider: { arn: 'arn:1' } });
    await sim.settle();
    expect(xr.status.host).toBe('arn:1');
    expect(xr).toBeReady();
  });
});
