import { resolve } from 'node:path';
import { importKinds } from '../lib/cli/import/import-kinds';
import { type ReleaseName, crdFiles } from './crd-sources';

const RELEASES: readonly ReleaseName[] = [
  'provider-upjet-aws',
  'provider-upjet-azure',
  'provider-upjet-gcp',
  'cloudnative-pg',
  'cert-manager',
  'gateway-api',
  'plugin-barman-cloud',
];

// The Azure backing composes ManagedRedis, and none of these.
const UNUSED = /_(rediscaches|redisenterprise\w+)\.yaml$/;

/** Regenerates imports/kinds/, the kinds that our own compositions use, with none of upstream's description text. */
export async function importCloudKinds(output = resolve(__dirname, '../imports/kinds')): Promise<void> {
  const files = await Promise.all(RELEASES.map((release) => crdFiles(release)));
  const sources = files.flat().filter((file) => !UNUSED.test(file));
  await importKinds(sources, { output, docComments: false });
}
