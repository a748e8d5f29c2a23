import { doubted } from '../doubts';
import { isPlaceholder } from '../placeholders';
import { pulledPackages } from '../references';
import type { StaticRule } from '../rule';
import { isLoose } from '../variants';

export const packageUnqualified: StaticRule = {
  id: 'package-unqualified',
  level: 'error',
  finds: 'A package with no registry.',
  because: 'Crossplane v2 has no default registry, and refuses it.',
  fix: 'Write the whole reference, as in xpkg.crossplane.io/crossplane-contrib/function-auto-ready:v0.7.0.',

  *check({ inventory }) {
    for (const { source, kind, reference } of pulledPackages(inventory)) {
      // A `$`, a brace or a word in capitals is filled in on the way to the cluster.
      if (/^[^/]+\.[^/]+\/|[${]|^[A-Z_]+\//.test(reference) || isPlaceholder(reference.split('/')[0])) continue;
      const message = reference === '' ? 'It names no package.' : `The package "${reference}" names no registry.`;
      const mayBeLocal = kind === 'Function' && !reference.includes('/') && isLoose(inventory, source);
      yield doubted(
        { at: { source, path: ['spec', 'package'] }, message },
        mayBeLocal && "It may be a local image for Crossplane's CLI, or one that a build fills in.",
      );
    }
  },
};
