import { leavesOf, printPath } from '../../kubernetes/field-path';
import { at, groupBy, listAt, textAt } from '../fields';
import { nameOf } from '../inventory';
import { selectorsOf } from '../look-ups';
import { listed, type StaticRule } from '../rule';

export const environmentSelection: StaticRule = {
  id: 'environment-selection',
  level: 'warning',
  finds: 'An EnvironmentConfig selector that is not as optional as it says, or whose matches clash.',
  because:
    '`resolution: Optional` applies only to references by name. A single selector fails unless exactly one config ' +
    'matches, and the keys of several matches overwrite each other in silence.',
  fix: 'Refer to EnvironmentConfigs by name, in the order in which they should override each other.',
  dependsOnUse: true,

  *check({ inventory }) {
    const configs = inventory.ofKind('EnvironmentConfig.apiextensions.crossplane.io');
    for (const { list, entry, spec, site } of selectorsOf(inventory)) {
      if (list !== 'environmentConfigs' || at(entry, 'type') !== 'Selector') continue;
      const single = at(entry, 'selector.mode') !== 'Multiple';
      if (single && at(spec, 'policy.resolution') === 'Optional') {
        const fix = "Set the selector's mode to Multiple, with minMatch 0 and maxMatch 1.";
        yield { at: site, message: 'The policy is Optional, but this selector still fails when nothing matches.', fix };
      }
      const labels = listAt(entry, 'selector.matchLabels');
      if (labels.length === 0 || labels.some((label) => at(label, 'type') !== 'Value')) continue;
      const matching = configs.filter(({ manifest }) =>
        labels.every(
          (label) => at(manifest, ['metadata', 'labels', textAt(label, 'key') ?? '']) === at(label, 'value'),
        ),
      );
      const matches = [...new Map(matching.map((one) => [nameOf(one), one.manifest]))];
      if (matches.length < 2) continue;
      const names = listed(matches.map(([name]) => name));
      const values = groupBy(
        matches.flatMap(([, { data }]) => leavesOf(data ?? {})),
        ([path]) => printPath(path),
      );
      const clashes = [...values]
        .filter(([, all]) => new Set(all.map(([, value]) => value)).size > 1)
        .map(([key]) => key);
      if (single)
        yield { at: site, level: 'error', message: `The selector wants exactly one config, and ${names} all match.` };
      else if (clashes.length > 0 && at(entry, 'selector.sortByFieldPath') === undefined) {
        yield { at: site, message: `${names} all match, and differ in ${listed(clashes)}. The last by name wins.` };
      }
    }
  },
};
