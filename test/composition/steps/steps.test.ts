import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Chart, Testing } from 'cdk8s';
import {
  AutoReadyStep,
  Composition,
  CrossplaneSettings,
  EnvironmentConfigsStep,
  ExtraResourcesStep,
  FunctionStep,
  installRequirements,
  k8s,
  KclModule,
  KclStep,
  PatchAndTransformStep,
  Xrd,
} from 'cdk8s-crossplane';
import { z } from 'zod';
import { parseYaml } from '../../../lib/manifests/yaml';
import { Bucket } from '../../../imports/kinds/s3.aws.m.upbound.io/v1beta1/Bucket';

const root = mkdtempSync(join(tmpdir(), 'steps-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}
const fileOf = (text: string | Buffer) => join(folderOf({ 'main.k': text }), 'main.k');

function setUp({ stepsOnly = false, status = z.object({}) } = {}) {
  const app = Testing.app({ outdir: root });
  const chart = new Chart(app, 'platform');
  const xrd = new Xrd(chart, 'xrd', { group: 'example.org', kind: 'App', spec: z.object({ a: z.string() }), status });
  const composition = new Composition(chart, 'app', { xrd, stepsOnly });
  const written = (kind: string) => (parseYaml(app.synthYaml()) as any[]).find((one) => one?.kind === kind);
  return { chart, composition, written, pipeline: () => written('Composition').spec.pipeline };
}
const custom = { package: 'example.org/team/function-custom:v1.0.0' };

test.each([
  [
    ExtraResourcesStep,
    (names) => ({ resources: Object.fromEntries(names.map((name) => [name, { kind: k8s.Namespace, name }])) }),
  ],
  [EnvironmentConfigsStep, (names) => ({ configs: names.map((name) => ({ name })) })],
])('a step that fetches has a new name when it asks for something else: %#', (Fetching: any, propsOf) => {
  const nameOf = (id, ...names) => {
    const { composition, pipeline } = setUp({ stepsOnly: true });
    new Fetching(composition, id, propsOf(names));
    return pipeline()[0].step;
  };
  expect(nameOf('fetch', 'a')).toMatch(/^fetch-[0-9a-f]{8}$/);
  expect(nameOf('fetch', 'a')).toBe(nameOf('fetch', 'a'));
  expect(new Set([nameOf('fetch', 'a'), nameOf('fetch', 'b'), nameOf('fetch', 'a', 'b')]).size).toBe(3);
  expect(nameOf('x'.repeat(63), 'a')).toHaveLength(63);
});

test('steps keep their order on each side of the typed one', () => {
  const { composition, pipeline } = setUp();
  expect(pipeline().map(({ step }) => step)).toEqual(['render']);
  new FunctionStep(composition, 'z', custom);
  new FunctionStep(composition, 'first', { ...custom, position: 'before' });
  new FunctionStep(composition, 'a', custom);
  expect(
    pipeline()
      .map(({ step }) => step)
      .join(' '),
  ).toBe('first note-earlier-verdict render note-verdict z a restore-verdict');
});

test('a step installs its function once, and is granted and activated its kinds', () => {
  const { chart, composition, pipeline } = setUp({ stepsOnly: true });
  new FunctionStep(composition, 'one', {
    ...custom,
    composes: [k8s.Job, Bucket],
    credentials: { api: { secretName: 'key' } },
  });
  new FunctionStep(composition, 'two', { ...custom, looksUp: [k8s.Ingress] });
  new CrossplaneSettings(chart, 'settings', { namespace: 'xp', packages: { 'function-custom': { name: 'ours' } } });
  const { packages, rules, activate } = installRequirements(chart);
  expect(packages.map(({ name }) => name)).toEqual(['ours']);
  expect(activate).toEqual(['buckets.s3.aws.m.upbound.io']);
  const verbs = (resource) => rules.find(({ resources }) => resources.includes(resource))?.verbs;
  expect(verbs('jobs')).toContain('create');
  expect(verbs('ingresses')).toEqual(['get', 'list', 'watch']);
  expect(pipeline()[0]).toEqual({
    step: 'one',
    functionRef: { name: 'ours' },
    credentials: [{ name: 'api', source: 'Secret', secretRef: { namespace: 'xp', name: 'key' } }],
  });
});

test("the Xrd's contract can be kept by a step, and must be kept by something", () => {
  const { composition, pipeline } = setUp({ stepsOnly: true, status: z.object({ arn: z.string() }) });
  new AutoReadyStep(composition, 'ready');
  expect(pipeline).toThrow(/status.arn is part of the XRD's contract.*writesStatus/);
  const patches = [
    { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.arn', toFieldPath: 'status.arn' },
  ] as const;
  new PatchAndTransformStep(composition, 'bucket', { resources: { bucket: { kind: Bucket, patches } } });
  expect(pipeline()[1].input.resources[0].base).toEqual({ apiVersion: Bucket.apiVersion, kind: 'Bucket' });
});

test.each([
  '  # indented\nitems = []\n\n\n',
  'a = "${b} {{ c }}"  \n\tb = 1',
  'a = 1\r\nb = 2\r\n',
  `# ü 🙂 \u2028\n---\na = "${'long words '.repeat(40)}"\n`,
])('KCL reaches the YAML byte for byte, with or without a byte order mark: %j', (source) => {
  const { composition, pipeline } = setUp({ stepsOnly: true });
  new KclStep(composition, 'clean', { file: fileOf(source) });
  new KclStep(composition, 'marked', { file: fileOf(`\uFEFF${source}`) });
  expect(pipeline().map(({ input }) => input.spec.source)).toEqual([source, source]);
});

test("a module's folders are rebuilt in the pod, without its tests", () => {
  const { chart, composition, written, pipeline } = setUp({ stepsOnly: true });
  const files = {
    'kcl.mod': '[package]\r\nname = "our_lib"\r\n',
    'gcp/iam.k': 'a = 1\n',
    'a_test.k': '',
    '.cache/x.k': '',
  };
  const module = new KclModule(chart, 'lib', { folder: folderOf(files) });
  new KclStep(composition, 'kcl', {
    file: fileOf('import our_lib.gcp\nimport k8s.api\n'),
    modules: [module],
    dependencies: { k8s: '1.31' },
  });
  new CrossplaneSettings(chart, 'settings', { namespace: 'xp' });

  expect(pipeline()[0].input.spec.dependencies).toBe('k8s = "1.31"\nour_lib = { path = "/kcl-modules/our_lib" }');
  const { metadata, data } = written('ConfigMap');
  expect([metadata.namespace, Object.keys(data)]).toEqual(['xp', ['gcp.iam.k', 'kcl.mod']]);
  const pod = written('DeploymentRuntimeConfig').spec.deploymentTemplate.spec.template.spec;
  expect(pod.volumes[0].configMap).toMatchObject({
    name: metadata.name,
    items: [{}, { key: 'gcp.iam.k', path: 'gcp/iam.k' }],
  });
  expect(pod.containers[0]).toMatchObject({
    volumeMounts: [{ mountPath: '/kcl-modules/our_lib' }],
    resources: { requests: { memory: '512Mi' } },
  });
});

test.each([
  [/is not a file/, (c) => new KclStep(c, 's', { file: join(root, 'missing.k') })],
  [/is empty/, (c) => new KclStep(c, 's', { file: fileOf('\n') })],
  [/not UTF-8/, (c) => new KclStep(c, 's', { file: fileOf(Buffer.from('a = "\xe9"', 'latin1')) })],
  [/over 1 MiB/, (c) => new KclStep(c, 's', { file: fileOf('#'.repeat(2 ** 20 + 1)) })],
  [
    /main.k:5 imports helpers/,
    (c) => new KclStep(c, 's', { file: fileOf('"""\nimport x\n"""\nimport regex\nimport helpers\n') }),
  ],
  [/imports \.near/, (c) => new KclStep(c, 's', { file: fileOf('import .near\n') })],
  [/names no package/, (c) => new KclModule(Chart.of(c), 'm', { folder: folderOf({ 'kcl.mod': '' }) })],
  [/has a step named "render"/, (c) => new AutoReadyStep(c, 'render')],
  [/status.typo is not declared/, (c) => new FunctionStep(c, 's', { ...custom, writesStatus: ['typo'] })],
  [/cannot compose a Namespace/, (c) => new FunctionStep(c, 's', { ...custom, composes: [k8s.Namespace] })],
  [
    /spec.a is an expression/,
    (c) => new FunctionStep(c, 's', { ...custom, input: { apiVersion: 'a/v1', kind: 'A', a: c.xr.spec.a } }),
  ],
  [/cannot be in a loop/, (c) => c.forEach(['a'], { key: (item) => item }, (each) => new AutoReadyStep(each, 's'))],
  [/Set key.namespace/, (c) => new ExtraResourcesStep(c, 's', { resources: { key: { kind: k8s.Secret, name: 'a' } } })],
  [/not inside a Composition/, (c) => new AutoReadyStep(Chart.of(c), 's')],
])('a mistake is refused: %s', (message, make) => {
  expect(() => make(setUp().composition)).toThrow(message);
});

test('stepsOnly needs a step, and takes no typed resource', () => {
  const { composition, pipeline } = setUp({ stepsOnly: true });
  expect(pipeline).toThrow(/needs a step/);
  expect(() => composition.resource('a', k8s.ConfigMap, {})).toThrow(/needs the typed step/);
});
