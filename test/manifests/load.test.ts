import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, App, Chart } from 'cdk8s';
import { describeOrigin, loadManifests } from '../../lib/manifests/load';
import { scratchFolder } from './scratch-folder';

const manifest = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
const yaml = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const names = (input) => loadManifests(input).map((loaded) => loaded.manifest.metadata?.name);
const file = (content, name = 'in.yaml') => join(scratchFolder({ [name]: content }), name);

describe('files', () => {
  const two = [manifest('a'), manifest('b')];

  test.each([
    ['YAML', `${yaml('a')}---\n${yaml('b')}`],
    ['CRLF and a BOM', `\uFEFF---\n${yaml('a')}--- \n${yaml('b')}`.replaceAll('\n', '\r\n')],
    ['comments and empty documents', `# top\n---\n---\n${yaml('a')}---\n# none\n---\n${yaml('b')}---\n`],
    ['a List', JSON.stringify({ apiVersion: 'v1', kind: 'List', metadata: {}, items: two }, null, '\t')],
    ['a JSON array', JSON.stringify(two)],
    ['JSON lines', two.map((one) => JSON.stringify(one)).join('\n')],
  ])('%s gives the same manifests', (_form, content) => {
    expect(loadManifests(file(content)).map((loaded) => loaded.manifest)).toEqual(two);
  });

  test('a folder is read in order, once, past everything that is no manifest', () => {
    const folder = scratchFolder({
      'b.yml': yaml('b'),
      'a/deep.YAML': yaml('a'),
      'c.json': JSON.stringify(manifest('c')),
      'README.md': yaml('readme'),
      'Chart.yaml': 'apiVersion: v2\nname: chart\n',
      'values.yaml': '- 1\n',
      'tsconfig.json': '{ // comment\n "a": [,] }',
      'node_modules/x.yaml': yaml('module'),
      '.git/x.yaml': yaml('hidden'),
    });
    symlinkSync(folder, join(folder, 'a/loop'));
    symlinkSync('self', join(folder, 'self'));
    symlinkSync('gone', join(folder, 'dangling'));
    expect(names([folder, join(folder, 'b.yml')])).toEqual(['a', 'b', 'c']);
  });

  test.each([
    [`${yaml('a')}---\n# note\napiversion: v1\nkind: Secret\nmetadata: {}\n`, /in\.yaml:7: .* it has no apiVersion/],
    [yaml('no'), /in\.yaml:1: .* metadata\.name is read as false, not as text\. Put it in quotes/],
    [`${yaml('a')} bad: [\n`, /in\.yaml:5: this is not valid YAML/],
    [Buffer.from(`\uFEFF${yaml('a')}`, 'utf16le'), /in\.yaml is not UTF-8 text/],
  ])('a broken manifest in a folder is not passed over (%#)', (content, message) => {
    expect(() => loadManifests(scratchFolder({ 'in.yaml': content }))).toThrow(message);
  });

  test('a named file must exist, hold manifests, and be within the limit', () => {
    expect(() => loadManifests('no/such.yaml')).toThrow('Cannot read no/such.yaml: no such file or directory.');
    expect(() => loadManifests(file('words\n'))).toThrow(
      'in.yaml:1: this is not a Kubernetes manifest: it is a string',
    );
    const large = file('');
    truncateSync(large, 64 * 1024 * 1024 + 1);
    expect(() => loadManifests(large)).toThrow('is larger than 64 MiB');
  });
});

describe.each(['\n', '\r\n'])('lines, ending in %j', (ending) => {
  const lines = [
    ...yaml('a').trim().split('\n'),
    '---',
    '# the second',
    'kind: List',
    'items:',
    '- apiVersion: v1',
    '  kind: Composition',
    '  spec:',
    '    empty:',
    '    flow: {a: 1,',
    '      b: [x,',
    '        z]}',
    '    pipeline:',
    '      -',
    '      # a step',
    '      - step: one',
    '        "template": |',
    '          first',
    '          second',
    '        quoted: "a\\nb"',
  ];

  test.each([
    [[], undefined, 9],
    [['spec', 'empty'], undefined, 12],
    [['spec', 'flow', 'b', 1], undefined, 15],
    [['spec', 'pipeline', 1], undefined, 19],
    [['spec', 'pipeline', 1, 'template'], undefined, 20],
    [['spec', 'pipeline', 1, 'template'], 2, 22],
    [['spec', 'pipeline', 1, 'quoted'], 2, 23],
    [['spec', 'pipeline', 7, 'absent'], undefined, 16],
  ])('%j, line %s of its text, is on line %i', (path, lineInValue, line) => {
    const source = file(lines.join(ending));
    expect(describeOrigin(loadManifests(source)[1], path, lineInValue)).toBe(`${source}:${line}`);
  });
});

describe('constructs', () => {
  function twoCharts() {
    const app = new App();
    const charts = ['one', 'two'].map((id) => new Chart(app, id));
    const objects = charts.map((chart) => new ApiObject(chart, 'map', manifest(chart.node.id)));
    return { app, charts, objects };
  }

  test('an app gives every object with its path, and a chart its own', () => {
    const { app, charts } = twoCharts();
    expect(loadManifests(app).map((loaded) => describeOrigin(loaded, ['data']))).toEqual(['one/map', 'two/map']);
    expect(names([charts[1], manifest('plain')])).toEqual(['two', 'plain']);
  });

  test('validation and toJson run once', () => {
    const { app, charts, objects } = twoCharts();
    const validate = jest.fn(() => []);
    app.node.addValidation({ validate });
    const toJson = jest.spyOn(objects[0], 'toJson');
    expect(names([...charts, app])).toEqual(['one', 'two']);
    expect([validate.mock.calls.length, toJson.mock.calls.length]).toEqual([1, 1]);
  });

  test('a failed validation is reported as synth reports it, even one that loads the app', () => {
    const { app, charts } = twoCharts();
    charts[1].node.addValidation({ validate: () => [`saw ${names(app).length}`] });
    expect(() => loadManifests(charts[0])).toThrow('Validation failed with the following errors:\n  [two] saw 2');
  });
});
