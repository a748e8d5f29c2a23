import type { Origin } from '../../manifests/origin';
import { originOf } from '../finding';
import { type Branch, describeBranch, siteOfBranch } from './branches';
import type { Growth } from './grow';

/** How many of the templates' branches were taken. Those that no valid XR can take are not counted. */
export interface BranchCoverage {
  readonly reached: number;
  readonly total: number;
  readonly unreached: readonly { readonly origin: Origin; readonly branch: string }[];
}

/** The branches that count: those that some growth reached, and those that a valid XR may take and none did. */
export function tally(
  branches: readonly Branch[],
  growths: readonly Growth[],
  isImpossible: (branch: Branch) => boolean,
) {
  const counted = branches.filter(({ counts }) => counts);
  const reached = new Set(counted.filter((branch) => growths.some((growth) => growth.reached.has(branch))));
  const closed = new Set(counted.filter((branch) => !reached.has(branch) && isImpossible(branch)));
  const closedArms = [...closed];
  // A named template may be called from elsewhere too.
  const isEnclosed = ({ choice: { within, conditions, isDefined } }: Branch) =>
    (!isDefined || conditions.length === 1) &&
    within.some((arm) => closedArms.some(({ choice, outcome }) => choice === arm.choice && outcome === arm.outcome));
  return {
    reached: [...reached],
    unreached: counted.filter((one) => !reached.has(one) && !one.isGuard && !closed.has(one) && !isEnclosed(one)),
  };
}

export const NO_BRANCHES: BranchCoverage = { reached: 0, total: 0, unreached: [] };

export function coverageOf({ reached, unreached }: ReturnType<typeof tally>): BranchCoverage {
  return {
    reached: reached.length,
    total: reached.length + unreached.length,
    unreached: unreached.map((branch) => {
      const { source, path, line } = siteOfBranch(branch);
      return { origin: originOf(source, path, line), branch: describeBranch(branch) };
    }),
  };
}

export function sumOf(one: BranchCoverage, other: BranchCoverage): BranchCoverage {
  return {
    reached: one.reached + other.reached,
    total: one.total + other.total,
    unreached: [...one.unreached, ...other.unreached],
  };
}

/** A sentence for a summary, with the space before it. There is none for templates that have no branches. */
export function describeCoverage({ reached, total }: BranchCoverage = NO_BRANCHES): string {
  return total === 0 ? '' : ` Reached ${reached} of ${total} ${total === 1 ? 'branch' : 'branches'}.`;
}
