import {
  appendFileSync,
  copyFileSync,
  cpSync,
  existsSync,
  readFileSync,
  readdirSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { basename, join, resolve } from 'node:path';
import { format } from 'prettier';
import ts from 'typescript';
import { parseYaml } from '../../lib/manifests/yaml';
import { scratchFolder } from '../manifests/scratch-folder';
import { archiveOf, packageFile } from './packages';
import { runCommand } from './run-command';

const WIDGETS = join(__dirname, 'fixtures/widgets.crd.yaml');
const STORES = join(__dirname, 'fixtures/stores.xrd.yaml');
const WIDGET = 'shop.example.org/v1beta2/Widget.ts';
const widgets = readFileSync(WIDGETS, 'utf8');

const source = (text) => join(scratchFolder({ 'in.yaml': text }), 'in.yaml');
const read = (folder, path) => readFileSync(join(folder, path), 'utf8');
const contents = (folder) =>
  Object.fromEntries(
    (readdirSync(folder, { recursive: true }) as string[])
      .filter((path) => path.endsWith('.ts'))
      .sort()
      .map((path) => [path, read(folder, path)]),
  );

async function imported(...args) {
  const output = scratchFolder();
  expect(await runCommand('import', ...args, '--output', output)).toMatchObject({ code: 0 });
  return output;
}

describe('the generated kinds', () => {
  test('are one file a served version, and an index a group with the preferred one', async () => {
    const files = contents(await imported(WIDGETS));
    expect(Object.keys(files)).toEqual(['shop.example.org/index.ts', 'shop.example.org/v1beta1/Widget.ts', WIDGET]);
    expect(files['shop.example.org/index.ts']).toContain("apiVersion: 'shop.example.org/v1beta2'");
    expect(files[WIDGET]).toMatchSnapshot();
  });

  test('are plain data at run time', async () => {
    const oddlyNamed = ['Object', 'Kind'].map((kind) => source(widgets.replace('kind: Widget', `kind: ${kind}`)));
    const output = await imported(WIDGETS, STORES, ...oddlyNamed);
    const load = (path) => {
      const exports: any = {};
      const { outputText } = ts.transpileModule(read(output, path), {
        compilerOptions: { module: ts.ModuleKind.CommonJS },
      });
      new Function('exports', outputText)(exports);
      return exports;
    };
    const shop = load('shop.example.org/index.ts');
    expect(Object.keys(shop).sort().join()).toBe('Kind,Object,PartialKind,PartialObject,PartialWidget,Widget');
    expect(shop.Widget).toEqual({
      apiVersion: 'shop.example.org/v1beta2',
      kind: 'Widget',
      plural: 'widgets',
      scope: 'Namespaced',
      category: 'managed',
    });
    expect(load(WIDGET).Widget).toEqual(shop.Widget);
    expect(load('platform.example.org/index.ts').Store.category).toBe('composite');
  });

  test.each(['commonjs', 'module'])('compile under strict, and refuse mistakes, in a %s package', async (type) => {
    const legacy = readFileSync(STORES, 'utf8')
      .replace('scope: Namespaced', 'scope: LegacyCluster')
      .replace('kind: Store', 'kind: Old');
    const output = await imported(
      WIDGETS,
      STORES,
      source(legacy),
      source(widgets.replace('kind: Widget', 'kind: Object')),
    );
    writeFileSync(join(output, 'package.json'), JSON.stringify({ type }));
    writeFileSync(
      join(output, 'app.ts'),
      `import type { Kind } from 'cdk8s-crossplane';
      import * as shop from './shop.example.org/index.js';
      import { Old, Store } from './platform.example.org/index.js';
      declare function make<B, S>(kind: Kind<B, S>, body: NoInfer<B>): S;
      const forProvider = { region: 'eu', namespace: 'n' };
      make(shop.Widget, { spec: { forProvider } }).atProvider?.arn?.length;
      make(shop.Object, { spec: { forProvider: { ...forProvider, port: 'http', grid: [[null]], quote: '\\\\' } } });
      make(shop.PartialWidget, { spec: { managementPolicies: ['Observe'], forProvider: { region: 'eu' } } });
      make(Store, { spec: { owner: 'a', region: 'no', crossplane: { compositionRef: { name: 'c' } } } }).conditions;
      make(Old, { spec: { owner: 'a', region: 'eu', compositionRef: { name: 'c' } } });
      // @ts-expect-error: a CEL rule requires namespace
      make(shop.Widget, { spec: { forProvider: { region: 'eu' } } });
      // @ts-expect-error: the schema requires region
      make(shop.PartialWidget, { spec: { forProvider: {} } });
      // @ts-expect-error: not in the enum
      make(shop.Widget, { spec: { forProvider, managementPolicies: ['Watch'] } });
      // @ts-expect-error: the field of a-b, not of aB
      make(shop.Widget, { spec: { forProvider: { ...forProvider, aB: { first: '' } } } });
      // @ts-expect-error: no such status
      make(shop.Widget, { spec: { forProvider } }).atProvider?.id;`,
    );
    const program = ts.createProgram([join(output, 'app.ts'), join(output, 'shop.example.org/v1beta1/Widget.ts')], {
      strict: true,
      noUnusedLocals: true,
      skipLibCheck: true,
      module: ts.ModuleKind.Node16,
      lib: ['lib.es5.d.ts'],
      types: [],
      paths: { 'cdk8s-crossplane': [resolve(__dirname, '../../lib/crossplane/kind.ts')] },
    });
    const errors = program
      .getSourceFiles()
      .filter(({ fileName }) => fileName.includes(basename(output)))
      .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
      .map((error) => ts.flattenDiagnosticMessageText(error.messageText, '\n'));
    expect(errors).toEqual([]);
    expect(program.getSourceFile(join(output, WIDGET))).toBeDefined();
  });

  test('depend neither on the order of the sources nor on how they were saved', async () => {
    const json = source(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: parseYaml(widgets) }));
    const windows = source(`\uFEFF---\n${widgets}`.replaceAll('\n', '\r\n'));
    expect(contents(await imported(json, STORES, windows))).toEqual(contents(await imported(STORES, WIDGETS)));
  });

  test('have no descriptions with --no-doc-comments', async () => {
    expect(read(await imported(WIDGETS, '--no-doc-comments'), WIDGET)).not.toMatch(/A widget|Where it runs/);
  });

  test('many come with progress, and advice on tsconfig.json', async () => {
    const files = Array.from({ length: 100 }, (_, n) => [`${n}.yaml`, widgets.replace('kind: Widget', `kind: W${n}`)]);
    const result = await runCommand('import', scratchFolder(Object.fromEntries(files)), '-o', scratchFolder());
    expect(result.stderr).toBe('Read 100 of 100 files\n');
    expect(result.stdout).toMatch(/Imported 100 kinds in 1 group[^]*"exclude"/);
  });
});

test('where a CRD contradicts itself, the types follow the API server, and a warning says so', async () => {
  const crd: any = parseYaml(widgets)[0];
  const properties = {
    mode: { type: 'string', enum: ['on', true] },
    count: { type: 'integer', minimum: 2, maximum: 1 },
    owner: { type: 'object', required: ['name'], properties: { id: { type: 'string' } } },
  };
  for (const version of crd.spec.versions) {
    version.schema = { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } };
  }
  const output = scratchFolder();
  const { code, stderr } = await runCommand('import', source(JSON.stringify(crd)), '-o', output);
  expect([code, ...stderr.trim().split('\n')]).toEqual([
    0,
    expect.stringContaining('spec.mode is of type string, so the API server refuses [true]'),
    expect.stringContaining('spec.count has a minimum above its maximum'),
    expect.stringContaining('spec.owner requires name and does not declare it'),
  ]);
  expect(read(output, WIDGET)).toContain("readonly mode?: 'on';");
});

describe('importing again', () => {
  test("removes its stale files, even reformatted, and none of the user's", async () => {
    const output = await imported(WIDGETS, STORES);
    await runCommand('import', WIDGETS, '-o', join(output, 'nested'));
    const schema = 'platform.example.org/Store.schema.ts';
    writeFileSync(join(output, 'mine.ts'), 'export {};');
    copyFileSync(join(output, schema), join(output, 'copy.ts'));
    appendFileSync(join(output, schema), 'export const edit = 1;');
    const index = 'platform.example.org/index.ts';
    writeFileSync(join(output, index), read(output, index).replaceAll('\n', '\r\n').replaceAll("'", '"'));

    expect((await runCommand('import', WIDGETS, '-o', output)).stdout).toMatch(
      /Removed 2 files .*: .*platform\.example\.org\/v1\/Store\.ts/,
    );
    expect(readdirSync(join(output, 'platform.example.org'))).toEqual(['Store.schema.ts']);
    for (const path of ['mine.ts', 'copy.ts', 'nested/shop.example.org/index.ts']) {
      expect(existsSync(join(output, path))).toBe(true);
    }
  });

  test('changes nothing when it would overwrite an edit', async () => {
    const output = await imported(WIDGETS, STORES);
    appendFileSync(join(output, WIDGET), 'export const edit = 1;');
    const before = contents(output);
    const result = await runCommand('import', WIDGETS, '-o', output);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Widget.ts was edited') });
    expect(contents(output)).toEqual(before);
  });

  const SCHEMA = 'platform.example.org/Store.schema.ts';
  const edit = (output, path, from, to) => {
    expect(read(output, path)).toMatch(from);
    writeFileSync(join(output, path), read(output, path).replace(from, to));
  };

  test.each([
    ['a minus sign', SCHEMA, /\.min\(1\)/, '.min(-1)'],
    ['a dash in a name', WIDGET, "'a-b'", "'ab'"],
    ['a space in a string', WIDGET, "'widgets'", "'wid gets'"],
    ['a bar in a pattern', SCHEMA, '.regex(/^', '.regex(/^|'],
    ['a backslash in a pattern', SCHEMA, '.regex(/^', '.regex(/\\^'],
    ['brackets in a type', WIDGET, /\((.* \| .*)\)\[\]/, '$1[]'],
    ['the removal of everything', WIDGET, /[^]*/, ''],
  ])('takes %s for an edit', async (_, path, from, to) => {
    const output = await imported(WIDGETS, STORES);
    edit(output, path, from, to);
    expect((await runCommand('import', WIDGETS, STORES, '-o', output)).stderr).toContain(`${path} was edited`);
  });

  test.each([{}, { semi: false, printWidth: 40, useTabs: true, quoteProps: 'consistent', endOfLine: 'crlf' } as const])(
    'takes what Prettier does with %j for no edit',
    async (options) => {
      const output = await imported(WIDGETS, STORES);
      const before = contents(output);
      for (const [path, text] of Object.entries<string>(before)) {
        writeFileSync(join(output, path), await format(text, { parser: 'typescript', ...options }));
      }
      expect(await runCommand('import', WIDGETS, STORES, '-o', output)).toMatchObject({ code: 0 });
      expect(contents(output)).toEqual(before);
    },
  );

  describe('over what 0.1.0 wrote', () => {
    const older = () => {
      const output = scratchFolder();
      cpSync(join(__dirname, 'fixtures/imported-by-0.1.0'), output, { recursive: true });
      return output;
    };

    test.each([widgets, widgets.replace('A widget', 'Another')])(
      'replaces and removes its files (%#)',
      async (text) => {
        const [output, crd] = [older(), source(text)];
        await runCommand('import', crd, '-o', output);
        expect(contents(output)).toEqual(contents(await imported(crd)));
      },
    );

    test('keeps an edit that its checksum overlooks', async () => {
      const output = older();
      edit(output, WIDGET, "'a-b'", "'ab'");
      expect((await runCommand('import', WIDGETS, '-o', output)).stderr).toContain('Widget.ts was edited');
    });
  });

  test('leaves the folder as it was when a file cannot be put in its place', async () => {
    const output = await imported(STORES, source(widgets.replaceAll('shop.', 'old.')));
    const everything = () => [readdirSync(output, { recursive: true }).sort(), contents(output)];
    // A link to nowhere is found to be in the way only when its folder is made.
    symlinkSync(join(output, 'nowhere'), join(output, 'zoo.example.org'));
    const before = everything();
    const [changed, zoo] = [
      readFileSync(STORES, 'utf8').replaceAll('owner', 'keeper'),
      widgets.replaceAll('shop.', 'zoo.'),
    ];
    const result = await runCommand('import', source(changed), WIDGETS, source(zoo), '-o', output);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(`Cannot write to ${output}`) });
    expect(everything()).toEqual(before);
  });
});

describe('--kind', () => {
  const broken = widgets.replace('kind: Widget', 'kind: Broken').replace('plural: widgets', 'plural: _');

  test.each(['Widget', 'widgets', 'widget.shop.example.org', '*.shop.example.org'])(
    '%s takes only that',
    async (name) => {
      expect(contents(await imported(WIDGETS, STORES, '--kind', name))).toEqual(contents(await imported(WIDGETS)));
    },
  );

  test('takes several, and passes over the faults of the rest', async () => {
    const all = contents(await imported(WIDGETS, STORES));
    for (const flags of [
      ['-k', 'Store, Widget'],
      ['-k', 'Store', '-k', 'Widget'],
    ]) {
      expect(contents(await imported(...flags, WIDGETS, STORES, source(broken)))).toEqual(all);
    }
  });

  test('refuses a name that no source has, and writes nothing', async () => {
    const output = join(scratchFolder(), 'new');
    const result = await runCommand('import', WIDGETS, STORES, '-k', 'Store,Wigdet', '-o', output);
    expect(result.stderr).toContain('No source has the kind Wigdet. The nearest are Widget,');
    expect([result.code, existsSync(output)]).toEqual([2, false]);
  });
});

describe('an .xpkg file', () => {
  const file = (bytes) => join(scratchFolder({ 'in.xpkg': bytes }), 'in.xpkg');
  const stream = ['apiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\n', widgets].join('---\n');
  const layers = [
    { 'package.yaml': 'replaced: by the next layer' },
    { 'package.yaml': stream },
    { 'examples.yaml': '' },
  ];

  test('gives the kinds of its topmost package.yaml', async () => {
    expect(contents(await imported(file(packageFile(layers))))).toEqual(contents(await imported(WIDGETS)));
  });

  test.each([
    ['text', () => widgets, 'is damaged, or is not a Crossplane package'],
    ['nothing', () => '', 'not a Crossplane package'],
    ['half a package', () => packageFile(layers).subarray(0, 2100), 'is damaged'],
    ['another archive', () => archiveOf({ 'a.txt': 'a' }), 'is not a Crossplane package: it has no manifest.json'],
    ['another image', () => packageFile([{ 'a.txt': 'a' }]), 'is not a Crossplane package: it has no package.yaml'],
    [
      'a wrong CRD',
      () => packageFile([{ 'package.yaml': stream.replace('scope: N', 'scope: X') }]),
      'in.xpkg, document 2:',
    ],
  ])('that holds %s is refused', async (_, bytes, message) => {
    const result = await runCommand('import', file(bytes()), '-o', scratchFolder());
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

test.each(['oci://127.0.0.1:1/team/provider-shop', 'oci://team/provider-shop:v1'])(
  '%s is no whole reference',
  async (name) => {
    expect((await runCommand('import', name, '-o', scratchFolder())).stderr).toContain(
      'needs a registry and a tag or digest',
    );
  },
);

test.each([
  ['group: shop.example.org', 'group: ../up', 'in.yaml:6: spec.group of this CustomResourceDefinition is "../up"'],
  ['  scope: Namespaced\n', '', 'in.yaml:5: spec.scope of this CustomResourceDefinition is missing'],
  [
    'required: [region]',
    'required: true',
    /in.yaml:49: .*forProvider.required .* must be a list of field names, not true/,
  ],
  ['namespace: { type: string }', 'namespace: string', /in.yaml:56: .*must be a schema/],
  ['name: v1beta2', 'name: v1beta1', 'repeats v1beta1'],
  ['k8s.io/v1', 'k8s.io/v1beta1', 'was removed in Kubernetes 1.22'],
  ['kind: CustomResourceDefinition', 'kind: ConfigMap', 'in.yaml holds no CustomResourceDefinition'],
  ['A widget', 'Another', /in.yaml:1: Widget of shop.example.org is defined differently at .*widgets.crd.yaml:1/],
])('%j as %j is refused, and nothing is written', async (good, bad, message) => {
  const output = scratchFolder();
  const result = await runCommand('import', WIDGETS, source(widgets.replace(good, bad)), '-o', output);
  expect(result.stderr).toMatch(message);
  expect([result.code, readdirSync(output)]).toEqual([2, []]);
});

describe('a URL', () => {
  const server = createServer((request, response) => {
    if (request.url === '/moved') response.writeHead(302, { location: '/crd' }).end();
    else if (request.url === '/crd') response.end(widgets);
    else if (request.url === '/page') response.writeHead(200, { 'content-type': 'text/html' }).end('<p>');
    else if (request.url === '/huge') response.writeHead(200, { 'content-length': 2 ** 30 }).write('#');
    else if (request.url === '/cut') request.socket.destroy();
    else response.writeHead(404).end();
  });
  const url = (path) => `http://127.0.0.1:${(server.address() as any).port}${path}`;
  beforeAll(() => new Promise<void>((done) => server.listen(0, '127.0.0.1', done)));
  afterAll(() => server.close().closeAllConnections());

  test('gives the same files, through a redirect', async () => {
    expect(contents(await imported(url('/moved')))).toEqual(contents(await imported(WIDGETS)));
  });

  test.each([
    ['/missing', 'the server answered 404 Not Found'],
    ['/page', 'it is a web page. Give the URL of the raw file'],
    ['/huge', 'is larger than 64 MiB'],
    ['/cut', 'Cannot download'],
  ])('%s is refused', async (path, message) => {
    const result = await runCommand('import', url(path), '-o', scratchFolder());
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});
