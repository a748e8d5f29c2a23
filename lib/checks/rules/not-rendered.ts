import type { Rule } from '../rule';
import type { Run } from '../runs';
import { fixForWaiting } from '../trials/waiting';

/** A sample names things that do not exist. Its wait hides nothing if a real XR, or a fuller sample, gets further. */
function isOvertaken(run: Run, other: Run): boolean {
  const finished = other.outcome === 'settled' && other.error === undefined && other.waiting === undefined;
  if (!finished || other.composition !== run.composition) return false;
  return (other.source !== undefined && !run.source) || other.resources.length > run.resources.length;
}

export const notRendered: Rule = {
  id: 'not-rendered',
  level: 'unchecked',
  finds: 'A composition, or some of its XRs, that could not be rendered.',
  because: 'The rules that need rendering say nothing about it, so no finding there does not mean no fault.',
  fix: 'Test it in the simulator with what it needs, or add that to the paths that are checked.',

  *check({ runs }) {
    for (const { outcome, error = '', composition, label, source, isRefused } of runs) {
      // An XR that is refused has a finding of its own.
      if (outcome !== 'not simulated' || (source && isRefused)) continue;
      yield {
        at: { source: composition.source, rendered: true },
        message: `It was not rendered for ${label}: ${error}`,
      };
    }
    const stuck = runs.filter((run) => run.waiting !== undefined && !runs.some((other) => isOvertaken(run, other)));
    for (const first of stuck.filter((run) => run === stuck.find((one) => one.composition === run.composition))) {
      yield {
        at: { source: first.composition.source, rendered: true },
        message: `What waits was not checked, since ${first.label} never gets past waiting: ${first.waiting ?? ''}.`,
        fix: fixForWaiting(first.standIns),
      };
    }
  },
};
