import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import { groupKind } from '../../kubernetes/manifest';
import { failedStatuses } from '../../simulator/workload-statuses';
import type { SimulatedResource } from '../../testing/resource';
import { type Rule, sameHoldsFor } from '../rule';
import type { Run } from '../runs';
import { siteOfKey } from '../template-sites';
import { fullestRuns, unlessRefused } from '../trials/run';

/** It keeps the values that it has published, as a real resource does. */
function makeUnready(resource: SimulatedResource): void {
  for (const one of new Set([resource.remote, resource])) {
    if (!one.exists) continue;
    if (groupKind(one.manifest) in failedStatuses) one.become('failed');
    else if (one.condition('Ready') && !isProviderObject(one.manifest)) {
      const conditions = (one.status.conditions ?? []).map((c) =>
        c.type === 'Ready' ? { ...c, status: 'False', reason: 'Unavailable' } : c,
      );
      one.setStatus({ conditions });
    } else if (one.condition('Ready')) {
      one.setStatus({ conditions: [{ type: 'Ready', status: 'False', reason: 'Unavailable' }] });
    }
  }
}

export const droppedWhenUnready: Rule = {
  id: 'dropped-when-unready',
  level: 'warning',
  finds: 'A resource that is left out of the output when something that it waited for goes unready.',
  because:
    'Crossplane deletes whatever a pass omits, so a database that is briefly unready deletes all that was gated on it.',
  fix: 'Keep rendering a resource once it is among the observed ones, whatever its input says.',

  async *check({ runs }) {
    const mayWait = (run: Run) =>
      run.composition.steps.some(({ template = '' }) => /\.status\b|"status"|getResourceCondition/.test(template));
    for (const run of fullestRuns(runs, mayWait)) {
      const trial = await run.again();
      if (!trial) continue;
      const { sim, xr } = trial;
      const composed = xr._composed;
      const lookedUp = [...(xr._lastPass?.lookedUp ?? [])].filter(
        ({ metadata }) => metadata.uid !== xr._object.metadata.uid,
      );
      const inputs = [...composed.values(), ...lookedUp].map((one) =>
        sim.get(one, one.metadata.name, one.metadata.namespace),
      );
      const changes = await unlessRefused(() => {
        for (const input of inputs) makeUnready(input);
        return sim.settle({ maxPasses: 20 });
      });
      const deleted = new Set(changes?.deleted.map(({ manifest }) => manifest.metadata?.uid));
      // One gate often holds many resources.
      const [first, ...others] = [...composed].filter(([, { metadata }]) => deleted.has(metadata.uid));
      if (!first) continue;
      const [key, { kind }] = first;
      const more = sameHoldsFor(
        others.map(([other]) => `"${other}"`),
        10,
      );
      const message = `${kind} "${key}" is deleted when what it waited for stops being ready.${more}`;
      yield { at: siteOfKey(run.composition, key, kind), message };
    }
  },
};
