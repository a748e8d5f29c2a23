// Folders that are read through the real Kustomize, in kubectl, and the real Helm.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, diff } from '../../lib/checks';
import { loadManifests } from '../../lib/manifests/load';
import { printYaml } from '../../lib/manifests/print';
import { api } from '../checks/manifests';
import { committed, scratchFolder } from '../manifests/scratch-folder';
import { requirePrograms } from './servers/search-path';

beforeAll(() => {
  requirePrograms('kubectl', 'helm');
  delete process.env.CDK8S_CROSSPLANE_BUILD;
});
afterAll(() => {
  process.env.CDK8S_CROSSPLANE_BUILD = 'false';
});

const map = (name, size) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  size: ${size}\n`;
const messages = async (files) => (await check(scratchFolder(files))).findings.map(({ message }) => message);

describe('Kustomize', () => {
  const overlay = {
    'base/kustomization.yaml': 'resources: [map.yaml]',
    'base/map.yaml': map('settings', 'small'),
    'extra/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [map.yaml]',
    'extra/map.yaml': map('extra', 'small'),
    'prod/patch.yaml': map('settings', 'large'),
    'prod/app.conf': 'text',
    'prod/kustomization.yaml': `
resources: [../base]
components: [../extra]
namePrefix: prod-
patches: [{ path: patch.yaml }]
configMapGenerator: [{ name: files, files: [key=app.conf] }]`,
  };

  test('patches, components and generators are built, and each object keeps its file', async () => {
    const folder = scratchFolder(overlay);
    const built = loadManifests(folder).map(({ manifest, origin }) => [
      origin.file?.slice(folder.length),
      manifest.data,
    ]);
    expect(Object.fromEntries(built)).toEqual({
      '/base/map.yaml': { size: 'large' },
      '/extra/map.yaml': { size: 'small' },
      '/prod/kustomization.yaml': { key: 'text' },
    });
    expect(await messages(overlay)).toEqual([]);
  });

  test('a change to a patch is compared, against a git ref', async () => {
    const folder = committed(scratchFolder(overlay));
    writeFileSync(join(folder, 'prod/patch.yaml'), map('settings', 'huge'));
    expect(await diff('HEAD', join(folder, 'prod'))).toMatchObject({
      notChecked: [],
      changes: [{ fields: [{ path: 'data.size', before: 'large', after: 'huge' }] }],
    });
  });

  test.each([
    ['patches: [{ path: patch.yaml }]', /(kubectl|kustomize) failed: .*no (resource )?match/],
    ['components: [example.invalid/a/b]', /needs example.invalid\/a\/b, and nothing is fetched/],
    ['patches: [{ path: "https://example.invalid/a" }]', /nothing is fetched/],
    ['transformers: [patch.yaml]', /has transformers/],
  ])('with %s, the note names the cause', async (setting, cause) => {
    const files = { 'a.yaml': map('a', 'a'), 'patch.yaml': map('other', 'b') };
    const notes = await messages({ ...files, 'kustomization.yaml': `resources: [a.yaml]\n${setting}` });
    expect(notes).toContainEqual(expect.stringMatching(cause));
  });

  test('dist/ reads the same with and without the programs', () => {
    const read = () => loadManifests(join(__dirname, '../../dist')).map(({ manifest }) => manifest);
    const withPrograms = read();
    process.env.CDK8S_CROSSPLANE_BUILD = 'false';
    const without = read();
    delete process.env.CDK8S_CROSSPLANE_BUILD;
    expect(without).toEqual(withPrograms);
  });
});

describe('Helm', () => {
  const chart = {
    'other.yaml': map('other', 'a'),
    'chart/Chart.yaml': 'apiVersion: v2\nname: demo\nversion: 1.0.0\n',
    'chart/values.yaml': 'size: small\n',
    'chart/templates/_names.tpl': '{{- define "name" }}{{ .Chart.Name }}{{ end }}',
    'chart/templates/map.yaml': `${map('{{ include "name" . }}', '{{ .Values.size }}')}  salt: {{ randAlpha 12 }}\n`,
  };

  test('a chart is rendered with its default values', async () => {
    expect(loadManifests(scratchFolder(chart))).toMatchObject([
      {
        manifest: { metadata: { name: 'demo' }, data: { size: 'small' } },
        origin: { file: expect.stringMatching(/chart\/templates\/map.yaml$/) },
      },
      { manifest: { metadata: { name: 'other' } } },
    ]);
    expect(await messages(chart)).toEqual([]);
  });

  test('diff sees no change in a random value, and blocks on a change, since a release may have other values', async () => {
    const folder = committed(scratchFolder(chart));
    expect(await diff('HEAD', folder)).toMatchObject({ ok: true, changes: [], notChecked: [] });
    writeFileSync(join(folder, 'chart/values.yaml'), 'size: large\n');
    expect(await diff('HEAD', folder)).toMatchObject({
      changes: [{ fields: expect.arrayContaining([expect.objectContaining({ after: 'large' })]) }],
      notChecked: [{ id: 'not-checked:chart', blocking: true }],
    });
  });

  test("a function's template that a chart includes as a file is not taken for Helm's", async () => {
    const files = {
      'chart/Chart.yaml': chart['chart/Chart.yaml'],
      'chart/files/api.yaml': printYaml(api('# {{ .observed.composite.resource.kind }}')),
      'chart/templates/api.yaml': '{{ .Files.Get "files/api.yaml" }}',
    };
    const { findings, checked } = await check(scratchFolder(files), { exclude: ['files'] });
    expect(checked.xrs).toBeGreaterThan(0);
    expect(findings.map(({ id }) => id)).not.toContain('rewritten-in-delivery');
  });

  test('a chart that needs a value is left out, with what Helm said', async () => {
    const files = { ...chart, 'chart/templates/more.yaml': '{{ required "give a size" .Values.other }}' };
    expect(await messages(files)).toEqual([expect.stringMatching(/helm failed: .*give a size.*map.yaml, .*more.yaml/)]);
  });
});
