import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Needs } from '../crossplane/needs';
import { type ConstructTree, isConstructTree } from '../manifests/constructs';
import { readText } from '../manifests/files';
import { isMapping } from '../manifests/manifest';
import type { Inventory } from './inventory';
import type { Scope } from './rule';

/** As a control plane's CrossplaneSettings say. */
export function managedElsewhere(needs: Needs): Scope['isElsewhere'] {
  return (part) =>
    needs.isManagedElsewhere(part) || needs.packages.some((one) => one.managedElsewhere && one.name === part);
}

/** As the settings in an app say, or the requirements.md that synth wrote for them beside the manifests. */
export function installedElsewhere(input: unknown, inventory: Inventory): Scope['isElsewhere'] {
  const trees = [input].flat(Infinity).filter((one): one is ConstructTree => isMapping(one) && isConstructTree(one));
  const bySettings = trees.length > 0 ? settingsIn(trees, inventory) : [];
  const files = inventory.manifests.flatMap(({ origin }) => origin.file ?? []);
  const folders = new Set(files.flatMap((file) => ['..', '../..', '../../..'].map((up) => join(file, up))));
  const requirements = [...folders]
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

function settingsIn(trees: readonly ConstructTree[], inventory: Inventory): Scope['isElsewhere'][] {
  /* eslint-disable @typescript-eslint/no-require-imports -- only here, where the caller has loaded cdk8s already */
  const { CrossplaneSettings } = require('../crossplane/settings') as typeof import('../crossplane/settings');
  const { Needs } = require('../crossplane/needs') as typeof import('../crossplane/needs');
  /* eslint-enable @typescript-eslint/no-require-imports */
  return trees
    .flatMap(({ node }) => node.root.node.findAll())
    .filter((construct) => construct instanceof CrossplaneSettings)
    .map((settings) => Needs.of(settings))
    .filter(({ plane }) => plane.scope.node.path === (inventory.plane ?? ''))
    .map(managedElsewhere);
}
