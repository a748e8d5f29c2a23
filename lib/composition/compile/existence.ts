import { describe, freeRefs } from '../../expr/inspect';
import { ABSENT } from '../../expr/node';
import { type Entry, type LoopEntry, originOf, type ResourceEntry } from '../model';

/** Refuses what would make a resource come and go, or be claimed twice. */
export function checkExistence(entry: Entry): void {
  const deciding = entry.type === 'loop' ? entry.list : entry.type === 'resource' ? entry.when : undefined;
  const wobbly = freeRefs(deciding ?? ABSENT).find(
    ({ root, path, absence }) => absence === 'optional' && path[0] === 'status' && originOf(root)?.part === 'observed',
  );
  if (wobbly) {
    throw new Error(
      `${entry.where}: ${describe(wobbly)} can vanish for a moment, and what exists only because of it would be deleted. ` +
        'Read it with no isPresent(), optional() or fallback: that waits for it, and keeps what exists.',
    );
  }

  if (entry.type !== 'resource' || entry.replaceOnChange || entry.carrier?.updates === false) return;
  for (let loop = entry.loop; loop; loop = loop.loop) {
    if (variesWith(entry, loop)) continue;
    throw new Error(
      `${entry.where}: its name is the same in every round of the loop over ${describe(loop.list)}, so they would fight ` +
        'for one object. Put the item in metadata.name, or leave the name out.',
    );
  }
}

function variesWith({ name, namespace, carrier }: ResourceEntry, loop: LoopEntry): boolean {
  const isInside = (entry: Entry | undefined): boolean =>
    entry !== undefined && (entry === loop || isInside(entry.loop));
  return [name, namespace, carrier?.target ?? ABSENT]
    .flatMap((tree) => freeRefs(tree))
    .some(({ root }) => {
      const origin = originOf(root);
      return origin?.part === 'own' || isInside(origin?.entry);
    });
}
