import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdk8s';
import { diff } from '../../lib/checks/diff';
import { loadInventories } from '../../lib/checks/load-inventories';
import type { ManifestInput } from '../../lib/manifests/load';
import { referencePlatform } from '../../main';
import { version } from '../../package.json';
import { scratchFolder } from '../manifests/scratch-folder';
import { featuresOutput, featuresToday, fixtures, read, releases } from './releases';

const today = scratchFolder();
beforeAll(() => referencePlatform(new App({ outdir: today })).synth());

/** What would harm a cluster that runs `dist` with these XRs. */
async function harmOfUpgrade(dist, xrs, next: ManifestInput = today) {
  const { changes, notChecked } = await diff([dist, xrs], [next, xrs]);
  const harmful = changes.filter(
    ({ impact, type }) => ['breaking', 'destructive'].includes(impact) || ['renamed', 'rerun'].includes(type),
  );
  return [...harmful, ...notChecked].map(({ id, message }) => `${id}: ${message}`);
}

test('this version has a fixture', () => expect(releases).toContain(version));

/** `diff` cannot give a Shop what it observes on a target, so only the swap test runs those. */
const withoutShops = (manifests) =>
  manifests.filter(({ kind, metadata }) => kind !== 'Shop' && !metadata.name.startsWith('shop'));
const featureXrs = (release) =>
  withoutShops(read(...['given.yaml', 'xrs.yaml'].map((name) => join(fixtures, release, 'features', name))));

describe.each(releases)('from %s', (release) => {
  const [dist, xrs] = [join(fixtures, release, 'dist'), join(fixtures, release, 'xrs')];

  test('nothing is deleted, renamed or broken', async () => {
    // The smoke test is there to run after every change of the platform's YAML.
    const smokeTest = 'rerun:Job/crossplane-system/crossplane-smoke-test: It runs again, because its manifest changes.';
    expect((await harmOfUpgrade(dist, xrs)).filter((line) => line !== smokeTest)).toEqual([]);
  });

  test('no Job runs again', async () => {
    const [old, now] = [featuresOutput(release), featuresToday(release)].map(withoutShops);
    expect(await harmOfUpgrade(old, featureXrs(release), now)).toEqual([]);
  });

  test('each composition has an XR with each option, and one without', () => {
    const [inventory] = loadInventories([join(dist, 'control-plane'), xrs]);
    const gaps = inventory.compositions.flatMap((composition) => {
      const own = inventory.xrsOf(composition.type).filter((xr) => inventory.compositionsFor(xr).includes(composition));
      const { properties, required = [] } = (composition.xrd as any).source.manifest.spec.versions[0].schema
        .openAPIV3Schema.properties.spec;
      // Only a remote composition reads the target.
      const options = Object.keys(properties).filter(
        (name) => !required.includes(name) && (name !== 'target' || composition.name.endsWith('remote')),
      );
      const isCovered = (name) => new Set(own.map(({ manifest }) => name in (manifest.spec as object))).size === 2;
      return options.filter((name) => !isCovered(name)).map((name) => `${composition.name}: ${name}`);
    });
    expect(gaps).toEqual([]);
  });
});

test('a release that gave a Job another revision fails', async () => {
  const output = withoutShops(featuresOutput('0.1.0'));
  const edited = JSON.parse(JSON.stringify(output).replace('8de8ff94', '00000000'));
  expect(await harmOfUpgrade(edited, featureXrs('0.1.0'), output)).toEqual([
    expect.stringMatching(/^rerun:Team\/payments:welcome\/ann: It runs again, because its revision changes/),
  ]);
});

// The edits are to 0.1.0's templates, whose text never changes.
test('a release with another key, another name and one more field fails', async () => {
  const release = scratchFolder();
  cpSync(join(fixtures, '0.1.0/dist'), release, { recursive: true });
  const edit = (file, from, to) => {
    const path = join(release, 'control-plane', file);
    writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
  };
  const composition = '4-compositions/composition.dataservice-local.yaml';
  edit(composition, /(?<=\$observed "|resource-name: )server/g, 'postgres');
  edit(composition, '%v-prober', '%v-checker');
  edit(
    '3-definitions/compositeresourcedefinition.dataservices.platform.example.org.yaml',
    /^( +)size:$/m,
    '$1tier: { type: string }\n$&',
  );

  const harm = await harmOfUpgrade(release, []);
  expect(harm.map((line) => line.split(': ')[0])).toEqual(
    expect.arrayContaining([
      'replaced:DataService/sample@dataservice-local:postgres',
      'renamed:DataService/sample@dataservice-local:prober',
      'field-removed:dataservices.platform.example.org:v1alpha1:spec.tier',
    ]),
  );
});
