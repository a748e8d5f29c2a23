// Format 1 of the keys, names and labels of a ComposedChart's objects and of a HelmRelease's parts.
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
  const identity = loop ? inRound(chartId, loop) : literal(`${chartId}/`);
  return defaultName(xr, xrd, chartId, identity, INSTANCE_NAME_LENGTH);
}

/** What Helm calls a release that was given no name. */
export function defaultReleaseName({ xr, xrd, loop }: Placement, key: string, maxLength: number): Node {
  return defaultName(xr, xrd, key, loop ? inRound(key, loop) : literal(key), maxLength);
}

function inRound(id: string, loop: LoopEntry): Node {
  const roundOf = (inner: LoopEntry | undefined): Node[] => (inner ? [...roundOf(inner.loop), inner.itemKey] : []);
  return call('json', { kind: 'list', items: [literal(id), ...roundOf(loop)] });
}

/** The key that keeps a generated secret, from its path in a release's values. */
export function generatedValueKey(path: readonly string[]): string {
  const dotted = path.join('.');
  const isPlain = dotted.length <= 253 && path.every((part) => /^[\w-]+$/.test(part));
  return isPlain ? dotted : staticObjectName(dotted, [JSON.stringify(path)]);
}

/** @param text - The name that a construct gave a volume, with ids in place of the names of objects. */
export const volumeName = (text: string) => staticObjectName(text, [text]);
