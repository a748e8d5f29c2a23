import { audit } from '../../lib/checks/audit';
import { check } from '../../lib/checks/check';
import { diff } from '../../lib/checks/diff';
import { scratchFolder } from '../manifests/scratch-folder';
import { asYaml, configMap, gates, platform } from './diff/platform';

const template = (kind) => `{{- if .Values.on }}\napiVersion: v1\nkind: ${kind}\nmetadata: { name: a }\n{{- end }}\n`;
const repository = (more = {}) =>
  scratchFolder({
    'platform.yaml': asYaml(...platform({ config: configMap('a') })),
    'tools/launch.json': '{\n // A comment.\n "group": { "kind": "build" },\n}',
    'chart/Chart.yaml': 'apiVersion: v2\nname: demo\n',
    'chart/values.yaml': 'on: true\n',
    'chart/templates/one.yaml': template('ConfigMap'),
    ...more,
  });

test("check reads the rest, and names a chart's templates", async () => {
  const { findings, checked } = await check(repository());
  expect(checked.compositions).toBe(1);
  expect(findings.filter(({ id }) => id === 'not-rendered')).toMatchObject([
    { level: 'unchecked', message: expect.stringContaining('templates/one.yaml') },
  ]);
});

test('diff blocks only when the chart changes', async () => {
  expect(await diff(repository(), repository())).toMatchObject({ ok: true, notChecked: [{ blocking: false }] });
  expect(gates(await diff(repository(), repository({ 'chart/values.yaml': 'on: false\n' })))).toEqual([
    'not-checked:chart',
  ]);
});

test('audit is incomplete if the chart has a Composition', async () => {
  expect((await audit(repository())).verdict).toBe('sound');
  expect((await audit(repository({ 'chart/templates/one.yaml': template('Composition') }))).verdict).toBe('incomplete');
});
