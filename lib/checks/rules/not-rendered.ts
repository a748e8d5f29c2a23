import { nameOf } from '../inventory';
import type { Rule } from '../rule';

export const notRendered: Rule = {
  id: 'not-rendered',
  level: 'unchecked',
  finds: 'A composition, or some of its XRs, that could not be rendered.',
  because: 'The rules that need rendering say nothing about it, so no finding there does not mean no fault.',
  fix: 'Test it in the simulator with what it needs, or add that to the paths that are checked.',

  *check({ runs }) {
    for (const { outcome, error = '', composition, label, source, final } of runs) {
      // An XR that is refused has a finding of its own.
      const refused = source && !final && error.includes(`${nameOf(source)} is refused`);
      if (outcome !== 'not simulated' || refused) continue;
      yield {
        at: { source: composition.source, rendered: true },
        message: `It was not rendered for ${label}: ${error}`,
      };
    }
  },
};
