import { toNode } from '../expr/facade';
import { assertValid } from '../expr/inspect';
import { call, type Node } from '../expr/node';
import { groupKind } from '../kubernetes/manifest';
import type { ResourceEntry } from './model';
import { isSecretKind, refuseSecret } from './secrets';

const RESTARTABLE = ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps'];

export function addRestart(entry: ResourceEntry, values: unknown): void {
  if (!RESTARTABLE.includes(groupKind(entry.kind))) {
    throw new Error(
      `${entry.where}: restartOn() is for a Deployment, StatefulSet or DaemonSet, and this is a ${entry.kind.kind}. ` +
        'Put the value in its manifest.',
    );
  }
  const value = checked(entry, 'restartOn', values);
  entry.trigger = { effect: 'restart', value: entry.trigger ? call('merge', entry.trigger.value, value) : value };
}

export function addRenewal(entry: ResourceEntry, value: unknown): void {
  if (!isSecretKind(entry.kind)) {
    throw new Error(
      `${entry.where}: a ${entry.kind.kind} has no generated values. Call renewOn() on the Secret that holds them.`,
    );
  }
  if (entry.trigger)
    throw new Error(
      `${entry.where}: renewOn() was called before on this Secret. ` +
        `Call it once, and join the two values with str\`...\`.`,
    );
  entry.trigger = { effect: 'renew', value: checked(entry, 'renewOn', value) };
}

function checked({ where, replaceOnChange, carrier }: ResourceEntry, method: string, given: unknown): Node {
  if (replaceOnChange || carrier?.updates === false) {
    throw new Error(`${where}: it is never updated in place, so ${method}() could do nothing. Remove the call.`);
  }
  const value = toNode(given);
  assertValid(value, where);
  refuseSecret(value, where, `given to ${method}(), which writes it in an annotation`);
  return value;
}
