import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CompositionFunction } from 'cdk8s-crossplane/testing';
import { kcl } from '../../examples/kcl/main';
import { kclScenarios } from '../../examples/kcl/run-scenarios';
import { run } from './servers';

const helpers = join(__dirname, '../../examples/kcl/helpers');
const pod = mkdtempSync(join(tmpdir(), 'kcl-'));
afterAll(() => rmSync(pod, { recursive: true }));

async function compiler(request: object) {
  const python = process.env.KCL_PYTHON;
  if (!python) throw new Error('Set KCL_PYTHON to a Python that has kcl-lib. See docs/pipeline-steps.md.');
  const options = { cwd: pod, env: { HOME: pod }, input: JSON.stringify(request) };
  return JSON.parse(await run([python, join(__dirname, 'kcl-compiler.py')], options));
}

// The module is laid out as the emitted runtime config mounts it, so the code that runs is the code that ships.
beforeAll(() => {
  const manifests = kcl().charts[0].toJson();
  const { containers, volumes } = manifests.find(({ kind }) => kind === 'DeploymentRuntimeConfig').spec
    .deploymentTemplate.spec.template.spec;
  for (const { name, mountPath } of containers[0].volumeMounts) {
    const { configMap } = volumes.find((volume) => volume.name === name);
    const { data } = manifests.find(({ kind, metadata }) => kind === 'ConfigMap' && metadata.name === configMap.name);
    mkdirSync(join(pod, mountPath), { recursive: true });
    for (const [key, text] of Object.entries<string>(data)) writeFileSync(join(pod, mountPath, key), text);
  }
});

/** Stands in for function-kcl around the real compiler: it builds the params, and sorts the items that come back. */
const functionKcl: CompositionFunction = async ({ input, observed, desired, context }) => {
  const { source, dependencies } = input.spec as { source: string; dependencies: string };
  const paths = [...dependencies.matchAll(/^(\w+) = \{ path = "(.*)" \}$/gm)];
  const packages = Object.fromEntries(paths.map(([, name, path]) => [name, join(pod, path)]));
  const oxr = observed.composite.resource;
  const ocds = Object.fromEntries(
    Object.entries(observed.resources ?? {}).map(([key, one]) => [key, { Resource: one.resource }]),
  );
  writeFileSync(join(pod, 'main.k'), source);
  const { items, error } = await compiler({ file: join(pod, 'main.k'), params: { oxr, ocds }, packages });
  if (error) return { desired, results: [{ severity: 'SEVERITY_FATAL', message: error }] };

  const resources = items
    .filter(({ kind }) => kind !== oxr.kind)
    .map(({ metadata, ...resource }) => [metadata.annotations['krm.kcl.dev/composition-resource-name'], { resource }]);
  const composite = { resource: items.find(({ kind }) => kind === oxr.kind) };
  return { context, desired: { composite, resources: Object.fromEntries(resources) } };
};

test("the module's own tests pass, on the compiler that its kcl.mod pins", async () => {
  cpSync(helpers, join(pod, 'tested'), { recursive: true });
  const { version, errors } = await compiler({ test: join(pod, 'tested') });
  expect(readFileSync(join(helpers, 'kcl.mod'), 'utf8')).toContain(`edition = "v${version}"`);
  expect(errors).toEqual({
    test_key_is_readable: '',
    test_items_that_clean_up_alike_differ: '',
    test_long_items_are_cut_and_differ: '',
  });
});

test('the scenarios pass, and reordering changes nothing', async () => {
  const results: Record<string, string> = {};
  for (const scenario of kclScenarios(functionKcl)) results[scenario.name] = await scenario.run();
  expect(results['first pass']).toContain('created: 0');
  expect(results.settled).toContain('created: 2');
  expect(results.reordered).toBe(results.settled);
  expect(results.settled).toMatchSnapshot();
});
