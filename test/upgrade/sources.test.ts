import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { App } from 'cdk8s';
import { createProgram, errorsIn } from '../../scripts/typescript-program';
import { scratchFolder } from '../manifests/scratch-folder';
import { fixtures, read, releases } from './releases';

const files = readdirSync(fixtures, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));

test("each release's programs compile against today's library", () => {
  const paths = files.map((path) => join(fixtures, path));
  const program = createProgram(paths);
  expect(paths.flatMap((path) => errorsIn(program, path))).toEqual([]);
  const library = program.getSourceFiles().map(({ fileName }) => relative(join(__dirname, '../..'), fileName));
  expect(library).toEqual(expect.arrayContaining(['lib/index.ts', 'lib/testing/index.ts']));
});

/** This one composes a kind whose provider it leaves to others, and does not say so. */
const WARNINGS = { '0.1.0/examples/terraform-workspace/main.ts': ['No provider here serves tf.m.upbound.io'] };

describe.each(releases)('%s', (release) => {
  const sources = join(fixtures, release, 'sources');
  const examples = readdirSync(join(sources, 'examples')).map((name) => `examples/${name}/main.ts`);

  test.each([...examples, 'init/platform.ts', 'main.ts'])('%s synthesises, with no false warning', (path) => {
    const exported = Object.values(module.require(join(sources, path)));
    const builders = exported.filter((one): one is (app: App) => void => typeof one === 'function' && one.length === 0);
    expect(builders).toHaveLength(1);
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    const app = new App({ outdir: scratchFolder() });
    builders[0](app);
    app.synth();
    expect(warn.mock.calls.flat()).toEqual(
      (WARNINGS[`${release}/${path}`] ?? []).map((text) => expect.stringContaining(text)),
    );
    expect(read(app.outdir).map(({ kind }) => kind)).toContain('Composition');
  });
});

afterEach(() => jest.restoreAllMocks());
