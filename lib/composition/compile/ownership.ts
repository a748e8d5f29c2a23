// One object has one key. Two would take it from each other in every pass, and the XR would never settle.
import { describe, freeRefs } from '../../expr/inspect';
import { ABSENT, literal, type Node, ref } from '../../expr/node';
import { type Entry, type LoopEntry, type Model, originOf, type ResourceEntry } from '../model';
import { groupKind } from '../../kubernetes/manifest';
import { encode } from '../stored/digest';

interface Composed {
  readonly model: Model;
  readonly entries: readonly Entry[];
}

/** Refuses two claims of one object, where that is known at synth. */
export function checkOwners(composed: Composed): void {
  const owners = composed.entries.filter(isOwner).filter(({ replaceOnChange }) => !replaceOnChange);
  const claims = new Map<string, ResourceEntry[]>();
  for (const entry of owners) {
    checkRounds(entry);
    const object = [entry.name, ...identityOf(composed.model, entry)].map(encode).join();
    const earlier = claims.get(object) ?? [];
    const rival = earlier.find((other) => other.loop === entry.loop && existTogether(entry, other));
    if (rival) {
      throw new Error(
        `${entry.where}: the keys "${rival.key}" and "${entry.key}" compose one ${entry.kind.kind}, since it has the ` +
          'same name in both. Give one of them another name, or make them one resource.',
      );
    }
    claims.set(object, [...earlier, entry]);
  }
}

/** What tells an entry's object from others of its name, if only a pass can tell whether another key has it too. */
export function contestedIdentity({ model, entries }: Composed, entry: ResourceEntry): Node[] | undefined {
  const isRival = (other: Entry) =>
    other !== entry && isOwner(other) && groupKind(other.kind) === groupKind(entry.kind);
  return isOwner(entry) && (entry.loop || entries.some(isRival)) ? identityOf(model, entry) : undefined;
}

/** A default name has a hash of the key in it, and an object that is only created or observed can be shared. */
function isOwner(entry: Entry): entry is ResourceEntry {
  if (entry.type !== 'resource' || entry.carrier?.updates === false) return false;
  return entry.name.kind !== 'call' || entry.name.fn !== 'hashedName';
}

function identityOf(model: Model, { kind, namespace, carrier }: ResourceEntry): Node[] {
  const implied = kind.scope === 'Cluster' ? literal('') : ref(model.xr, ['metadata', 'namespace'], 'never');
  return [literal(groupKind(kind)), carrier?.cluster ?? literal(''), namespace.kind === 'absent' ? implied : namespace];
}

function existTogether({ when: a }: ResourceEntry, { when: b }: ResourceEntry): boolean {
  if ([a, b].some((when) => when?.kind === 'literal' && when.value === false)) return false;
  return !a || !b || encode(a) === encode(b);
}

function checkRounds({ loop, name, namespace, carrier, where }: ResourceEntry): void {
  const repeating = loopThatRepeats(loop, [name, namespace, carrier?.target ?? ABSENT]);
  if (!repeating) return;
  throw new Error(
    `${where}: its name is the same for every item of the loop over ${describe(repeating.list)}, so the items ` +
      'would fight for one object. Put the item in metadata.name, or leave the name out.',
  );
}

/** Of a loop and those around it, the first in whose rounds the trees have the same values. */
export function loopThatRepeats(loop: LoopEntry | undefined, trees: readonly Node[]): LoopEntry | undefined {
  if (!loop) return undefined;
  const isInside = (entry: Entry | undefined): boolean =>
    entry !== undefined && (entry === loop || isInside(entry.loop));
  const varies = trees.flatMap((tree) => freeRefs(tree)).some(({ root }) => isInside(originOf(root)?.entry));
  return varies ? loopThatRepeats(loop.loop, trees) : loop;
}
