import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Testing, Yaml } from 'cdk8s';
import { immutable, Xrd } from 'cdk8s-crossplane';
import ts from 'typescript';
import { z } from 'zod';
import { diff } from '../../lib/checks/diff';
import { runCommand } from '../cli/run-command';
import { scratchFolder } from '../manifests/scratch-folder';

const scale = {
  specReplicasPath: '.spec.size.replicas',
  statusReplicasPath: '.status.replicas',
  labelSelectorPath: '.status.selector',
};
const PROPS = {
  group: 'example.org',
  kind: 'App',
  servedVersions: ['v1'],
  spec: z.object({ size: z.object({ replicas: z.int().default(1), ratio: z.number(), shards: immutable(z.int()) }) }),
  status: z.object({ replicas: z.int().optional(), selector: z.string().optional() }),
};

function definition(props) {
  const chart = Testing.chart();
  new Xrd(chart, 'app', props);
  return Testing.synth(chart).find(({ kind }) => kind === 'CompositeResourceDefinition');
}

async function imported(manifest) {
  const folder = scratchFolder({ 'xrd.yaml': Yaml.stringify(manifest) });
  await runCommand('import', join(folder, 'xrd.yaml'), '--output', join(folder, 'out'));
  const text = readFileSync(join(folder, 'out/example.org/App.schema.ts'), 'utf8');
  const exports: any = {};
  const { outputText } = ts.transpileModule(text, { compilerOptions: { module: ts.ModuleKind.CommonJS } });
  new Function('require', 'exports', outputText)((name) => module.require(name), exports);
  return { text, props: exports.props };
}

test('every served version has the subresource', () => {
  expect(definition({ ...PROPS, scale }).spec.versions.map(({ subresources }) => subresources)).toEqual([
    { scale },
    { scale },
  ]);
});

test.each([
  [
    { specReplicasPath: '.spec.size.replica' },
    '"replica" is not declared. The fields there are: replicas, ratio, shards.',
  ],
  [{ specReplicasPath: '.spec.size.ratio' }, 'which is of type number. Make it a z.int().'],
  [{ specReplicasPath: '.spec.size.shards' }, 'which is immutable'],
  [{ specReplicasPath: '.status.replicas' }, 'Give a path that starts with ".spec."'],
  [{ specReplicasPath: '.spec.sizes[0]' }, 'with no list in it'],
  [{ statusReplicasPath: undefined }, 'scale.statusReplicasPath is undefined'],
  [{ labelSelectorPath: '.status.replicas' }, 'Make it a z.string().'],
])('%j is refused', (change, message) => {
  expect(() => definition({ ...PROPS, scale: { ...scale, ...change } })).toThrow(message);
});

test('diff lets the subresource come, and blocks its removal', async () => {
  const [without, scaled] = [definition(PROPS), definition({ ...PROPS, scale })];
  expect(await diff([without], [scaled])).toMatchObject({
    ok: true,
    changes: [{ impact: 'safe' }, { impact: 'safe' }],
  });
  expect((await diff([scaled], [without])).changes[0]).toMatchObject({ type: 'setting-changed', impact: 'breaking' });
});

test('import gives props that make the same XRD', async () => {
  const original = definition({ ...PROPS, scale });
  const { text, props } = await imported(original);
  expect(text).not.toContain('Not carried over');
  expect(definition(props)).toEqual(original);
});

test('import says that it leaves out a subresource that cannot work', async () => {
  const broken = definition({ ...PROPS, servedVersions: [], scale });
  broken.spec.versions[0].subresources.scale.statusReplicasPath = '.status.count';
  const { text, props } = await imported(broken);
  expect(text).toContain('the scale subresource is left out, since scale.statusReplicasPath is ".status.count"');
  expect(props.scale).toBeUndefined();
});
