import { groupOf } from '../kubernetes/manifest';
import { cloudProviderOf } from './families/cloud';
import type { KindName } from './kind';
import type { PackageNeed } from './package-need';
import type { Synthesised } from './plane-output';

/** What is known of the providers of a control plane. */
export interface ProviderNeeds {
  readonly packages: readonly PackageNeed[];
  readonly managedKinds: readonly KindName[];
  isManagedElsewhere(part: string): boolean;
}

const FAMILY_CONSTRUCTS = { aws: 'AwsProviders', azure: 'AzureProviders', gcp: 'GcpProviders' };

/** A warning for each API group whose managed kinds are used, and that no provider is known to serve. */
export function unservedKinds(needs: ProviderNeeds, objects: readonly Synthesised[]): string[] {
  const providers = needs.packages.filter(({ kind }) => kind === 'Provider');
  const declared = providers.flatMap(({ groups }) => groups);
  const installed = [...providers.map(({ key }) => key), ...objects.flatMap(providerName)];
  const undeclared = installed.filter(
    (name) => !providers.some(({ key, groups }) => key === name && groups.length > 0),
  );

  const messages = needs.managedKinds.flatMap((kind) => {
    const group = groupOf(kind.apiVersion);
    if (declared.some((one) => (one.startsWith('*.') ? group.endsWith(one.slice(1)) : one === group))) return [];

    const ofCloud = cloudProviderOf(kind);
    if (ofCloud) {
      const family = `provider-family-${ofCloud.cloud}`;
      if (installed.includes(ofCloud.key) || [family, ofCloud.key].some((one) => needs.isManagedElsewhere(one)))
        return [];
      return [
        `Kinds of ${ofCloud.cloud} are used, and nothing here installs their providers. ` +
          `Add ${FAMILY_CONSTRUCTS[ofCloud.cloud]}, or name "${family}" in CrossplaneSettings.managedElsewhere.`,
      ];
    }
    // A provider that lists no groups is taken by its name: provider-sql serves postgresql.sql.m.crossplane.io.
    const likely = group.split('.').map((label) => `provider-${label}`);
    if (likely.some((name) => undeclared.includes(name) || needs.isManagedElsewhere(name))) return [];
    const kinds = needs.managedKinds.filter((other) => groupOf(other.apiVersion) === group).map((one) => one.kind);
    return [
      `No provider here serves ${group}, so its ${kinds.sort().join(', ')} cannot be created. ` +
        `Add new Provider(chart, id, { package, groups: ['${group}'] }). If something else installs that package, ` +
        'also name it in CrossplaneSettings.managedElsewhere.',
    ];
  });
  return [...new Set(messages)];
}

/** The last part of the repository of a Provider object, which may be written by hand. */
function providerName({ manifest }: Synthesised): string[] {
  const reference = manifest.kind === 'Provider' && (manifest.spec as { package?: unknown } | undefined)?.package;
  return typeof reference === 'string' ? [reference.replace(/^.*\/|[:@][^/]*$/g, '')] : [];
}
