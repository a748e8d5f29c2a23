import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Testing } from 'cdk8s';
import ts from 'typescript';
import { z } from 'zod';
import { pascalCase } from '../../lib/cli/import/source-text';
import { Xrd } from '../../lib/crossplane/xrd';
import { parseYaml } from '../../lib/manifests/yaml';
import * as annotations from '../../lib/schema';
import { scratchFolder } from '../manifests/scratch-folder';
import { runCommand } from './run-command';

const stores = (): any => parseYaml(readFileSync(join(__dirname, 'fixtures/stores.xrd.yaml'), 'utf8'))[0];
const schemaOf = (xrd) => xrd.spec.versions[0].schema.openAPIV3Schema;

function synth(props) {
  const chart = Testing.chart();
  new Xrd(chart, 'xrd', props);
  return Testing.synth(chart).find(({ kind }) => kind === 'CompositeResourceDefinition');
}

/** Imports an XRD, and synthesises an Xrd from the props that were written. */
async function roundTrip(xrd) {
  const folder = scratchFolder({ 'xrd.json': JSON.stringify(xrd) });
  const { code, stderr } = await runCommand('import', join(folder, 'xrd.json'), '-o', folder);
  expect(code).toBe(0);
  const file = join(folder, `platform.example.org/${pascalCase(xrd.spec.names.kind)}.schema.ts`);
  const text = readFileSync(file, 'utf8');
  const exports: any = {};
  const { outputText } = ts.transpileModule(text, { compilerOptions: { module: ts.ModuleKind.CommonJS } });
  new Function('exports', 'require', outputText)(exports, (name) => (name === 'zod' ? { z } : annotations));
  const warnings = stderr
    .split('\n')
    .filter(Boolean)
    .map((line) => line.replace(/^warning: \S+ /, ''));
  return { folder, file, text, warnings, again: synth(exports.props) };
}

test('a hand-written XRD comes back the same, from source that compiles', async () => {
  const { again, warnings, text, folder, file } = await roundTrip(stores());
  expect(warnings).toEqual([]);
  expect(again.spec).toEqual(stores().spec);
  expect(again.metadata).toMatchObject(stores().metadata);
  expect(text).toMatchSnapshot();

  const checkout = resolve(__dirname, '../..');
  symlinkSync(join(checkout, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const door = `export * from '${checkout}/lib/schema'; export type * from '${checkout}/lib/crossplane/xrd-props';`;
  const program = ts.createProgram([file], {
    strict: true,
    module: ts.ModuleKind.Node16,
    lib: ['lib.es2023.d.ts'],
    types: [],
    paths: { 'cdk8s-crossplane': [join(scratchFolder({ 'door.ts': door }), 'door.ts')] },
  });
  const errors = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(errors.map((error) => ts.flattenDiagnosticMessageText(error.messageText, '\n'))).toEqual([]);
});

test('an XRD that an Xrd wrote comes back the same', async () => {
  const xrd = synth({
    group: 'platform.example.org',
    kind: 'Store',
    servedVersions: ['v1beta1', { name: 'v1alpha0', deprecationWarning: 'Gone soon.' }],
    immutableComposition: true,
    spec: z.looseObject({
      size: annotations.quantity().default('1Gi'),
      zone: annotations.immutable(z.string().optional()),
      host: z.string().regex(/^a/).regex(/z$/),
      keys: z.record(z.string().max(9), z.array(z.number().lt(1))),
      nested: z.object({ on: z.boolean().default(true) }),
      must: z.unknown().nonoptional(),
    }),
    status: z.object({ ready: z.boolean() }),
  });
  const { again, warnings } = await roundTrip(xrd);
  expect(warnings).toEqual([]);
  expect(again).toEqual(xrd);
});

test('what an Xrd cannot say is named, on the screen and in the file, and the rest still synthesises', async () => {
  const xrd = stores();
  xrd.apiVersion = 'apiextensions.crossplane.io/v1';
  delete xrd.spec.scope;
  xrd.spec.claimNames = { kind: 'StoreClaim', plural: 'storeclaims' };
  xrd.spec.versions.push({ name: 'v0', served: true, schema: { openAPIV3Schema: { type: 'object' } } });
  const { spec, status } = schemaOf(xrd).properties;
  status.required = ['arn'];
  spec.oneOf = [{ required: ['tier'] }, { required: ['price'] }];
  spec.required.push('backup');
  delete spec.properties.backup.default;
  spec.properties.path.pattern = '^(?P<name>a)$';
  spec.properties.tier.nullable = true;

  const { warnings, text, again } = await roundTrip(xrd);
  expect(warnings).toEqual([
    'the XRD no longer requires any field of status outside a list.',
    "the XRD's claimNames has no counterpart in an Xrd.",
    'the scope LegacyCluster becomes Cluster, a change that Crossplane refuses on an installed XRD.',
    'v0 is no longer served, since its schema differs from that of v1.',
    'spec.tier loses its nullable.',
    'spec.path loses its pattern, which JavaScript cannot compile. Rewrite it, or use withRules() and self.matches().',
    'spec.backup may now be left out, since all of its fields may.',
    'spec loses its oneOf. Say it in CEL, with withRules().',
  ]);
  for (const warning of warnings) expect(text).toContain(`// - ${warning}`);
  expect(schemaOf(again).properties.spec.properties.owner).toEqual(spec.properties.owner);
});

test('what Crossplane accepts and an Xrd would refuse is left out, and named', async () => {
  const xrd = stores();
  const [version] = xrd.spec.versions;
  const kept = version.additionalPrinterColumns ?? [];
  version.additionalPrinterColumns = [
    ...kept,
    { name: 'Synced', type: 'string', jsonPath: '.metadata.name' },
    { name: 'Gone', type: 'string', jsonPath: '.spec.gone' },
  ];
  const { spec } = schemaOf(xrd).properties;
  spec.properties.level = { type: 'string', enum: ['INFO', false] };
  schemaOf(xrd).properties.status['x-kubernetes-validations'] = [{ rule: 'has(self.conditions)' }];
  spec.properties.count = { type: 'integer', minimum: 5, maximum: 2 };
  spec.properties.zones = {
    type: 'array',
    items: { type: 'object', properties: { on: { type: 'boolean', default: 1 } } },
  };
  spec['x-kubernetes-validations'] = [{ rule: 'has(self.count)' }, { rule: 'has(self.writeConnectionSecretToRef)' }];

  const { warnings, again } = await roundTrip(xrd);
  expect(warnings.map((warning) => warning.split(/, since| needs| reads/)[0])).toEqual([
    'spec.count loses its maximum',
    'spec.zones[*].on loses its default',
    'spec loses the rule "has(self.writeConnectionSecretToRef)"',
    'status loses the rule "has(self.conditions)"',
    'a column is left out: the printer column "Synced"',
    'a column is left out: the printer column "Gone"',
    'spec.level loses the choice false, which is not text. Put it in quotes.',
  ]);
  expect(again.spec.versions[0].additionalPrinterColumns ?? []).toEqual(kept);
  expect(schemaOf(again).properties.spec['x-kubernetes-validations']).toEqual([{ rule: 'has(self.count)' }]);
});

test.each(['store', 'S-tore'])('the kind %s, which Kubernetes takes, is kept', async (kind) => {
  const xrd = stores();
  xrd.spec.names = { kind, plural: 'stores' };
  expect((await roundTrip(xrd)).again.spec.names).toMatchObject({ kind });
});
