import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { ConstructTree } from '../manifests/constructs';
import { readText } from '../manifests/files';
import type { ManifestInput } from '../manifests/load';
import type { Inventory } from './inventory';
import { constructsAround } from './load-inventories';
import { managedElsewhere, type Scope } from './rule';

/** As the settings in an app say, or the requirements.md that synth wrote for them beside the manifests. */
export function installedElsewhere(input: ManifestInput, inventory: Inventory): Scope['isElsewhere'] {
  const constructs = constructsAround(input);
  const bySettings = constructs.length > 0 ? settingsIn(constructs, inventory) : [];
  const files = inventory.manifests.flatMap(({ origin }) => origin.file ?? []);
  const folders = new Set(files.flatMap((file) => ['..', '../..', '../../..'].map((up) => join(file, up))));
  const requirements = [...folders]
    // What lies above a named control plane's folder is about another one.
    .filter(
      (folder) =>
        inventory.plane === undefined || join(sep, folder, sep).includes(join(sep, 'planes', inventory.plane, sep)),
    )
    .map((folder) => join(folder, 'requirements.md'))
    .filter((path) => existsSync(path))
    .map((path) => readText(path))
    .filter((text) => text.startsWith('# What this control plane must provide'))
    .join('\n');
  const lines = new Map([
    ['core', '\n- Crossplane '],
    ['rbac', '\n- A ClusterRole '],
  ]);
  return (part) =>
    bySettings.some((says) => says(part)) || requirements.includes(lines.get(part) ?? ` \`${part}\`, from `);
}

function settingsIn(constructs: readonly ConstructTree[], inventory: Inventory): Scope['isElsewhere'][] {
  /* eslint-disable @typescript-eslint/no-require-imports -- only here, where the caller has loaded cdk8s already */
  const { CrossplaneSettings } = require('../crossplane/settings') as typeof import('../crossplane/settings');
  const { Needs } = require('../crossplane/needs') as typeof import('../crossplane/needs');
  /* eslint-enable @typescript-eslint/no-require-imports */
  return constructs
    .filter((construct) => construct instanceof CrossplaneSettings)
    .map((settings) => Needs.of(settings))
    .filter(({ plane }) => plane.name === inventory.plane)
    .map(managedElsewhere);
}
