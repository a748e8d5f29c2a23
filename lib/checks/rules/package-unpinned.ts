import { doubted } from '../doubts';
import { isPlaceholder } from '../placeholders';
import { pulledPackages } from '../references';
import type { StaticRule } from '../rule';

export const packageUnpinned: StaticRule = {
  id: 'package-unpinned',
  level: 'warning',
  finds: 'A package with no version, or with a tag that moves.',
  because:
    'Crossplane v2 refuses a package with no tag or digest. With a moving tag, two clusters run different code ' +
    'from the same manifest.',
  fix: 'Pin it to a release, such as v1.2.1, or to a digest.',
  dependsOnUse: true,

  *check({ inventory }) {
    for (const { source, reference, repository } of pulledPackages(inventory)) {
      const version = reference.slice(repository.length + 1);
      if (
        // package-unqualified reports a bare name.
        !reference.includes('/') ||
        /[${]/.test(reference) ||
        isPlaceholder(reference) ||
        !/^(|latest|main|master|stable|edge|v?\d+(\.\d+)?)$/.test(version)
      )
        continue;
      const site = { source, path: ['spec', 'package'] };
      if (version === '') yield { at: site, level: 'error', message: `The package ${reference} has no tag or digest.` };
      else {
        // Upbound moves v1 to each release. Somebody else's v9 may be the ninth release.
        const isKnown = !/\d/.test(version) || repository.includes('upbound/');
        const doubt = isKnown ? undefined : 'That is not so if its publisher numbers releases this way.';
        yield doubted({ at: site, message: `The tag "${version}" of ${repository} moves.` }, doubt);
      }
    }
  },
};
