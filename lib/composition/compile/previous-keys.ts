import { literalText, type Node } from '../../expr/node';
import type { ExpressionLowering } from '../../expr/template/lowering';
import type { Code } from '../../go-template/tree';
import { groupKind } from '../../kubernetes/manifest';
import { allEntries, type Entry, type LoopEntry, type ResourceEntry } from '../model';
import { remoteKey } from '../stored/names';
import { storedKey, valueName } from '../stored/value-names';
import type { Context } from './context';
import { KEEP_PORTED, PREVIOUS_JOB_KEY, PREVIOUS_KEY } from './templates/previous-keys';

const fixedKeys = ({ previousKeys }: ResourceEntry) => previousKeys.flatMap((key) => literalText(key) ?? []);
const computedKeys = ({ previousKeys }: ResourceEntry) => previousKeys.filter(({ kind }) => kind !== 'literal');
const partsOf = (key: Node) => (key.kind === 'call' && key.fn === 'format' ? key.args : [key]);

/** Refuses a key that two resources would both take for their own. */
export function checkPreviousKeys(entries: readonly Entry[]): void {
  const resources = entries.filter((entry) => entry.type === 'resource');
  const owners = new Map(resources.map((entry) => [entry.key, entry]));
  for (const entry of resources) {
    for (const key of fixedKeys(entry)) {
      const other = owners.get(key);
      if (other) {
        throw new Error(
          `${entry.where}: its previous key "${key}" is also a key of ${other.where}, and existing XRs have one ` +
            'resource under it. Remove it from previousKeys, or give the other resource a different key.',
        );
      }
      owners.set(key, entry);
    }
  }
}

/** What marks an object as one round's, where its key does not say so. */
export function roundMark(context: Context, entry: ResourceEntry): Code | undefined {
  return entry.loop && computedKeys(entry).length > 0 ? context.key(storedKey(entry), entry.loop) : undefined;
}

export function writePreviousKey(context: Context, entry: ResourceEntry, lowering: ExpressionLowering): void {
  if (entry.previousKeys.length === 0) return;
  const state = context.state(entry);
  const keys = entry.previousKeys.toReversed().map((key) => {
    const fixed = literalText(key);
    return fixed === undefined ? lowering.within('key').lower(key) : context.key(fixed, entry.loop);
  });
  keys.push(...impliedKeys(context, entry).map((key) => context.key(key, entry.loop)));
  if (entry.replaceOnChange) context.call(PREVIOUS_JOB_KEY, state, ...keys);
  else context.call(PREVIOUS_KEY, state, groupKind(entry.carrier?.kind ?? entry.kind), ...keys);
}

/** Every key, without its round, that a loop's resources may have. */
export function memberKeys(context: Context, loop: LoopEntry): string[] {
  return resourcesIn(loop).flatMap((member) => [member.key, ...fixedKeys(member), ...impliedKeys(context, member)]);
}

/** A RemoteObject's old id is easily given for its old key, and that slip must not delete it. */
function impliedKeys({ entries }: Context, entry: ResourceEntry): string[] {
  const ids = entry.carrier ? fixedKeys(entry).filter((key) => !key.startsWith(remoteKey(''))) : [];
  const isTaken = (key: string) =>
    entries.some((other) => other.type === 'resource' && [other.key, ...fixedKeys(other)].includes(key));
  return ids.map(remoteKey).filter((key) => !isTaken(key));
}

/** Keeps what a loop that was written by hand has made, for as long as this one cannot tell whose it is. */
export function writeKeepPorted(context: Context, loop: LoopEntry): void {
  const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const patternOf = (key: Node) =>
    partsOf(key).map((part) => (part.kind === 'literal' ? escaped(String(part.value)) : '.*'));
  const patterns = resourcesIn(loop)
    .flatMap(computedKeys)
    .map((key) => patternOf(key).join(''));
  if (patterns.length > 0) context.call(KEEP_PORTED, context.state(loop), `^(${patterns.join('|')})$`);
}

export const hasPortedMembers = (loop: LoopEntry) => resourcesIn(loop).some((one) => computedKeys(one).length > 0);

/** A resource's previous keys as its heading lists them. */
export function previousKeyNames({ previousKeys }: ResourceEntry): string[] {
  return previousKeys.map((key) =>
    partsOf(key)
      .map((part) => (part.kind === 'literal' ? String(part.value) : `{${valueName(part)}}`))
      .join(''),
  );
}

function resourcesIn(loop: LoopEntry): ResourceEntry[] {
  return allEntries(loop.entries).filter((member) => member.type === 'resource');
}
