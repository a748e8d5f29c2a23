import { ApiObject, Chart, Cron, Testing } from 'cdk8s';
import {
  check,
  ComposedChart,
  Composition,
  dnsLabel,
  generateSecret,
  k8s,
  ProviderConfigTarget,
  str,
  Xrd,
} from 'cdk8s-crossplane';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { z } from 'zod';
import { Bucket, platform, pod, running, synth, templateOf, Thing } from '../composition/platform';
import { AWKWARD } from '../expr/generated';
import { modulesLoadedBy } from '../runner/modules-loaded';
import { web, WEB_FIELDS } from './web-platform';

const healthy = { healthy: true };
const INSTANCE = 'cdk8s-crossplane/instance';
const EDGE = { kubeconfig: { secretName: 'edge' }, account: { manageRbac: true } };
const spec = { image: 'web:1', replicas: 3 };
const manifestOf = (xr, key): any => xr.resource(key).manifest;
const object = (chart, id, { apiVersion, kind }, body = {}) => new ApiObject(chart, id, { apiVersion, kind, ...body });

async function settled(fields, propsOf, options = {}) {
  const all = running(fields, (c, tools) => new ComposedChart(c, 'app', propsOf(tools, c)), options);
  await all.sim.settle(healthy);
  return all;
}

describe.each([
  ['in the control plane', () => ({}), (xr, key) => xr.resource(key)],
  [
    'on a target',
    ({ chart }) => ({ target: new ProviderConfigTarget(chart, 'edge', EDGE) }),
    (xr, key) => xr.resource(`remote-${key}`).remote,
  ],
])('a Deployment with a Service, %s', (_place, propsOf: any, resourceOf) => {
  const start = async () => {
    const all = running(WEB_FIELDS, (c, tools) => web(c, tools.spec, propsOf(tools)), { spec });
    await all.sim.settle(healthy);
    return all;
  };

  test('takes its image, variables and replicas from the XR, and follows edits', async () => {
    const { sim, xr } = await start();
    expect(xr.ready).toBe(true);
    const deployment = () => resourceOf(xr, 'app.web').manifest.spec;
    expect(deployment().replicas).toBe(3);
    expect(deployment().template.spec.containers[0]).toMatchObject({
      image: 'web:1',
      ports: [{ containerPort: 8080 }],
      env: [
        { name: 'GREETING', value: 'hello' },
        { name: 'URL', value: `http://${resourceOf(xr, 'app.web.Service').name}:8080` },
      ],
    });
    xr.patch({ spec: { replicas: 0, image: 'web:2' } });
    await sim.settle(healthy);
    expect(deployment()).toMatchObject({ replicas: 0, template: { spec: { containers: [{ image: 'web:2' }] } } });
  });

  test('under a new id with previousKeys, keeps its keys, names and selectors', async () => {
    const named = (id, previousKeys) => (c, tools) =>
      new ComposedChart(c, id, {
        ...propsOf(tools),
        previousKeys,
        build: (chart) =>
          new kplus.Deployment(chart, 'web', { containers: [{ image: 'web:1', portNumber: 80 }] }).exposeViaService(),
      });
    const { sim, xr, xrd } = running({}, named('app', []));
    await sim.settle(healthy);
    const state = () =>
      ['app.web', 'app.web.Service']
        .map((key) => resourceOf(xr, key).manifest)
        .map(({ metadata, spec }) => [metadata.uid, metadata.name, spec]);
    const before = state();
    sim.apply(synth({}, named('site', ['app'])).filter(({ kind }) => kind === 'Composition'));
    const later = sim.applyXr(xrd, { metadata: { name: 'blog' }, spec: {} });
    await sim.settle(healthy);
    expect([xr.ready, xr.keys.length, state()]).toEqual([true, 2, before]);
    expect(resourceOf(later, 'site.web').name).toMatch(/^blog-site-web-/);
  });

  test("is judged by its kind's rule", async () => {
    const { sim, xr } = await start();
    resourceOf(xr, 'app.web').become('stuckRollout');
    await sim.settle();
    expect(xr.ready).toBe(false);
  });

  test('shares no name and no selector with another XR, and its references follow its names', async () => {
    const { sim, xr, xrd } = await start();
    const other = sim.applyXr(xrd, { metadata: { name: `9.${'x'.repeat(61)}` }, spec });
    await sim.settle(healthy);
    expect(other.ready).toBe(true);
    const [a, b] = [xr, other].map((one) => {
      const all = one.keys.map((key) => resourceOf(one, key.replace('remote-', '')).manifest);
      return Object.fromEntries(all.map((manifest) => [manifest.kind, manifest]));
    });
    for (const [own, foreign] of [
      [a, b],
      [b, a],
    ]) {
      for (const kind of Object.keys(own)) expect(own[kind].metadata.name).not.toBe(foreign[kind].metadata.name);
      const { selector, template } = own.Deployment.spec;
      const [spread] = template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
      for (const labels of [selector.matchLabels, own.Service.spec.selector, spread.labelSelector.matchLabels]) {
        expect(template.metadata.labels).toMatchObject(labels);
        expect(foreign.Deployment.spec.template.metadata.labels).not.toMatchObject(labels);
      }
      expect(template.spec.serviceAccountName).toBe(own.ServiceAccount.metadata.name);
      expect(template.spec.volumes).toMatchObject([
        { name: template.spec.containers[0].volumeMounts[0].name, configMap: { name: own.ConfigMap.metadata.name } },
      ]);
      expect(own.Role.rules[0].resourceNames).toEqual([own.ConfigMap.metadata.name]);
      expect(own.RoleBinding).toMatchObject({
        roleRef: { name: own.Role.metadata.name },
        subjects: [{ name: own.ServiceAccount.metadata.name, namespace: 'default' }],
      });
    }
  });
});

describe('what clusters hold', () => {
  test('keys, names, selectors and volume names never change', async () => {
    const { sim, xr } = running(WEB_FIELDS, (c, tools) => web(c, tools.spec), { spec });
    await sim.settle(healthy);
    const { selector, template } = manifestOf(xr, 'app.web').spec;
    expect({
      names: Object.fromEntries(xr.keys.map((key) => [key, xr.resource(key).name])),
      selector: selector.matchLabels,
      volume: template.spec.volumes[0].name,
    }).toEqual({
      names: {
        'app.account': 'shop-app-account-f6b6afb0',
        'app.settings': 'shop-app-settings-6b4702a8',
        'app.settings.Role-33ffd352': 'shop-app-settings-role-33ffd352-78245c58',
        'app.settings.Role-33ffd352.RoleBinding-33ffd352':
          'shop-app-settings-role-33ffd352-rolebinding-33ffd352-5e3799fa',
        'app.web': 'shop-app-web-b265bddf',
        'app.web.Service': 'shop-app-web-service-b973010f',
      },
      selector: { 'cdk8s-crossplane/instance': 'shop-app-af9f5222', 'cdk8s.io/metadata.addr': 'chart-web-c83d2bb0' },
      volume: 'configmap-settings-10c5acfd',
    });
  });

  test('the template does not depend on where the code sits', () => {
    const template = (chartId, props, wrap) => {
      const chart = new Chart(Testing.app(), chartId, props);
      const xrd = new Xrd(chart, 'app', { group: 'example.org', kind: 'App', spec: z.object(WEB_FIELDS) });
      const composition = new Composition(wrap(chart), 'app-default', { xrd });
      web(wrap(composition), composition.xr.spec);
      return templateOf(Testing.synth(chart));
    };
    const elsewhere = { namespace: 'other', labels: { team: 'a' }, disableResourceNameHashes: true };
    const moved = template('moved', elsewhere, (scope) => new Construct(scope, 'wrapper'));
    expect(moved).toBe(template('platform', {}, (scope) => scope));
    expect(moved).not.toMatch(/xq\d|7000\d\d/);
  });
});

test('each round of a loop has names and selectors of its own', async () => {
  const { sim, xr } = running(
    { apps: z.array(z.object({ name: z.string(), ...WEB_FIELDS })) },
    (c, tools) => c.forEach(tools.spec.apps, { key: (app) => app.name }, (each, app) => web(each, app)),
    { spec: { apps: ['a-b', 'A b'].map((name, replicas) => ({ name, image: 'web:1', replicas })) } },
  );
  await sim.settle(healthy);
  expect(xr.ready).toBe(true);
  const rounds = ['a-b', 'A+b'].map((item) =>
    ['app.web', 'app.web.Service', 'app.settings'].map((key) => manifestOf(xr, `${key}/${item}`)),
  );
  for (const [replicas, [deployment, service, settings]] of rounds.entries()) {
    expect(deployment.spec).toMatchObject({ replicas, selector: { matchLabels: service.spec.selector } });
    expect(deployment.spec.template.spec.volumes[0].configMap.name).toBe(settings.metadata.name);
  }
  expect(rounds.map(([, service]) => service.spec.selector[INSTANCE])).toEqual([
    'shop-app-eed86d14',
    'shop-app-48ef6681',
  ]);
});

test("a selector written by hand becomes the XR's own if it picks the chart's pods, and otherwise stays", async () => {
  const own = { matchLabels: { app: 'web' } };
  const peers = [
    { podSelector: { matchLabels: { app: 'gateway' } } },
    { podSelector: {} },
    { podSelector: own, namespaceSelector: own },
  ];
  const inList = { matchExpressions: [{ key: 'app', operator: 'In', values: ['web', 'api'] }] };
  const { xr } = await settled({}, () => ({
    kinds: [Thing],
    build(chart) {
      new kplus.k8s.KubeDeployment(chart, 'web', { spec: pod('web:1') });
      object(chart, 'service', k8s.Service, {
        metadata: { labels: { scraped: 'yes' } },
        spec: { selector: { app: 'web' }, ports: [{ port: 80 }] },
      });
      object(chart, 'policy', k8s.NetworkPolicy, { spec: { podSelector: inList, ingress: [{ from: peers }] } });
      object(chart, 'monitor', Thing, { spec: { selector: { matchLabels: { scraped: 'yes' } } } });
    },
  }));
  const label = { [INSTANCE]: manifestOf(xr, 'app.web').spec.template.metadata.labels[INSTANCE] };
  expect(label[INSTANCE]).toMatch(/^shop-app-/);
  expect(manifestOf(xr, 'app.web').spec.selector.matchLabels).toEqual({ app: 'web', ...label });
  expect(manifestOf(xr, 'app.service')).toMatchObject({ metadata: { labels: label }, spec: { selector: label } });
  expect(manifestOf(xr, 'app.monitor').spec.selector.matchLabels).toEqual({ scraped: 'yes', ...label });
  expect(manifestOf(xr, 'app.policy').spec).toEqual({
    podSelector: { ...inList, matchLabels: label },
    ingress: [{ from: peers }],
  });
});

test('each resource can be read, awaited, patched and given options', async () => {
  const { sim, xr } = running(
    { ...WEB_FIELDS, exposed: z.boolean().default(true) },
    (c, tools) => {
      const bucket = c.resource('bucket', Bucket, { spec: { forProvider: {} } });
      const objects = { web: { dependsOn: [bucket] }, 'web/Service': { key: 'service', when: tools.spec.exposed } };
      const app = web(c, tools.spec, { objects });
      const deployment = app.resource('web', k8s.Deployment);
      deployment.patch({ spec: { revisionHistoryLimit: tools.spec.replicas } });
      c.resource('after', Thing, {}, { dependsOn: app.resources });
      c.status({ name: deployment.name, up: deployment.ready, replicas: deployment.observed.status.readyReplicas });
    },
    { spec, status: { name: z.string(), up: z.boolean(), replicas: z.int() } },
  );
  await sim.settle();
  expect(xr.keys).toContain('service');
  expect(xr.keys.filter((key) => ['app.web', 'after'].includes(key))).toEqual([]);
  await sim.settle(healthy);
  expect(xr.status).toMatchObject({ name: xr.resource('app.web').name, up: true, replicas: 3 });
  expect(manifestOf(xr, 'app.web').spec.revisionHistoryLimit).toBe(3);
  expect(xr.keys).toContain('after');
  xr.patch({ spec: { exposed: false } });
  await sim.settle(healthy);
  expect(xr.keys).not.toContain('service');
});

test('updateAfter holds every object while a Job runs', async () => {
  const { sim, xr } = running(
    WEB_FIELDS,
    (c, tools) => {
      const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'run', image: tools.spec.image }] } };
      web(c, tools.spec, { updateAfter: [c.resource('migrate', k8s.Job, { spec: { template } })] });
    },
    { spec },
  );
  const image = () => manifestOf(xr, 'app.web').spec.template.spec.containers[0].image;
  await sim.settle(healthy);
  xr.patch({ spec: { image: 'web:2' } });
  await sim.settle();
  expect(image()).toBe('web:1');
  await sim.settle(healthy);
  expect(image()).toBe('web:2');
});

test('references follow the name that an XR keeps under a previous key', async () => {
  const build = (chart) =>
    new kplus.ConfigMap(chart, 'reader', { data: { of: new kplus.ConfigMap(chart, 'settings').name } });
  const { sim, xr } = running({}, (c) => c.resource('old', k8s.ConfigMap, {}));
  await sim.settle();
  const objects = { settings: { previousKeys: ['old'] } };
  sim.apply(platform({}, (c) => new ComposedChart(c, 'app', { build, objects })).app);
  await sim.settle();
  expect(xr.keys).toEqual(['app.reader', 'old']);
  expect(manifestOf(xr, 'app.reader').data.of).toMatch(/^shop-old-/);
});

test('a name can come from the name marker or from dnsLabel(), and an object can hold its own', async () => {
  const { xr } = await settled(
    {},
    ({ metadata }) => ({
      build(chart, { text, name }) {
        const deployment = new kplus.Deployment(chart, 'web', { containers: [{ image: 'web:1', portNumber: 80 }] });
        deployment.podMetadata.addLabel('owner', deployment.name);
        const service = deployment.exposeViaService({ name: text(dnsLabel(str`${metadata.name}-web`)) });
        new kplus.ConfigMap(chart, 'settings', {
          metadata: { name: `${name}-settings` },
          data: { host: service.name },
        });
      },
    }),
    { name: '1.shop' },
  );
  expect(xr.resource('app.web.Service').name).toMatch(/^shop-web-[0-9a-f]{8}$/);
  expect(manifestOf(xr, 'app.settings')).toMatchObject({
    metadata: { name: expect.stringMatching(/^shop-app-[0-9a-f]{8}-settings$/) },
    data: { host: xr.resource('app.web.Service').name },
  });
  expect(manifestOf(xr, 'app.web').spec.template.metadata.labels.owner).toBe(xr.resource('app.web').name);
});

test('a cluster-scoped XR can compose a namespace, and fixed names in it', async () => {
  const { xr } = await settled(
    {},
    () => ({
      build(chart) {
        const { name: namespace } = new kplus.Namespace(chart, 'home');
        new kplus.ConfigMap(chart, 'settings', { metadata: { name: 'settings', namespace } });
      },
    }),
    { scope: 'Cluster' },
  );
  expect(manifestOf(xr, 'app.settings').metadata).toMatchObject({
    name: 'settings',
    namespace: xr.resource('app.home').name,
  });
});

test('G1: text from the XR stays one value', async () => {
  const { sim, xr } = await settled(
    { note: z.string() },
    (tools) => ({
      build: (chart, { text }) =>
        new kplus.ConfigMap(chart, 'notes', {
          data: { whole: text(tools.spec.note), part: `{{ ${text(tools.spec.note)} %d` },
        }),
    }),
    { spec: { note: '' } },
  );
  for (const note of [...AWKWARD, 'xq1marker']) {
    xr.patch({ spec: { note } });
    await sim.settle();
    expect(manifestOf(xr, 'app.notes').data).toEqual({ whole: note, part: `{{ ${note} %d` });
  }
});

test('objects wait for a target that the composition makes', async () => {
  const { sim, xr } = running({}, (c) => {
    const target = new ProviderConfigTarget(c, 'cluster', { kubeconfig: { secretName: 'late' } });
    new ComposedChart(c, 'app', { target, build: (chart) => new kplus.ConfigMap(chart, 'settings') });
  });
  await sim.settle(healthy);
  expect(xr.keys).not.toContain('remote-app.settings');
  sim.apply({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'late', namespace: 'default' },
    data: { kubeconfig: btoa('{}') },
  });
  await sim.settle(healthy);
  expect(xr.keys).toContain('remote-app.settings');
  expect(xr.ready).toBe(true);
});

test('importing the library does not load cdk8s-plus', () => {
  const loaded = modulesLoadedBy("require('cdk8s-crossplane').ComposedChart").join('\n');
  expect(loaded).toContain('lib/composed-chart/');
  expect(loaded).not.toContain('cdk8s-plus-28');
});

test('every workload kind, and the policies between two, pass check and keep to their XR', async () => {
  const { app, xr } = await settled({ image: z.string().default('web:1') }, (tools) => ({
    build(chart, { text }) {
      const props = () => ({ containers: [{ image: text(tools.spec.image), portNumber: 80 }] });
      new kplus.Deployment(chart, 'web', props()).connections.allowTo(new kplus.StatefulSet(chart, 'db', props()));
      new kplus.DaemonSet(chart, 'agent', props());
      new kplus.Job(chart, 'job', props());
      new kplus.CronJob(chart, 'cron', { ...props(), schedule: Cron.daily() });
    },
  }));
  expect(xr.ready).toBe(true);
  expect(manifestOf(xr, 'app.db').spec.serviceName).toBe(xr.resource('app.db.Service').name);
  const policies = xr.keys.map((key) => manifestOf(xr, key)).filter(({ kind }) => kind === 'NetworkPolicy');
  const selectors = policies.flatMap(({ spec }) => [
    spec.podSelector,
    (spec.egress?.[0].to ?? spec.ingress[0].from)[0].podSelector,
  ]);
  expect(selectors.map(({ matchLabels }) => matchLabels[INSTANCE])).toEqual(Array(4).fill('shop-app-af9f5222'));
  expect((await check(app)).findings).toEqual([]);
});

test('a patch can take the instance label out of a selector', async () => {
  const { sim, xr } = running(
    WEB_FIELDS,
    (c, tools) =>
      web(c, tools.spec)
        .resource('web/Service', k8s.Service)
        .patch({ spec: { selector: { [INSTANCE]: null } } }),
    { spec },
  );
  await sim.settle();
  expect(Object.keys(manifestOf(xr, 'app.web.Service').spec.selector)).toEqual(['cdk8s.io/metadata.addr']);
});

describe('G9', () => {
  test('generated secrets are made once, and differ', async () => {
    const { sim, xr } = await settled({}, () => ({
      build: (chart, { text }) =>
        new kplus.Secret(chart, 'login', { stringData: { a: text(generateSecret()), b: text(generateSecret()) } }),
    }));
    const { data } = manifestOf(xr, 'app.login');
    expect(atob(data.a)).toMatch(/^\w{32}$/);
    expect(data.a).not.toBe(data.b);
    await sim.step();
    expect(manifestOf(xr, 'app.login').data).toEqual(data);
  });

  test('a secret cannot be a plain variable', () => {
    const build = (chart, { text }) => {
      const envVariables = { PASSWORD: kplus.EnvValue.fromValue(`is ${text(generateSecret())}`) };
      new kplus.Deployment(chart, 'web', { containers: [{ image: 'web:1', envVariables }] });
    };
    expect(() => synth({}, (c) => new ComposedChart(c, 'app', { build }))).toThrow(
      "a generated secret is secret, so it cannot be in a Deployment's spec",
    );
  });
});
