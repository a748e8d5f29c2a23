import type { Manifest } from '../kubernetes/manifest';
import { isAmongExamples } from '../manifests/file-tree';
import type { LoadedManifest } from '../manifests/origin';
import { coreInstallOf } from './core-install';
import { listAt, textAt } from './fields';
import type { Inventory, PackageEntry } from './inventory';

/** Whether a name must be found among the inputs: they define others of its kind, or they install Crossplane. */
export function mustDefine(inventory: Inventory, definesOthers: boolean): boolean {
  return definesOthers || coreInstallOf(inventory) !== undefined;
}

/** Whether a package is installed that brings XRDs, compositions and functions which are not among the inputs. */
export function hasConfigurations({ packages }: Inventory): boolean {
  return packages.some(({ kind }) => kind === 'Configuration');
}

/** What the packages that are built from these inputs depend on. */
export function packageDependencies(inventory: Inventory): unknown[] {
  return inventory
    .ofKind('Configuration.meta.pkg.crossplane.io', 'Project.meta.dev.upbound.io', 'Project.dev.crossplane.io')
    .flatMap(({ manifest }) => listAt(manifest, 'spec.dependsOn'));
}

/** An XRD or a composition which the inputs lack may be on the cluster all the same. */
export function doubtAboutPackages(inventory: Inventory): string | undefined {
  const mayComeInPackage =
    hasConfigurations(inventory) || /configuration/i.test(JSON.stringify(packageDependencies(inventory)));
  return mayComeInPackage ? 'A Configuration package may bring it.' : undefined;
}

/** Whether a file only shows how something may be used, or how it once was. Such files are applied one at a time, or never. */
export function isExample({ surroundings: { reader } }: Inventory, source: LoadedManifest): boolean {
  return reader !== undefined && !source.kustomized && isAmongExamples(reader.placeOf(reader.pathOf(source) ?? ''));
}

/** Whether a Function stands for a program that runs beside Crossplane's CLI, whose command was once called xrender. */
export function isForRenderOnly(manifest: Manifest): boolean {
  return ['render', 'xrender'].some(
    (tool) => textAt(manifest, ['metadata', 'annotations', `${tool}.crossplane.io/runtime`]) === 'Development',
  );
}

/** The packages that a cluster pulls. Other Functions only tell Crossplane's CLI which program or local image to render with. */
export function pulledPackages(inventory: Inventory): PackageEntry[] {
  return inventory.packages.filter(
    ({ source, kind, reference }) =>
      !isForRenderOnly(source.manifest) &&
      !(kind === 'Function' && !reference.includes('/') && isExample(inventory, source)),
  );
}
