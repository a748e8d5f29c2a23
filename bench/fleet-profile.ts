// Where a fleet's work goes: Crossplane's passes, the requests to each API server, and what each write changed.
import { isDeepStrictEqual } from 'node:util';
import type { KindRef } from '../test/cluster/servers';
import type { Lab } from '../test/lab/rig';
import { OBJECT } from '../test/lab/rig/inventory';

/** An XR or an Object. */
interface Written {
  readonly metadata: { name: string; uid?: string; annotations?: unknown; labels?: unknown; finalizers?: unknown };
  readonly spec?: { forProvider?: { manifest: { kind: string } } };
  readonly status?: { conditions?: Record<string, string>[] };
}

type Counts = Map<string, number>;

/** Rarer rows are left out. */
const LEAST_AN_XR = 0.25;

const add = (counts: Counts, key: string, amount = 1) => counts.set(key, (counts.get(key) ?? 0) + amount);

/** Starts to count. The function that it gives ends that, and gives each count for one XR. */
export async function startProfile(lab: Lab, xrKind: KindRef) {
  const before = await readCounters(lab);
  const writes: Counts = new Map();
  const latest = new Map<string | undefined, Written>();
  const record = (resource: Written) => {
    add(writes, `write of ${nameOf(resource)}: ${changes(latest.get(resource.metadata.uid), resource)}`);
    latest.set(resource.metadata.uid, resource);
  };
  const watches = await Promise.all([xrKind, OBJECT].map((kind) => lab.controlPlane.client.watch(kind, {}, record)));

  return async (xrs: number): Promise<Record<string, number>> => {
    for (const watch of watches) watch.stop();
    const counts = await readCounters(lab);
    for (const [key, amount] of before) add(counts, key, -amount);
    for (const resource of latest.values())
      add(counts, `bytes of ${nameOf(resource)}`, JSON.stringify(resource).length);
    const rows = [...counts, ...writes].map(([key, total]) => [key, Number((total / xrs).toFixed(1))] as const);
    return Object.fromEntries(rows.filter(([, each]) => each >= LEAST_AN_XR).sort(([a], [b]) => a.localeCompare(b)));
  };
}

async function readCounters(lab: Lab): Promise<Counts> {
  const counts: Counts = new Map();
  for (const { labels, value } of samples(await lab.coreMetrics(), 'controller_runtime_reconcile_total')) {
    if (labels.controller?.startsWith('composite/')) add(counts, 'passes', value);
  }
  for (const [name, { client }] of Object.entries({ 'control plane': lab.controlPlane, target: lab.target })) {
    for (const { labels, value } of samples(await client.raw('/metrics'), 'apiserver_request_total')) {
      const path = [labels.resource, labels.subresource].filter(Boolean).join('/') || 'discovery';
      const failure = Number(labels.code) >= 400 ? ` (${labels.code})` : '';
      add(counts, `request to the ${name}: ${labels.verb} ${path}${failure}`, value);
    }
  }
  return counts;
}

function samples(metrics: string, name: string) {
  return [...metrics.matchAll(new RegExp(`^${name}\\{(.*)\\} (\\S+)$`, 'gm'))].map(([, labels = '', value]) => ({
    labels: Object.fromEntries([...labels.matchAll(/(\w+)="([^"]*)"/g)].map(([, key = '', text]) => [key, text])),
    value: Number(value),
  }));
}

function nameOf({ spec }: Written): string {
  return spec?.forProvider ? `the ${spec.forProvider.manifest.kind}'s Object` : 'the XR';
}

/** The parts that a write changed. */
function changes(before: Written | undefined, after: Written): string {
  if (!before) return 'created';
  const partsOf = ({ metadata: { annotations, labels, finalizers }, spec, status = {} }: Written) => ({
    spec,
    metadata: [annotations, labels, finalizers],
    status: { ...status, conditions: undefined },
    conditions: status.conditions?.map(({ type, status, message }) => [type, status, message]),
  });
  const [was, is]: Record<string, unknown>[] = [partsOf(before), partsOf(after)];
  const changed = Object.keys(is ?? {}).filter((part) => !isDeepStrictEqual(was?.[part], is?.[part]));
  return changed.join(', ') || 'only field owners or generations';
}
