import type { Rule } from '../rule';

export const notRendered: Rule = {
  id: 'not-rendered',
  level: 'unchecked',
  finds: 'A composition, or some of its XRs, that could not be rendered.',
  because: 'The rules that need rendering say nothing about it, so no finding there does not mean no fault.',
  fix: 'Test it in the simulator with what it needs, or add that to the paths that are checked.',

  *check({ runs }) {
    for (const { outcome, error = '', composition, label } of runs) {
      if (outcome !== 'not simulated' || / is refused:/.test(error)) continue;
      yield {
        at: { source: composition.source, rendered: true },
        message: `It was not rendered for ${label}: ${error}`,
      };
    }
    for (const { outcome, error = '', composition, source } of runs) {
      // An XR that is refused has a finding of its own.
      if (outcome !== 'not simulated' || !/ is refused:/.test(error) || source) continue;
      yield { at: { source: composition.source, rendered: true }, message: `It was not rendered: ${error}` };
    }
  },
};
