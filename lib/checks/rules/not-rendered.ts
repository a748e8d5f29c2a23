import type { Rule } from '../rule';
import type { Run } from '../runs';
import { fixForWaiting } from '../trials/waiting';

/** A sample names things that do not exist. Its wait hides nothing if a real XR, or a fuller sample, gets further. */
function isOvertaken(run: Run, other: Run): boolean {
  const finished = other.outcome === 'settled' && other.error === undefined && other.waiting === undefined;
  if (!finished || other.composition !== run.composition) return false;
  return (
    !run.source && (other.source !== undefined || run.isGrown === true || other.resources.length > run.resources.length)
  );
}

export const notRendered: Rule = {
  id: 'not-rendered',
  level: 'unchecked',
  finds: 'A composition, or some of its XRs, that could not be rendered.',
  because: 'The rules that need rendering say nothing about it, so no finding there does not mean no fault.',
  fix: 'Test it in the simulator with what it needs, or add that to the paths that are checked.',

  *check({ runs }) {
    for (const run of runs) {
      const { outcome, error = '', composition, label, source, isRefused, nestsWithoutEnd } = run;
      // These have findings of their own.
      if (outcome !== 'not simulated' || (source && isRefused) || nestsWithoutEnd) continue;
      yield {
        run,
        at: { source: composition.source, rendered: true },
        message: `It was not rendered for ${label}: ${error}`,
      };
    }
    for (const run of runs.filter(
      (one) => one.waiting !== undefined && !runs.some((other) => isOvertaken(one, other)),
    )) {
      yield {
        run,
        at: { source: run.composition.source, rendered: true },
        message: `What waits was not checked, since ${run.label} never gets past waiting: ${run.waiting ?? ''}.`,
        fix: fixForWaiting(run.standIns),
      };
    }
  },
};
