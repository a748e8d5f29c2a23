import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import { coreInstallOf } from '../core-install';
import { at } from '../fields';
import { flagOf } from '../flags';
import type { Rule } from '../rule';

const EVENTS_PER_OBJECT = 20;

export const circuitBreakerBurst: Rule = {
  id: 'circuit-breaker-burst',
  level: 'warning',
  finds: "An XR with more watched Objects than Crossplane's circuit breaker allows for.",
  because:
    "Creating one watched Object costs about 20 of an XR's events, and the default burst is 100. While the " +
    'breaker is open the XR misses changes, its own edits included.',
  fix: "Raise --circuit-breaker-burst in the args of Crossplane's chart.",

  *check({ runs, inventory }) {
    const args = coreInstallOf(inventory)?.args;
    if (args === undefined) return;
    const burst = Number(flagOf({ args }, 'circuit-breaker-burst') ?? 100);
    // It is filled in on the way to the cluster.
    if (Number.isNaN(burst)) return;
    for (const { resources, composition, label } of runs) {
      const count = resources.filter(
        ({ manifest }) => isProviderObject(manifest) && at(manifest, 'spec.watch') === true,
      ).length;
      if (count * EVENTS_PER_OBJECT < burst) continue;
      const message = `For ${label} it composes ${count} watched Objects, whose creation alone can use up a burst of ${burst}.`;
      yield { at: { source: composition.source, path: ['spec', 'pipeline'], rendered: true }, message };
    }
  },
};
