import { groupKind } from '../../kubernetes/manifest';
import { stuckStatuses } from '../../simulator/workload-statuses';
import { at } from '../fields';
import type { Rule } from '../rule';
import type { Resource } from '../runs';
import { fullestRuns, unlessRefused } from '../trials/run';
import { type Fault, turningRed } from '../trials/turning-red';

const STATES = [
  ['failed', 'down'],
  ['stuckRollout', 'stuck in a rollout'],
] as const;

export const greenOverBroken: Rule = {
  id: 'green-over-broken',
  level: 'warning',
  finds: 'An XR that stays Ready while a workload that it composes is down, or stuck in a rollout.',
  because:
    'function-auto-ready passes a stuck rollout of one replica, and a resource that is marked ready in the ' +
    'template is ready whatever happens to it.',
  fix:
    "Set the resource's ready annotation from its observed status: its generation observed, and all of its " +
    'replicas updated and available.',

  async *check({ runs }) {
    // An Object that goes by its own policy has rules of its own.
    const isJudged = ({ manifest, carrier, readyByComposition }: Resource) =>
      groupKind(manifest) in stuckStatuses &&
      at(manifest, 'spec.replicas') !== 0 &&
      (!carrier || readyByComposition === true);
    for (const run of fullestRuns(runs, (one) => one.ready && one.resources.some(isJudged))) {
      const trial = await run.again();
      if (!trial) continue;
      const judged = run.resources.filter(isJudged);
      for (const [state, words] of STATES) {
        const fault: Fault = (resource) => resource.become(state);
        const red = await unlessRefused(() => turningRed(trial, new Map(judged.map(({ key = '' }) => [key, fault]))));
        for (const resource of judged.filter(({ key = '' }) => red?.has(key) === false)) {
          yield {
            at: (resource.carrier ?? resource).site(),
            message: `${resource.label} can be ${words} while its XR is Ready.`,
          };
        }
      }
    }
  },
};
