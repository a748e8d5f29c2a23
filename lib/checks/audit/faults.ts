import { usageKinds } from '../../kubernetes/crossplane-kinds';
import { isHelmRelease, isPartOf } from '../../kubernetes/helm';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind } from '../../kubernetes/manifest';
import { stuckStatuses, failedStatuses } from '../../simulator/workload-statuses';
import type { ResourceState } from '../../testing/resource';
import { at, groupBy, listAt } from '../fields';
import type { Inventory } from '../inventory';
import type { Placed } from '../trials/placed';
import type { Trial } from '../trials/trial';
import { type Fault, turningRed } from '../trials/turning-red';
import { managerOf, pollOf } from './drift';
import type { AuditAnswers } from './result';

// What green means is found by trial: break one resource in the simulator, and see whether its XR says so.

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

/** The keys whose fault turns the XR red, for each kind of fault. */
export type Reactions = Readonly<Record<'down' | 'stuck' | 'cutOff', ReadonlySet<string>>>;

/** Tries on some resources of a ready XR each fault that they can have. */
export async function reactionsOf(trial: Trial, resources: readonly Placed[]): Promise<Reactions> {
  const tried = (faultOf: (placed: Placed) => Fault | undefined) => {
    const faults = resources.map((placed) => [placed.key, faultOf(placed)] as const);
    return turningRed(trial, new Map(faults.flatMap(([key, fault]) => (fault ? [[key, fault]] : []))));
  };
  const become =
    (state: ResourceState): Fault =>
    (resource) =>
      resource.become(state);
  const down = await tried((placed) => breakageOf(placed)?.[0]);
  const stuck = await tried(({ key, object }) =>
    down.has(key) && groupKind(object) in stuckStatuses ? become('stuckRollout') : undefined,
  );
  // A target is unreachable for all its resources at once, so only the first on each target is tried.
  const targets = groupBy(
    resources.filter(({ carrier }) => carrier),
    ({ target = '' }) => target,
  );
  const firstOn = ({ key, target = '', carrier }: Placed) => (carrier ? targets.get(target)?.[0]?.key : key);
  const lost = await tried((placed) =>
    managerOf(placed) && firstOn(placed) === placed.key
      ? become(placed.carrier ? 'targetUnreachable' : 'failed')
      : undefined,
  );
  return {
    down,
    stuck,
    cutOff: new Set(resources.filter((placed) => lost.has(firstOn(placed) ?? '')).map(({ key }) => key)),
  };
}

/** Does green mean applied, or working? */
export function greenOf(placed: Placed, all: readonly Placed[], { down, stuck }: Reactions): AuditAnswers['green'] {
  const { key, object, carrier } = placed;
  const [fault, broken] = breakageOf(placed) ?? [];
  if (!fault) return { verdict: 'exists', text: 'Applied. No fault is tried for this kind.' };
  if (isHelmRelease(object) && !all.some((other) => other.carrier && isPartOf(object, other.wanted))) {
    return {
      verdict: 'applied',
      text: 'Only deployed: it names no workloads, and provider-helm stays Ready whatever happens to its pods.',
      fix: "Name what must be working in the HelmRelease's workloads.",
    };
  }
  const where = carrier ? 'the Object a readiness query' : 'it a readiness rule';
  if (!down.has(key)) {
    const fix = `Give ${where} that reads its status, and make the XR's Ready follow it.`;
    return { verdict: 'applied', text: `Only applied: the XR stays green while ${broken}.`, fix };
  }
  if (!(groupKind(object) in stuckStatuses))
    return { verdict: 'working', text: `Working: the XR is red when ${broken}.` };
  if (!stuck.has(key)) {
    const fix = `Give ${where} that requires the current observedGeneration, and total, updated and available replicas equal to the desired number.`;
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
export function stoppedWatchingOf(
  inventory: Inventory,
  placed: Placed,
  { cutOff }: Reactions,
): AuditAnswers['stoppedWatching'] {
  const managed = managerOf(placed);
  if (!managed) return { verdict: 'local', text: 'It is on the control plane, so there is no link to lose.' };
  const loss = placed.carrier ? 'the target does not answer' : 'the provider cannot reach it';
  if (cutOff.has(placed.key)) {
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
