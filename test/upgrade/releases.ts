import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { loadManifests, type ManifestInput } from '../../lib/manifests/load';

export const fixtures = join(__dirname, 'fixtures');
/** From the oldest to the newest. */
export const releases = readdirSync(fixtures).sort(new Intl.Collator('en', { numeric: true }).compare);

export const SHOP = { apiVersion: 'upgrade.example.org/v1alpha1', kind: 'Shop' };

/** The Shops that lose an input before the swap. Each reads the ConfigMap that has its own name. */
export const HOLDING = ['loses-field', 'loses-object'];

export const read = (...input: ManifestInput[]): any[] => loadManifests(input).map(({ manifest }) => manifest);

/** What a release wrote for its program that uses every feature. */
export const featuresOutput = (release: string) => read(join(fixtures, release, 'features/dist/platform.k8s.yaml'));

/** What today's library writes for the same program. */
export function featuresToday(release: string) {
  const { features } = module.require(join(fixtures, release, 'features/main'));
  return read(features(Testing.app()));
}
