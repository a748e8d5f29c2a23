import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { code, codeBlock, prose, table } from '../../lib/cli/docs/markdown';
import { parseYaml } from '../../lib/manifests/yaml';
import { scratchFolder } from '../manifests/scratch-folder';
import { runCommand } from './run-command';

const stores = (): any => parseYaml(readFileSync(join(__dirname, 'fixtures/stores.xrd.yaml'), 'utf8'))[0];
const PAGE = 'stores.platform.example.org.md';

async function documented(manifests, output = scratchFolder()) {
  const result = await runCommand('docs', scratchFolder({ 'all.json': JSON.stringify(manifests) }), '--output', output);
  return { ...result, output, read: (name) => readFileSync(join(output, name), 'utf8') };
}

async function exampleFor(spec) {
  const xrd = stores();
  xrd.spec.versions[0].schema.openAPIV3Schema.properties.spec = { type: 'object', ...spec };
  const { read, stderr } = await documented([xrd]);
  const [xr] = parseYaml(/```yaml\n([^]*?)```/.exec(read(PAGE))![1]) as any;
  return { spec: xr.spec, stderr, page: read(PAGE) };
}

test('a page has an example, the fields, the rules, the status and the choice of compositions', async () => {
  const composition = (name, kind) => ({
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: `store-${name}`, labels: { cloud: name } },
    spec: { compositeTypeRef: { apiVersion: 'platform.example.org/v1', kind } },
  });
  const compositions = [composition('gcp', 'Store'), composition('aws', 'Store'), composition('other', 'Queue')];
  const { code: exit, stderr, read } = await documented([stores(), ...compositions]);
  expect({ exit, stderr }).toEqual({ exit: 0, stderr: '' });
  expect(read(PAGE)).toContain('| `spec.backup.days` | integer |  | `7` |');
  expect(read(PAGE)).not.toContain('store-other');
  expect(read(PAGE)).toMatchSnapshot();
  expect(read('apis.md')).toContain(`| [Store](${PAGE}) | \`platform.example.org\` | Object storage for one team. |`);
});

test.each([
  [{ type: 'string', pattern: '^arn:aws:iam::\\d{12}:role/[\\w+=,.@-]+$' }, 'arn:aws:iam::111111111111:role/a'],
  [{ type: 'string', pattern: '^(eu|us)-[a-z]+-[2-9]$', minLength: 8 }, 'eu-aaa-2'],
  [{ type: 'string', format: 'date-time' }, '2024-01-10T00:00:00Z'],
  [{ type: 'string', minLength: 7 }, 'fieldxx'],
  [{ type: 'string', example: 'mine' }, 'mine'],
  [{ type: 'integer', minimum: 20, exclusiveMinimum: true, multipleOf: 10 }, 30],
  [{ type: 'number', minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true }, 0.5],
  [{ type: 'array', minItems: 2, 'x-kubernetes-list-type': 'set', items: { type: 'integer' } }, [1, 2]],
  [{ type: 'object', additionalProperties: { type: 'boolean' } }, { key1: true }],
])('the example of %j is %j', async (field, value) => {
  const example = await exampleFor({ required: ['field'], properties: { field } });
  expect(example).toMatchObject({ spec: { field: value }, stderr: '' });
});

test('the example meets the rules', async () => {
  const { spec, stderr } = await exampleFor({
    required: ['min', 'max'],
    properties: { min: { type: 'integer' }, max: { type: 'integer' }, a: { type: 'string' }, b: { type: 'string' } },
    'x-kubernetes-validations': [{ rule: 'self.min < self.max' }, { rule: 'has(self.a) != has(self.b)' }],
  });
  expect(spec.min).toBeLessThan(spec.max);
  expect(['a' in spec, 'b' in spec].sort()).toEqual([false, true]);
  expect(stderr).toBe('');
});

test('an example that is not valid says so, on the page and on the screen', async () => {
  const field = { type: 'string', 'x-kubernetes-validations': [{ rule: 'self.size() == 123', message: 'wrong word' }] };
  const { stderr, page } = await exampleFor({ required: ['field'], properties: { field } });
  expect(stderr).toMatch(/^warning: .*the example of Store v1 may not be valid: spec.field: .*wrong word/);
  expect(page).toMatch(/Adjust this before you apply it: .*wrong word/);
});

test('an example that cannot be checked says so', async () => {
  const { stderr } = await exampleFor({
    required: ['field'],
    properties: { field: { type: 'string', format: 'isbn' } },
  });
  expect(stderr).toMatch(/may not be valid: .*isbn/);
});

test("running again removes the page of an XRD that is gone, and none of the user's", async () => {
  const { output } = await documented([stores()]);
  writeFileSync(join(output, 'README.md'), 'Mine.');
  const renamed = stores();
  renamed.spec.names = { kind: 'Depot', plural: 'depots' };
  expect((await documented([renamed], output)).stdout).toContain('Removed 1 page');
  expect(readdirSync(output).sort()).toEqual(['README.md', 'apis.md', 'depots.platform.example.org.md']);
});

test('a page that was only reformatted is replaced, and one with a new minus sign is not', async () => {
  const { output, read } = await documented([stores()]);
  const page = read(PAGE);
  writeFileSync(join(output, PAGE), await format(page, { parser: 'markdown', singleQuote: true, endOfLine: 'crlf' }));
  expect([(await documented([stores()], output)).stderr, read(PAGE)]).toEqual(['', page]);

  writeFileSync(join(output, PAGE), page.replace(/ (\d)/, ' -$1'));
  expect((await documented([stores()], output)).stderr).toContain('was edited');
});

test('an XRD may be given twice, but not in two forms, and there must be one', async () => {
  expect(await documented([stores(), stores()])).toMatchObject({ code: 0, stdout: expect.stringContaining('1 XRD ') });
  const other = stores();
  other.spec.scope = 'Cluster';
  expect(await documented([stores(), other])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('defined differently'),
  });
  expect(await documented([])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no CompositeResourceDefinition'),
  });
});

test('text stays text in Markdown', () => {
  expect(prose('# <b>a</b> [x](y) *z* snake_case `<k>`\nmore\n\nnext')).toBe(
    '\\# \\<b\\>a\\</b\\> \\[x\\](y) \\*z\\* snake_case `<k>` more<br>next',
  );
  expect(code('a `b`\nc')).toBe('`` a `b` c ``');
  expect(codeBlock('yaml', 'a: ```\n')).toBe('````yaml\na: ```\n````');
  expect(table(['h'], [['a|b']])).toBe('| h |\n| --- |\n| a\\|b |');
});

test('rules on status are left out, since the reader cannot break them', async () => {
  const xrd = stores();
  const { spec, status } = xrd.spec.versions[0].schema.openAPIV3Schema.properties;
  spec['x-kubernetes-validations'] = [{ rule: 'true', message: 'on spec' }];
  status['x-kubernetes-validations'] = [{ rule: 'true', message: 'on status' }];
  status.properties.arn['x-kubernetes-validations'] = [{ rule: 'true', message: 'on status.arn' }];
  const page = (await documented([xrd])).read(PAGE);
  expect(page).toContain('| on spec |');
  expect(page).not.toContain('on status');
});
