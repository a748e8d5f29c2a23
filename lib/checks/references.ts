import type { LoadedManifest } from '../manifests/origin';
import { coreInstallOf } from './core-install';
import { at, textAt } from './fields';
import type { FindingLevel } from './finding';
import type { Inventory } from './inventory';

/** Whether a name must be found among the inputs: they define others of its kind, or they install Crossplane. */
export function mustDefine(inventory: Inventory, definesOthers: boolean): boolean {
  return definesOthers || coreInstallOf(inventory) !== undefined;
}

/** Whether a package is installed that brings XRDs, compositions and functions which are not among the inputs. */
export function hasConfigurations({ packages }: Inventory): boolean {
  return packages.some(({ kind }) => kind === 'Configuration');
}

/** How sure it is that an XRD or a composition which the inputs lack is missing from the cluster too. */
export function levelOfUndefined(inventory: Inventory): FindingLevel {
  const dependencies = inventory
    .ofKind('Configuration.meta.pkg.crossplane.io', 'Project.meta.dev.upbound.io')
    .map(({ manifest }) => JSON.stringify(at(manifest, 'spec.dependsOn') ?? []));
  const mayComeInPackage = hasConfigurations(inventory) || dependencies.some((text) => /configuration/i.test(text));
  return mayComeInPackage ? 'unchecked' : 'error';
}

const PLACEHOLDER =
  /\$[{(]|\$[A-Z_]{3}|^\$[a-z]\w+$|^[xX]{4,}=*$|\{\{|<(?!no value>|nil>)\w[\w -]*>|__[A-Z]\w*__|(REPLACE|CHANGE)[_-]?(ME|WITH)|\bYOUR[_-]/;

/** Whether a value is filled in on its way to the cluster, by Flux, by Helm, or by whoever applies it. */
export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && PLACEHOLDER.test(value);
}

/** Whether a file only shows how something may be used. Such files are applied one at a time, or never. */
export function isExample({ surroundings: { reader } }: Inventory, source: LoadedManifest): boolean {
  if (!reader || source.kustomized) return false;
  return /(^|\/)_?(examples?|samples?|test|docs)\//.test(reader.placeOf(reader.pathOf(source) ?? ''));
}

/** Whether a Function only tells Crossplane's CLI to render with a program that is running. Its package is not read. */
export function isForLocalRender({ manifest }: LoadedManifest): boolean {
  return textAt(manifest, ['metadata', 'annotations', 'render.crossplane.io/runtime']) === 'Development';
}
