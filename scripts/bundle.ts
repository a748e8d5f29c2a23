// Usage: bundle BUILD. The last step of the build. Node spends longer finding and loading small modules than a cold
// `render` spends working, so two of the compiler's files are replaced by bundles that export the same.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';

const ROOT = join(__dirname, '..');
const out = resolve(process.argv[2] ?? 'build');
const shared = { absWorkingDir: ROOT, bundle: true, platform: 'node', target: 'node20' } as const;

/** CEL and protobuf are 200 modules, of which most only describe messages that no rule can name. */
async function bundleCel(): Promise<void> {
  const { metafile, outputFiles } = await build({
    ...shared,
    entryPoints: ['lib/schema/cel-library.ts'],
    alias: { '@bufbuild/re2': 're2js' },
    external: ['re2js'],
    minifyWhitespace: true,
    metafile: true,
    write: false,
  });
  const headers = Object.keys(metafile.inputs).map((path) =>
    /^\/\/ Copyright.*\n(\/\/.*\n)*/m.exec(readFileSync(join(ROOT, path), 'utf8'))?.at(0),
  );
  const notices = ['// Bundled from @bufbuild/cel, @bufbuild/cel-spec and @bufbuild/protobuf.\n', ...new Set(headers)];
  const text = [...notices, ...outputFiles.map((file) => file.text)].filter(Boolean).join('\n');
  writeFileSync(join(out, 'lib/schema/cel-library.js'), text);
}

/** Our own modules only. The command knows an InputError by its class, so there must be one copy of that. */
async function bundleRender(): Promise<void> {
  const leaveOut: Plugin = {
    name: 'leave-out',
    setup(bundler) {
      bundler.onResolve({ filter: /^\..*\/(manifest|cel-library)$/ }, ({ path, resolveDir }) => ({
        path: relative(join(ROOT, 'lib/testing'), join(resolveDir, path)).replaceAll('\\', '/'),
        external: true,
      }));
    },
  };
  await build({
    ...shared,
    entryPoints: ['lib/testing/render.ts'],
    outfile: join(out, 'lib/testing/render.js'),
    packages: 'external',
    plugins: [leaveOut],
  });
}

void Promise.all([bundleCel(), bundleRender()]);
