import { dirname } from 'node:path';
import { APART, doubted } from '../doubts';
import { at, groupBy } from '../fields';
import { isExample } from '../references';
import type { StaticRule } from '../rule';
import { areAlternatives, areAppliedTogether, isWholeRepository } from '../variants';

export const packageInstalledTwice: StaticRule = {
  id: 'package-installed-twice',
  level: 'error',
  finds: 'One package installed under two names.',
  because:
    "Two packages with one source break Crossplane's dependency resolution, also for packages that have nothing " +
    'to do with them.',
  fix: 'Keep one, and refer to it by that name.',
  dependsOnUse: true,

  *check({ inventory }) {
    // A package that skips dependency resolution is never entered in Crossplane's lock.
    const locked = inventory.packages.filter(
      ({ source }) => at(source.manifest, 'spec.skipDependencyResolution') !== true && !isExample(inventory, source),
    );
    for (const [repository, [first, ...others]] of groupBy(locked, (one) => one.repository)) {
      const twin = others.find(({ name }) => name !== first?.name && !/[${]/.test(name));
      if (!first || !twin || repository === '') continue;
      const message = `${repository} is installed as both ${first.name} and ${twin.name}.`;
      const [a, b] = [first.source, twin.source];
      const isBeside =
        dirname(a.origin.file ?? '') === dirname(b.origin.file ?? '') &&
        !areAlternatives(inventory, a, b) &&
        !isWholeRepository(inventory);
      const problem = { at: { source: b, path: ['spec', 'package'] }, message };
      yield doubted(problem, isBeside || areAppliedTogether(inventory, a, b) ? undefined : APART);
    }
  },
};
