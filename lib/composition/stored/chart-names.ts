// Format 1 of the keys, names and labels of a ComposedChart's objects.
import { createHash } from 'node:crypto';
import { call, literal, type Node } from '../../expr/node';
import type { LoopEntry } from '../model';
import type { Placement } from '../placement';
import { defaultName, staticObjectName } from './names';

/** cdk8s-plus makes selectors from construct paths, and every path starts with this. */
export const CHART_ID = 'chart';

/** Tells one XR's objects and pods from another's. It is in selectors, which cannot be changed. */
export const INSTANCE_LABEL = 'cdk8s-crossplane/instance';

/** It leaves room for what a Helm chart adds to a release's name. */
export const INSTANCE_NAME_LENGTH = 30;

/** The addresses of other constructs, which cdk8s-plus puts in the ids of roles, bindings and network policies. */
export const ADDRESSES = /(?:c8[0-9a-f]{40})+/g;

/** An object's id, from the ids of the constructs between the chart and it. */
export function objectId(constructIds: readonly string[], kind: string): string {
  const parts = constructIds
    .filter((id, index) => index === 0 || !['Resource', 'Default'].includes(id))
    .map((id) => id.replace(ADDRESSES, (text) => `-${createHash('sha256').update(text).digest('hex').slice(0, 8)}`))
    .map((id) => id.replace(/[^\w.]+/g, '-').replace(/^-|-$/g, ''));
  return parts.filter((part) => part !== '').join('/') || kind;
}

export const objectKey = (chartId: string, id: string) => `${chartId}.${id.replaceAll('/', '.')}`;

/** A name that no other XR, ComposedChart or round of a loop has. */
export function instanceName({ xr, xrd, loop }: Placement, chartId: string): Node {
  const roundOf = (inner: LoopEntry | undefined): Node[] => (inner ? [...roundOf(inner.loop), inner.itemKey] : []);
  const identity = loop
    ? call('json', { kind: 'list', items: [literal(chartId), ...roundOf(loop)] })
    : literal(`${chartId}/`);
  return defaultName(xr, xrd, chartId, identity, INSTANCE_NAME_LENGTH);
}

/** @param text - The name that a construct gave a volume, with ids in place of the names of objects. */
export const volumeName = (text: string) => staticObjectName(text, [text]);
