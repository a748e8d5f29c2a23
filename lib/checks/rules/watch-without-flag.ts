import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import { at } from '../fields';
import { providerSwitch } from '../flags';
import type { StaticRule } from '../rule';

export const watchWithoutFlag: StaticRule = {
  id: 'watch-without-flag',
  level: 'error',
  finds: 'An Object with `watch: true`, where provider-kubernetes runs without `--enable-watches`.',
  because:
    'The field is accepted and does nothing. Drift then lasts until the next poll, ten minutes by default, and ' +
    'the Object is green meanwhile.',
  fix:
    'Pass --enable-watches to the container package-runtime in a DeploymentRuntimeConfig, and name that in the ' +
    "Provider's runtimeConfigRef.",
  dependsOnUse: true,

  *check(scope) {
    const { name, on } = providerSwitch(scope.inventory, 'enable-watches');
    if (on === true || scope.isElsewhere('provider-kubernetes')) return;
    const watched = scope.resources.filter(
      ({ manifest }) => isProviderObject(manifest) && at(manifest, 'spec.watch') === true,
    );
    // One missing flag is one mistake.
    const [first] = watched;
    if (!first) return;
    const site = first.site(['spec', 'watch']);
    const others = watched.length > 1 ? ' The same goes for every other watched Object.' : '';
    if (on === false) {
      yield {
        at: site,
        message: `${first.label} has watch: true, which does nothing: Provider ${name ?? ''} runs without --enable-watches.${others}`,
      };
    } else {
      const message = `${first.label} has watch: true, and the inputs do not say whether provider-kubernetes runs with --enable-watches.`;
      yield {
        at: site,
        level: 'unchecked',
        message,
        fix: 'Add the Provider and its DeploymentRuntimeConfig to the paths that are checked.',
      };
    }
  },
};
