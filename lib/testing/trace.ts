import { findCondition } from '../kubernetes/conditions';
import type { KubeObject } from '../kubernetes/manifest';
import type { SimulatedResource } from './resource';

/** What a trace and a snapshot read of an XR. */
interface ComposingResource extends SimulatedResource {
  readonly keys: string[];
  readonly error: string | undefined;
  readonly _composed: Map<string, KubeObject>;
  resource(key: string): SimulatedResource;
}

export function isXr(resource: SimulatedResource): resource is ComposingResource {
  return 'keys' in resource;
}

function statusOf(resource: SimulatedResource): string {
  const { status, metadata } = resource._object;
  if (metadata.deletionTimestamp) return 'Deleting';
  const [sync, ready, working] = ['Synced', 'Ready', 'Working'].map((type) => findCondition(status, type));
  // An XR that its function holds unready has no message in Ready.
  const telling = [sync, ...(ready?.message ? [] : [working]), ready].find(
    (condition) => condition?.status === 'False',
  );
  const { reason, message } = telling ?? ready ?? sync ?? {};
  if (!telling && isXr(resource) && resource.error) return `Error: ${resource.error}`;
  return [reason, message].filter(Boolean).join(': ');
}

function rowsOf(resource: SimulatedResource, key: string, lead: string, indent: string): string[][] {
  const { status } = resource._object;
  const flags = ['Synced', 'Ready'].map((type) => findCondition(status, type)?.status ?? '-');
  const name = `${lead}${resource.kind}/${resource.name}${resource.namespace ? ` (${resource.namespace})` : ''}`;
  const composed = isXr(resource) ? resource.keys.map((one) => [one, resource.resource(one)] as const) : [];
  const children = composed.flatMap(([childKey, child], index) => {
    const [branch, rail] = index === composed.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return rowsOf(child, childKey, indent + branch, indent + rail);
  });
  return [[name, key, ...flags, statusOf(resource).replaceAll('\n', ' ')], ...children];
}

export function traceOf(...xrs: readonly SimulatedResource[]): string {
  const rows = [['NAME', 'RESOURCE', 'SYNCED', 'READY', 'STATUS'], ...xrs.flatMap((xr) => rowsOf(xr, '', '', ''))];
  const widths = [0, 1, 2, 3].map((column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('   ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}
