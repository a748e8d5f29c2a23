import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { planeAt } from '../manifests/constructs';
import { readText } from '../manifests/files';
import type { ManifestInput } from '../manifests/load';
import { isManagedElsewhere, readRequirements, REQUIREMENTS_FILE } from '../manifests/managed-elsewhere';
import type { Inventory } from './inventory';
import { constructsAround } from './load-inventories';
import type { Scope } from './rule';

/** As the settings in an app say, or the requirements file that synth wrote for them beside the manifests. */
export function installedElsewhere(input: ManifestInput, inventory: Inventory): Scope['isElsewhere'] {
  const bySettings = constructsAround(input)
    .flatMap((construct) => planeAt(construct) ?? [])
    .filter(({ name }) => name === inventory.plane)
    .map((plane) => plane.managedElsewhere());
  const byFiles = requirementsFiles(inventory).map((path) => readRequirements(readText(path), path));
  return (part) => [...bySettings, ...byFiles].some((parts) => isManagedElsewhere(parts, part));
}

function requirementsFiles({ manifests, plane, surroundings }: Inventory): string[] {
  const files = manifests.flatMap(({ origin }) => origin.file ?? []);
  const folders = new Set(files.flatMap((file) => ['..', '../..', '../../..'].map((up) => join(file, up))));
  // What lies above a named control plane's folder is about another one.
  const isOfPlane = (folder: string) =>
    plane === undefined ||
    plane === surroundings.folder ||
    join(sep, folder, sep).includes(join(sep, 'planes', plane, sep));
  return [...folders]
    .filter(isOfPlane)
    .map((folder) => join(folder, REQUIREMENTS_FILE))
    .filter((path) => existsSync(path));
}
