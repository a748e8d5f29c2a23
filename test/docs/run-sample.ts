import * as cdk8s from 'cdk8s';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { scratchFolder } from '../manifests/scratch-folder';

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/**
 * Runs a page's module, then the tests that it declares, then synthesises each App that it made.
 *
 * @param roots - The folders in which a relative import is looked for.
 */
export async function runSample(source: string, roots: readonly string[]): Promise<void> {
  const apps: cdk8s.App[] = [];
  class App extends cdk8s.App {
    constructor(props: cdk8s.AppProps = {}) {
      super({ ...props, outdir: scratchFolder() });
      apps.push(this);
    }
  }
  const load = (name: string) => {
    if (name === 'cdk8s') return { ...cdk8s, App };
    const paths = name.startsWith('.') ? roots.map((root) => join(root, name)) : [];
    return module.require(paths.find((path) => existsSync(path) || existsSync(`${path}.ts`)) ?? name);
  };

  const bodies: (() => unknown)[] = [];
  const test = Object.assign((_name, body) => bodies.push(body), {
    each: (rows) => (_name, body) => bodies.push(...rows.map((row) => () => body(...[row].flat()))),
  });

  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2023 };
  const { outputText } = ts.transpileModule(source, { compilerOptions });
  await new AsyncFunction('require', 'exports', 'module', 'test', outputText)(load, {}, {}, test);
  for (const body of bodies) await body();
  for (const app of apps) app.synth();
}
