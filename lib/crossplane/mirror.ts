import { printPackage } from '../kubernetes/package-reference';
import type { Derived } from './derived-objects';
import type { PackageNeed } from './package-need';
import { REGISTRY } from './versions';

/**
 * The ImageConfigs that send pulls to a mirror. The packages keep their own names, because a package names the registry
 * of what it depends on, and Crossplane would not take a copy under another name for that.
 */
export function mirrorConfigs(mirror: string | undefined, packages: readonly PackageNeed[]): Derived[] {
  const installed = packages.filter((pkg) => !pkg.managedElsewhere);
  const [first] = installed;
  if (!first || mirror === undefined || mirror === REGISTRY) return [];
  const config = (name: string, from: string, to: string): Derived => ({
    neededBy: first.neededBy,
    manifest: {
      apiVersion: 'pkg.crossplane.io/v1beta1',
      kind: 'ImageConfig',
      metadata: { name },
      spec: { matchImages: [{ type: 'Prefix', prefix: from }], rewriteImage: { prefix: to } },
    },
  });
  // The longest prefix wins, so a package that the app names outright is pulled from where it says.
  const exceptions = installed
    .filter(({ reference }) => reference.repository.startsWith(`${REGISTRY}/`))
    .map(({ name, reference }) => config(`unmirrored-${name}`, printPackage(reference), printPackage(reference)));
  return [config('cdk8s-crossplane-mirror', `${REGISTRY}/`, `${mirror}/`), ...exceptions];
}
