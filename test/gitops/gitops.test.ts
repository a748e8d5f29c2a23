import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, Chart, Duration, Testing } from 'cdk8s';
import { ControlPlane } from '../../lib/crossplane';
import { GitOps } from '../../lib/gitops';
import { parse, platform, TEMPLATE, warnings, xr, xrd } from './platform';

const warned = warnings();
const argo = { tool: 'argo-cd', repoUrl: 'https://git.example.org/platform.git' } as const;
const named = (files: Record<string, string>, name: string) =>
  Object.keys(files).find((path) => path.endsWith(`/${name}.yaml`))!;
const annotations = (files: Record<string, string>, name: string) =>
  parse(files[named(files, name)])[0].metadata.annotations ?? {};
const configMap = (chart: Chart, id: string, metadata: object, data = {}) =>
  new ApiObject(chart, id, { apiVersion: 'v1', kind: 'ConfigMap', metadata, data });

describe('stages', () => {
  test('follow from kinds and references, whatever the order of the code', () => {
    const files = platform({ tool: 'flux' }).gitops.files();
    expect(
      Object.keys(files)
        .filter((path) => /^control-plane.*yaml$/.test(path))
        .map((path) => path.slice(14)),
    ).toEqual([
      '1-core/helmrelease.flux-system.crossplane.yaml',
      '1-core/helmrepository.flux-system.crossplane.yaml',
      '1-core/namespace.shop.yaml',
      '2-packages/clusterrole.cdk8s-crossplane-aggregate-to-crossplane.yaml',
      '2-packages/configmap.crossplane-system.lib.yaml',
      '2-packages/deploymentruntimeconfig.function-kcl.yaml',
      '2-packages/deploymentruntimeconfig.provider-aws.yaml',
      '2-packages/deploymentruntimeconfig.provider-kubernetes.yaml',
      '2-packages/function.function-go-templating.yaml',
      '2-packages/function.function-kcl.yaml',
      '2-packages/managedresourceactivationpolicy.cdk8s-crossplane.yaml',
      '2-packages/provider.crossplane-contrib-provider-family-aws.yaml',
      '2-packages/provider.provider-aws-s3.yaml',
      '2-packages/provider.provider-kubernetes.yaml',
      '2-packages/serviceaccount.crossplane-system.provider-aws.yaml',
      '3-definitions/clusterproviderconfig.default.yaml',
      '3-definitions/clusterproviderconfig.edge.yaml',
      '3-definitions/compositeresourcedefinition.stores.example.org.yaml',
      '4-compositions/composition.store.yaml',
      '5-resources/bucket.shop.logs.yaml',
      '5-resources/store.shop.orders.yaml',
      '6-smoke-test/job.crossplane-system.crossplane-smoke-test.yaml',
      '6-smoke-test/role.shop.crossplane-smoke-test.yaml',
      '6-smoke-test/rolebinding.shop.crossplane-smoke-test.yaml',
      '6-smoke-test/serviceaccount.crossplane-system.crossplane-smoke-test.yaml',
    ]);
    expect(warned()).toEqual([]);
  });

  test('leave a ConfigMap that nothing mounts with the resources, unless it is placed', () => {
    const { chart, gitops } = platform({ tool: 'flux' });
    const map = configMap(chart, 'other', { name: 'lib', namespace: 'shop' });
    expect(named(gitops.files(), 'configmap.shop.lib')).toContain('/5-resources/');
    gitops.place(map, 'core');
    expect(named(gitops.files(), 'configmap.shop.lib')).toContain('/1-core/');
    expect(() => gitops.place(map, 'first' as never)).toThrow('Choose from core, packages');
  });

  test('bring forward every object that a reference fits, since it names no API group', () => {
    const { chart, gitops } = platform({ tool: 'flux' });
    const metadata = { name: 'reader', namespace: 'shop' };
    for (const group of ['a', 'b'])
      new ApiObject(chart, group, { apiVersion: `${group}.example/v1`, kind: 'Key', metadata });
    const spec = { keyRef: { kind: 'Key', name: 'reader' } };
    gitops.place(new ApiObject(chart, 'lock', { apiVersion: 'a.example/v1', kind: 'Lock', metadata, spec }), 'core');
    const paths = Object.keys(gitops.files()).filter((path) => path.includes('/key.'));
    expect(paths).toEqual(['control-plane/1-core/key.shop.reader.yaml']);
  });

  test('are all that synth writes, the same each time', () => {
    const { app, gitops } = platform({ tool: 'flux' });
    app.synth();
    const written = readdirSync(app.outdir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [path.slice(app.outdir.length + 1), readFileSync(path, 'utf8')]);
    expect(Object.fromEntries(written)).toEqual(gitops.files());
    expect(platform({ tool: 'flux' }).gitops.files()).toEqual(gitops.files());
  });

  test("of a ControlPlane go in its folder, and the tool's paths follow", () => {
    const plane = new ControlPlane(Testing.app(), 'prod');
    const files = new GitOps(plane, 'gitops', { tool: 'flux', path: './clusters/dist/' }).files();
    expect(parse(files['planes/prod/flux/1-core.yaml'])[0].spec.path).toBe(
      './clusters/dist/planes/prod/control-plane/1-core',
    );
  });
});

describe('Flux', () => {
  const files = platform({ tool: 'flux' }).gitops.files();
  const entries = Object.entries(files).filter(([path]) => path.startsWith('flux/'));

  test('gets a Kustomization a stage, each waiting on the one before', () => {
    const specs = entries.map(([, text]) => parse(text)[0]);
    expect(specs.map(({ spec }) => spec.dependsOn?.[0].name)).toEqual([
      undefined,
      ...specs.slice(0, -1).map((one) => one.metadata.name),
    ]);
    expect(specs.map(({ spec }) => spec.wait)).toEqual(Array(6).fill(true));
    expect(entries.map(([, text]) => text).join('---\n')).toMatchSnapshot();
  });

  test("holds up an XR's change for two stages at most, and a fix for healthTimeout", () => {
    const specs = entries.map(([, text]) => parse(text)[0].spec);
    const waitsForEachCommit = specs.map(({ dependsOn }) => dependsOn !== undefined && !dependsOn[0].readyExpr);
    expect(waitsForEachCommit).toEqual([false, false, false, true, true, true]);
    expect(specs.map(({ timeout }) => timeout)).toEqual(Array(6).fill('60s'));
    const slow = platform({ tool: 'flux', healthTimeout: Duration.minutes(15) }).gitops.files();
    expect(parse(slow['flux/5-resources.yaml'])[0].spec.timeout).toBe('900s');
  });

  test('is listed among the requirements', () => expect(files['requirements.md']).toContain('- Flux 2.7 or later'));

  test('never prunes an XRD, a Provider, or what a Provider runs on', () => {
    const kept = (name: string) => annotations(files, name)['kustomize.toolkit.fluxcd.io/prune'] === 'disabled';
    expect(
      [
        'compositeresourcedefinition.stores.example.org',
        'provider.provider-aws-s3',
        'deploymentruntimeconfig.provider-aws',
        'serviceaccount.crossplane-system.provider-aws',
      ].map(kept),
    ).toEqual([true, true, true, true]);
    expect(['composition.store', 'store.shop.orders'].map(kept)).toEqual([false, false]);
  });

  test.each(['composition.store', 'configmap.crossplane-system.lib'])('does not substitute in %s', (name) => {
    expect(annotations(files, name)['kustomize.toolkit.fluxcd.io/substitute']).toBe('disabled');
  });

  test('runs the smoke test again after any change', () => {
    const { chart, gitops } = platform({ tool: 'flux' });
    configMap(chart, 'more', { name: 'more', namespace: 'shop' });
    const job = named(files, 'job.crossplane-system.crossplane-smoke-test');
    expect(parse(gitops.files()[job])[0].spec.template).not.toEqual(parse(files[job])[0].spec.template);
    expect(parse(files[job])[0].metadata.annotations['kustomize.toolkit.fluxcd.io/force']).toBe('enabled');
  });
});

describe('Argo CD', () => {
  const files = platform(argo).gitops.files();

  test('gets waves, dry-run options and protection', () => {
    expect(annotations(files, 'compositeresourcedefinition.stores.example.org')).toEqual({
      'argocd.argoproj.io/sync-wave': '300',
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false,SkipDryRunOnMissingResource=true',
    });
    expect(annotations(files, 'namespace.shop')).toEqual({ 'argocd.argoproj.io/sync-wave': '100' });
    expect(files['requirements.md']).toContain('argocd-cm.patch');
    expect(parse(files['argo-cd/application.yaml'])[0].spec.source.path).toBe('dist/control-plane');
    expect(`${files['argo-cd/application.yaml']}---\n${files['argo-cd/argocd-cm.patch']}`).toMatchSnapshot();
  });

  test('runs the smoke test in the last wave and not as a hook, so that no sync waits for an XR', () => {
    const { chart, gitops } = platform(argo);
    configMap(chart, 'late', { name: 'late', namespace: 'shop', annotations: { 'argocd.argoproj.io/sync-wave': '7' } });
    const job = 'job.crossplane-system.crossplane-smoke-test';
    expect(annotations(files, job)).toEqual({
      'argocd.argoproj.io/sync-wave': '500',
      'argocd.argoproj.io/sync-options': 'Force=true,Replace=true',
    });
    expect(annotations(gitops.files(), job)['argocd.argoproj.io/sync-wave']).toBe('507');
    const [before, after] = [files, gitops.files()].map((one) => parse(one[named(one, job)])[0].spec);
    expect(after.template).not.toEqual(before.template);
    expect(before.activeDeadlineSeconds).toBeUndefined();
  });

  test("keeps the user's own wave, within the stage, and options", () => {
    const { chart, gitops } = platform(argo);
    const own = { 'argocd.argoproj.io/sync-wave': '-1', 'argocd.argoproj.io/sync-options': 'Replace=true' };
    configMap(chart, 'own', { name: 'own', namespace: 'shop', annotations: own });
    expect(annotations(gitops.files(), 'configmap.shop.own')).toEqual({
      ...own,
      'argocd.argoproj.io/sync-wave': '499',
    });
  });
});

test.each([
  [{ tool: 'flux' }, 'kustomize.toolkit.fluxcd.io/prune', 'enabled', 'enabled'],
  [
    argo,
    'argocd.argoproj.io/sync-options',
    'Prune=confirm',
    'Prune=confirm,Delete=false,SkipDryRunOnMissingResource=true',
  ],
])("with %j, what an XRD's own annotation says about pruning stands", (props: any, key, own, expected) => {
  const { chart, gitops } = platform(props);
  xrd(chart, 'Site').metadata.addAnnotation(key, own);
  expect(annotations(gitops.files(), 'compositeresourcedefinition.sites.example.org')[key]).toBe(expected);
});

test('kubectl gets the manifests untouched, and a script with the waits', () => {
  const files = platform({ tool: 'kubectl' }).gitops.files();
  expect(parse(files[named(files, 'composition.store')])[0].spec.pipeline[0].input.inline.template).toBe(TEMPLATE);
  expect(annotations(files, 'composition.store')).toEqual({});
  expect(files['kubectl/apply.sh']).toMatchSnapshot();
});

describe('Helm', () => {
  test("keeps a target's account out of templates/", () => {
    expect(Object.keys(platform({ tool: 'helm' }).gitops.files())).toContain('../targets/edge/access.yml');
  });

  test('is refused text that it would delete', () => {
    const { chart, gitops } = platform({ tool: 'helm' });
    configMap(chart, 'odd', { name: 'odd' }, { text: 'a <no value> b' });
    expect(() => gitops.files()).toThrow('[platform/odd] Helm would delete');
  });
});

describe('a first sync that would fail', () => {
  test('on an object written twice is refused', () => {
    const { app, gitops } = platform({ tool: 'flux' });
    xr(new Chart(app, 'again'), 'Store', 'orders', 'shop');
    expect(() => gitops.files()).toThrow('[again/orders] platform/orders also writes Store.example.org shop/orders');
  });

  test('on an XR without a namespace is refused for Flux', () => {
    const { chart, gitops } = platform({ tool: 'flux' });
    xr(chart, 'Store', 'homeless');
    expect(() => gitops.files()).toThrow('[platform/homeless] Flux refuses a Store with no namespace');
  });

  test('on a namespace that nothing creates is warned of, once', () => {
    const { chart, gitops } = platform({ tool: 'flux', existingNamespaces: ['known'] });
    for (const [id, namespace] of Object.entries({ a: 'lost', b: 'lost', c: 'known' }))
      xr(chart, 'Store', id, namespace);
    gitops.files();
    expect(warned()).toEqual([expect.stringContaining('[platform/a] Nothing here creates the namespace "lost"')]);
  });
});

test.each([
  [{ tool: 'argocd' }, 'Choose from flux, argo-cd, kubectl, helm'],
  [{ tool: 'argo-cd' }, 'needs repoUrl'],
  [{ tool: 'argo-cd', repoUrl: 'https://me:pw@git.example.org/a' }, 'holds a password'],
  [{ tool: 'flux', healthTimeout: Duration.seconds(5) }, '30 s or more'],
  [{ tool: 'flux', path: '../dist' }, "from the repository's root"],
  [{ tool: 'flux', namePrefix: 'My Platform' }, 'lower-case'],
  [{ tool: 'flux', sourceRef: { kind: 'Git', name: 'a' } }, 'one of GitRepository'],
])('%j is refused', (props, message) => {
  expect(() => new GitOps(Testing.app(), 'gitops', props as never)).toThrow(message);
});
