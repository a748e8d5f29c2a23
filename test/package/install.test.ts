import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import own from '../../package.json';
import { scratchFolder } from '../manifests/scratch-folder';
import { COMMIT, publish, readText, ROOT, shell } from './project';
import { setUps } from './set-ups';

const spec = publish();
const peers = Object.keys(own.peerDependencies);

describe('the tarball', () => {
  const folder = scratchFolder();
  shell(folder, 'tar -xzf "$1" --strip-components=1', spec.tarball);
  const files = shell(folder, 'find . -type f | cut -c3-').trim().split('\n');

  test('holds the build, the manual and the template, and nothing else', () => {
    const wanted = /^(build\/(lib|imports)\/.*\.(js|d\.ts)|docs\/.*\.md|lib\/cli\/init\/template\/.*|README\.md)$/;
    expect(files.filter((path) => !wanted.test(path)).sort()).toEqual(['LICENSE', 'package.json']);
  });

  test('names just the packages that package.json does', () => {
    const code = files.filter((path) => path.startsWith('build/')).map((path) => readText(folder, path));
    const declared = [...Object.keys(own.dependencies), ...peers];
    const isNamed = (name: string) => code.some((text) => new RegExp(`(\\(|from )['"]${name}['"/]`).test(text));
    // That one is a peer dependency of @bufbuild/cel, which not every package manager installs unasked.
    expect(declared.filter((name) => !isNamed(name))).toEqual(['@bufbuild/protobuf']);

    const loaded = code.flatMap((text) => [...text.matchAll(/\brequire\(['"]((?:@[\w-]+\/)?\w[\w.-]*)['"/]/g)]);
    expect(loaded.map(([, name]) => name).filter((name) => ![...declared, own.name].includes(name))).toEqual([]);
  });

  test('comes from a lock file that names no registry', () => {
    expect(readText(ROOT, 'package-lock.json')).not.toContain('"resolved"');
  });
});

describe.each(setUps)('$name', ({ from, plus, packageJson, files, jest, typeChecks }) => {
  const folder = scratchFolder({
    'package.json': JSON.stringify(packageJson),
    'main.ts': readText(__dirname, 'fixtures/main.ts').replace('cdk8s-plus-28', plus),
    'platform.ts': readText(ROOT, 'lib/cli/init/template/platform.ts'),
    'platform.test.ts': readText(ROOT, 'lib/cli/init/template/platform.test.ts').replace('./platform', '$&.js'),
    ...files,
  });
  const run = (script: string, ...args: string[]) =>
    shell(folder, `PATH=$PWD/node_modules/.bin:$PATH; ${script}`, ...args);

  beforeAll(() => {
    run('npm install "$1"', spec[from]);
    run('cdk8s-crossplane import "$1" --output imports/kinds', join(ROOT, 'test/cli/fixtures/stores.xrd.yaml'));
    if (packageJson.type !== 'module') run(`sed -i.old "s/\\.js';/';/" main.ts platform.test.ts`);
  }, 900_000);

  test('there is one copy of each peer', () => {
    for (const name of peers) {
      expect(run('npm ls --all --omit=dev --parseable "$1"', name)).toMatch(new RegExp(`^[^\n]*/${name}\n$`));
    }
  });

  test.each(typeChecks)('the app passes tsc %s', (flags) => {
    expect(run(`tsc --noEmit ${flags}`)).toBe('');
  });

  test('the app synthesises, and the command checks it', () => {
    run(load(files['cdk8s.yaml']).app);
    const stage = join(folder, 'dist/control-plane/5-resources');
    const shipped = readdirSync(stage).find((name) => name.startsWith('object.'))!;
    expect(load(readText(stage, shipped)).spec.forProvider.manifest).toMatchObject({ kind: 'Deployment' });
    expect(run('cdk8s-crossplane render "$1" dist', join(stage, 'cache.default.sessions.yaml'))).toContain('memcached');
  });

  test('jest runs the simulator, and records what init does', () => {
    const written = scratchFolder();
    run('cdk8s-crossplane init "$1"', written);
    expect(JSON.parse(run(`${jest} --ci=false --json`))).toMatchObject({ success: true, numPendingTests: 0 });
    const entries = (root: string) => readText(root, '__snapshots__/platform.test.ts.snap').replace(/.*/, '');
    expect(entries(folder)).toBe(entries(written));
  });

  test('an ES module imports by name each value that require gives', () => {
    for (const door of ['cdk8s-crossplane', 'cdk8s-crossplane/testing']) {
      const names = run(`node --input-type=commonjs -p "Object.keys(require('${door}')).join()"`).trim();
      const script = `import { ${names} } from '${door}'; console.log([${names}].includes(undefined))`;
      expect(run('node --input-type=module -e "$1"', script)).toBe('false\n');
    }
  });

  test('importing the library loads neither the simulator nor CEL', () => {
    const heavy = (door: string) =>
      run(`node --input-type=commonjs -p "require('${door}'), Object.keys(require.cache).join('\\n')"`)
        .split('\n')
        .filter((path) => /\/build\/lib\/(testing|checks|cli)\/|\/@bufbuild\/|\/@grpc\/|\/cdk8s-plus-/.test(path));
    // These two only offer the checks, and load them on first use.
    expect(heavy('cdk8s-crossplane').filter((path) => !/\/checks\/(index|plugin)\.js$/.test(path))).toEqual([]);
    expect(heavy('cdk8s-crossplane/testing')).not.toEqual([]);
  });

  test('the type tests hold for this compiler', () => {
    const kinds = 'imports/kinds/s3.aws.m.upbound.io';
    cpSync(join(ROOT, kinds), join(folder, kinds), { recursive: true });
    writeFileSync(join(folder, 'types.ts'), readText(ROOT, 'test/types/composition.ts').replaceAll('../../', './'));
    const compilerOptions = { strict: true, skipLibCheck: true, target: 'ES2022', module: 'Preserve', types: [] };
    writeFileSync(join(folder, 'types.json'), JSON.stringify({ compilerOptions, files: ['types.ts'] }));
    expect(run('tsc --noEmit -p types.json')).toBe('');
  });
});

describe('the repository that init writes', () => {
  const folder = scratchFolder();
  const step = (label: string) => steps().find(({ name, run }) => (name ?? run) === label).run;
  const steps = () =>
    load(readText(folder, '.github/workflows/platform.yml')).jobs.check.steps.filter(({ run }) => run);

  beforeAll(() => {
    shell(folder, 'npm exec --yes --package "$1" -- cdk8s-crossplane init . --library "$1"', spec.tarball);
    shell(folder, `npm install && npm run synth && git init --quiet && ${COMMIT}`);
    shell(folder, 'git update-ref refs/remotes/origin/main HEAD');
  }, 900_000);

  test('passes each step of its workflow, with no warning', () => {
    const output = steps().map(({ run }) => shell(folder, `exec 2>&1\n${run}`));
    expect(output.slice(1).join('')).not.toMatch(/warning:|obsolete/i);
    expect(shell(folder, 'git status --porcelain')).toBe('');
  }, 900_000);

  test("fails its workflow on JavaScript's operators over an expression, which compile", () => {
    const file = join(folder, 'mistakes.ts');
    cpSync(join(__dirname, 'fixtures/mistakes.ts'), file);
    const marked = readText(file)
      .split('\n')
      .flatMap((line, index) => (line.includes('// mistake') ? [String(index + 1)] : []));
    try {
      expect(shell(folder, 'npx tsc')).toBe('');
      const report = shell(folder, `if ${step('npm run lint')}; then exit 1; fi`);
      expect(report.match(/(?<=^ +)\d+(?=:\d+ +error .*no-unnecessary-condition)/gm)).toEqual(marked);
    } finally {
      rmSync(file);
    }
  });

  test('does not synthesise a misspelt option, which tsx alone would ignore', () => {
    const source = readText(folder, 'platform.ts');
    writeFileSync(join(folder, 'platform.ts'), source.replace('{ xrd: cache }', '{ xrd: cache, lables: {} }'));
    try {
      expect(() => shell(folder, 'npm run synth')).toThrow(/'lables' does not exist/);
    } finally {
      writeFileSync(join(folder, 'platform.ts'), source);
    }
  });

  test('fails its workflow on a stale dist/, and on a change that deletes a resource', () => {
    writeFileSync(
      join(folder, 'platform.ts'),
      readText(folder, 'platform.ts').replace("resource('server'", "resource('pods'"),
    );
    shell(folder, 'npm run synth');
    expect(() => shell(folder, step('dist/ is current'))).toThrow(/exited with 1:[^]*dist\/ is stale/);
    expect(() => shell(folder, step('Compare with main'))).toThrow(/exited with 1:[^]*server/);
  });
});
