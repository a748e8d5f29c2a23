import { groupOf } from '../../kubernetes/manifest';
import { coreInstallOf } from '../core-install';
import { switchOf } from '../flags';
import type { StaticRule } from '../rule';

export const operationsWithoutFlag: StaticRule = {
  id: 'operations-without-flag',
  level: 'error',
  finds: 'An Operation, where Crossplane runs without `--enable-operations`.',
  because: 'The CRDs are always installed, so an Operation is accepted and never runs.',
  fix: "Add --enable-operations to the args of Crossplane's chart.",
  dependsOnUse: true,

  *check(scope) {
    const [first] = scope.resources.filter(
      ({ manifest, carrier }) => groupOf(manifest.apiVersion) === 'ops.crossplane.io' && !carrier,
    );
    if (!first || scope.isElsewhere('core')) return;
    const args = coreInstallOf(scope.inventory)?.args;
    if (args === undefined) {
      const message = `${first.label} needs --enable-operations, and Crossplane's arguments are not among the inputs.`;
      yield {
        at: first.site(),
        level: 'unchecked',
        message,
        fix: "Add Crossplane's install to the paths that are checked.",
      };
    } else if (!switchOf({ args }, 'enable-operations')) {
      yield {
        at: first.site(),
        message: `${first.label} will never run: Crossplane is installed without --enable-operations.`,
      };
    }
  },
};
