import { isManagedResource, isProviderObject } from '../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind } from '../../kubernetes/manifest';
import { doubted, shownBy } from '../doubts';
import type { Inventory } from '../inventory';
import { listed, type Problem, type Rule, type Scope } from '../rule';
import type { Run } from '../runs';
import { hasReadinessChecks } from '../resources';
import { siteOfKey } from '../template-sites';
import { FAILURES, quotesMadeUpValue } from '../trials/failures';

/** The rules that find, by reading a composition, why a run of it fails in a certain way. */
const CAUSES_OF_FAILURE: readonly (readonly [rule: string, failure: RegExp])[] = [
  ['template-invalid', FAILURES.parse],
  ['cluster-scoped-under-namespaced', FAILURES.clusterScoped],
  ['selector-path-optional', FAILURES.selectorPath],
  ['status-undeclared', FAILURES.status],
  ['function-input-invalid', FAILURES.input],
];
/** And why it is never ready. */
const CAUSES_OF_WAITING = ['object-impossible-readiness', 'readiness-query-invalid'];

const works = ({ outcome, ready, error }: Run) => outcome === 'settled' && ready && error === undefined;

/** Whether it looks up or composes a kind of XR that never settles by itself, which is reported there. */
function meetsUnsettled({ composition, standIns, resources }: Run, runs: readonly Run[]): boolean {
  const kinds = new Set([...standIns, ...resources.map(({ manifest }) => manifest)].map(groupKind));
  kinds.delete(groupKind(composition.type));
  return runs.some(({ outcome, xr }) => outcome === 'never settles' && kinds.has(groupKind(xr)));
}

function isExplained(run: Run, { found, runs }: Scope): boolean {
  const { composition, source, error, isRefused } = run;
  const finds = (id: string, where = composition.source) => found?.some((one) => one.id === id && one.source === where);
  const isReported = (one: Run) => found?.some((finding) => finding.run === one) === true;
  if (isReported(run) || (source && isRefused)) return true;
  if (run.outcome === 'never settles') return meetsUnsettled(run, runs.filter(isReported));
  if (finds('manifest-invalid') && [...run.refusals.values()].some((why) => FAILURES.undeclared.test(why))) return true;
  if (error === undefined) return CAUSES_OF_WAITING.some((id) => finds(id));
  return CAUSES_OF_FAILURE.some(([id, failure]) => failure.test(error) && finds(id));
}

/** A sample may have values that nobody would write. That is no fault of a composition which works for another XR. */
function isOfSample(run: Run, runs: readonly Run[]): boolean {
  const why = run.error ?? run.unsynced[0] ?? '';
  const isTurnedAway = FAILURES.assertion.test(why) || quotesMadeUpValue(run, why) || run.waiting !== undefined;
  return !run.source && isTurnedAway && runs.some((other) => other.composition === run.composition && works(other));
}

/** The simulator's provider-kubernetes applies on the server side, as releases before v1.2 did only with a flag. */
function doubtAboutProvider({ widest: { packages } }: Inventory, { unsynced }: Run): string | undefined {
  if (!unsynced[0]?.includes('failed calling ExtractInto')) return undefined;
  const isCurrent = packages.some(({ reference }) => /provider-kubernetes:v(?!0|1\.[01]\.)\d/.test(reference));
  return isCurrent ? undefined : 'That depends on the release of provider-kubernetes.';
}

function problemOf(run: Run): Problem {
  const { composition, label, source, outcome, unready, resources } = run;
  const [key] = outcome === 'never settles' ? [] : [...run.refusals.keys(), ...unready];
  const kind = resources.find((one) => one.key === key)?.manifest.kind ?? '';
  const at = key === undefined ? { source: composition.source, rendered: true } : siteOfKey(composition, key, kind);
  const level = run.restsOnMadeUp ? 'unchecked' : source ? 'error' : 'warning';
  if (outcome === 'never settles') {
    const message = `${label} never settles. Each pass changes ${listed(run.changing, 3)}.`;
    return { at, level: source ? 'error' : 'warning', message, fix: 'Give each object, and each field, one owner.' };
  }
  const failure = run.error ?? run.unsynced[0];
  if (failure !== undefined) {
    // What an Object refers to may well be on the cluster without being among the inputs.
    return {
      at,
      level: FAILURES.absentReference.test(failure) ? 'unchecked' : level,
      message: `It fails for ${label}: ${failure}`,
    };
  }
  // The simulator knows the status of these kinds. Another kind, or a check of a field, depends on a controller.
  const isModelled = resources
    .filter((one) => unready.includes(one.key ?? ''))
    .every(
      ({ manifest, key = '' }) =>
        !hasReadinessChecks(composition, key) &&
        (isBuiltIn(manifest) || isManagedResource(manifest) || isProviderObject(manifest)),
    );
  const why = run.waitingFor.join('; ') || 'a step marks the XR itself as not ready';
  const message = `With everything that it composes healthy, ${label} is never Ready: ${why}.`;
  // patch-and-transform does so while a required patch lacks its field, which a sample or a provider may only lack here.
  const lacksField =
    run.waitingFor.length === 0 && composition.steps.some(({ runs }) => runs === 'function-patch-and-transform');
  return { at, message, level: run.restsOnMadeUp || !isModelled || lacksField ? 'unchecked' : 'warning' };
}

export const xrNotWorking: Rule = {
  id: 'xr-not-working',
  level: 'warning',
  finds: 'An XR that fails, stays unready or never settles, for a cause that no other rule names.',
  because:
    'It would do the same on a cluster. It is an error for a given XR that fails, and "could not be checked" where ' +
    'the cause may be a value that the simulator made up.',
  fix: 'Correct the cause. To see more of it, run the XR with the render command or in the simulator.',
  dependsOnUse: true,

  *check(scope) {
    for (const run of scope.runs) {
      if (works(run) || isExplained(run, scope) || isOfSample(run, scope.runs)) continue;
      const problem = doubted({ run, ...problemOf(run) }, doubtAboutProvider(scope.inventory, run));
      yield shownBy(scope.inventory, run, problem);
    }
  },
};
