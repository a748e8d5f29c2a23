import { doubted } from '../doubts';
import { textAt } from '../fields';
import { nameOf } from '../inventory';
import type { StaticRule } from '../rule';
import { doubtFromUnread } from '../unread-files';

export const runtimeConfigUnused: StaticRule = {
  id: 'runtime-config-unused',
  level: 'warning',
  finds: 'A DeploymentRuntimeConfig that no package refers to.',
  because: 'Only the one named `default` applies by itself. Any other is accepted and has no effect.',
  fix: "Name it in a Provider's or a Function's spec.runtimeConfigRef, or remove it.",

  *check({ inventory }) {
    // With no package among the inputs, its user may just be out of sight.
    if (inventory.packages.length === 0) return;
    const byImage = inventory
      .ofKind('ImageConfig.pkg.crossplane.io')
      .map(({ manifest }) => textAt(manifest, 'spec.runtime.configRef.name'));
    const used = new Set([
      'default',
      ...inventory.packages.map(({ runtimeConfigName }) => runtimeConfigName),
      ...byImage,
    ]);
    for (const source of inventory.runtimeConfigs.filter((one) => !used.has(nameOf(one)))) {
      const name = nameOf(source);
      const message = `No package refers to the runtime config ${name}, so it has no effect.`;
      const refers = (text: string) => text.includes('runtimeConfigRef') && text.includes(name);
      yield doubted(
        { at: { source, path: ['metadata', 'name'] }, message },
        doubtFromUnread(inventory, refers, 'A package that does'),
      );
    }
  },
};
