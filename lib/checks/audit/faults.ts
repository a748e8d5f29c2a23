import { usageKinds } from '../../kubernetes/crossplane-kinds';
import { isHelmRelease, isPartOf } from '../../kubernetes/helm';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind } from '../../kubernetes/manifest';
import { InputError } from '../../manifests/input-error';
import { stuckStatuses, failedStatuses } from '../../simulator/workload-statuses';
import type { SimulatedResource } from '../../testing/resource';
import { at, listAt } from '../fields';
import type { Inventory } from '../inventory';
import { type Placed, placedUnder } from '../trials/placed';
import type { Trial } from '../trials/trial';
import { managerOf, pollOf } from './drift';
import type { AuditAnswers } from './result';

// What green means is found by trial: break one resource in the simulator, and see whether its XR says so.

type Fault = (resource: SimulatedResource) => void;

const unavailable: Fault = ({ remote }) => {
  const conditions = [...(remote.status.conditions ?? [])].map((condition) =>
    condition.type === 'Ready' ? { ...condition, status: 'False', reason: 'Unavailable' } : condition,
  );
  remote.setStatus({ conditions });
};

/** How a resource stops working, and that in words. There is none for a kind that has no health. */
export function breakageOf({ object }: Placed): [Fault, string] | undefined {
  const kind = groupKind(object);
  if (kind in failedStatuses) return [(resource) => resource.become('failed'), 'it is down or has failed'];
  if (kind === 'Ingress.networking.k8s.io' || (kind === 'Service' && object.spec?.type === 'LoadBalancer')) {
    return [({ remote }) => remote.setStatus({ loadBalancer: { ingress: null } }), 'it has no address'];
  }
  // A Usage's Ready never turns False.
  if (usageKinds.includes(kind)) return undefined;
  const isReady = listAt(object, 'status.conditions').some((condition) => at(condition, 'type') === 'Ready');
  return isReady && !isBuiltIn(object) ? [unavailable, 'its own Ready is False'] : undefined;
}

/** Whether the XR's Ready, as a dashboard shows it, turns from True. The trial is then made healthy again. */
async function turnsRed(trial: Trial, key: string, fault: Fault): Promise<boolean> {
  const { sim, xr } = trial;
  const resource = xr.resource(key);
  fault(resource);
  await trial.runOn();
  const red = xr.condition('Ready')?.status !== 'True';
  if (resource.exists) resource.become('healthy');
  for (const target of sim._plane.targets.servers.values()) target.reachable = true;
  await trial.runOn();
  if (!xr.ready) throw new InputError(`The XR does not recover once "${key}" has failed and is healthy again.`);
  return red;
}

/** Does green mean applied, or working? */
export async function greenOf(trial: Trial, placed: Placed): Promise<AuditAnswers['green']> {
  const { key, object, carrier } = placed;
  const [fault, broken] = breakageOf(placed) ?? [];
  if (!fault) return { verdict: 'exists', text: 'Applied. No fault is tried for this kind.' };
  const all = placedUnder(trial.xr);
  if (isHelmRelease(object) && !all.some((other) => other.carrier && isPartOf(object, other.wanted))) {
    return {
      verdict: 'applied',
      text: 'Only deployed: it names no workloads, and provider-helm stays Ready whatever happens to its pods.',
      fix: "Name what must be working in the HelmRelease's workloads.",
    };
  }
  const where = carrier ? 'the Object a readiness query' : 'it a readiness rule';
  if (!(await turnsRed(trial, key, fault))) {
    const fix = `Give ${where} that reads its status, and make the XR's Ready follow it.`;
    return { verdict: 'applied', text: `Only applied: the XR stays green while ${broken}.`, fix };
  }
  if (!(groupKind(object) in stuckStatuses))
    return { verdict: 'working', text: `Working: the XR is red when ${broken}.` };
  if (!(await turnsRed(trial, key, (resource) => resource.become('stuckRollout')))) {
    const fix = `Give ${where} that wants the generation observed, and total, updated and available replicas as desired.`;
    return { verdict: 'available', text: 'Only available: the XR stays green over a stuck rollout.', fix };
  }
  const probed = listAt(object, 'spec.template.spec.containers').some((one) => at(one, 'readinessProbe'));
  const isOfChart = all.some((other) => isHelmRelease(other.object) && isPartOf(other.object, placed.wanted));
  const unprobed = isOfChart
    ? "as far as its chart's probes tell"
    : 'but with no readiness probe a pod counts once it runs';
  const depth = probed ? 'as far as its readiness probe tells' : unprobed;
  return { verdict: 'working', text: `Working, ${depth}: the XR is red when it is down or its rollout is stuck.` };
}

/** How would one know that watching has stopped? */
export async function stoppedWatchingOf(
  inventory: Inventory,
  trial: Trial,
  placed: Placed,
): Promise<AuditAnswers['stoppedWatching']> {
  const managed = managerOf(placed);
  if (!managed) return { verdict: 'local', text: 'It is on the control plane, so there is no link to lose.' };
  const loss = placed.carrier ? 'the target does not answer' : 'the provider cannot reach it';
  if (await turnsRed(trial, placed.key, (one) => one.become(placed.carrier ? 'targetUnreachable' : 'failed'))) {
    return {
      verdict: 'red',
      text: `The XR turns red when ${loss}. That is tried every ${pollOf(inventory, managed).text}.`,
    };
  }
  return {
    verdict: 'green',
    text: `The XR stays green when ${loss}. Only the ${managed.kind} itself turns Synced=False.`,
    fix: `Count the ${managed.kind} as ready only while it is Synced too.`,
  };
}
