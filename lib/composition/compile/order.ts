import { describe, freeRefs } from '../../expr/inspect';
import type { Node, Ref } from '../../expr/node';
import {
  allEntries,
  dependenciesOf,
  type Entry,
  labelOf,
  type LoopEntry,
  type Model,
  originOf,
  publishedTrees,
  treesOf,
} from '../model';
import { isRemovedFrom } from '../removed';
import { homeOf } from '../secrets';

/** Crossplane calls a function at most six times, and the last two calls must ask for the same things. */
const LONGEST_CHAIN = 5;

/** Refuses what a template could not evaluate, or could evaluate only by breaking a guarantee. */
export function checkReads(model: Model): void {
  const entries = allEntries(model.entries);
  const members = new Set(entries);
  const check = (where: string, loop: LoopEntry | undefined, trees: readonly Node[], reader?: Entry) => {
    for (const one of trees.flatMap((tree) => freeRefs(tree, boundBy(reader)))) {
      const problem = readProblem(one, model, members, reader?.type === 'loop' ? reader : loop, reader);
      if (problem) throw new Error(`${where}: ${describe(one)} ${problem}`);
    }
  };

  for (const entry of entries) {
    check(entry.where, entry.loop, treesOf(entry), entry);
    const removed = dependenciesOf(entry).find((other) => isRemoved(model, other));
    if (removed) {
      throw new Error(
        `${entry.where}: it depends on ${removed.where}, which has been removed. ` +
          'Keep that construct, or remove this one too.',
      );
    }
    const outside = dependenciesOf(entry).find((other) => !members.has(other) || !encloses(other.loop, entry.loop));
    if (outside) {
      throw new Error(
        `${entry.where}: it cannot depend on ${outside.where}, which is in another loop or Composition. Depend on the whole loop.`,
      );
    }
  }
  check(model.where, undefined, publishedTrees(model));
}

const isRemoved = (model: Model, { owner }: Entry) => isRemovedFrom(model.owner, owner);

const boundBy = (entry?: Entry) => (entry?.type === 'lookUp' && entry.match.by === 'labels' ? [entry.match.item] : []);

function readProblem(one: Ref, model: Model, members: Set<Entry>, loop: LoopEntry | undefined, reader?: Entry) {
  if (one.root === model.xr) {
    return one.path.length === 0
      ? 'the whole XR changes in every pass, so this would never settle. Read single fields of it.'
      : undefined;
  }
  const origin = originOf(one.root);
  if (origin?.part === 'own') return undefined;
  const source = one.root.kind === 'generated' ? homeOf(one.root, reader?.where ?? model.where).entry : origin?.entry;
  if (source && isRemoved(model, source))
    return `is read from ${source.where}, which has been removed. Keep that construct, or stop reading from it.`;
  if (!source || !members.has(source))
    return 'belongs to another Composition, or to a callback that has returned. Build it again here.';

  const home =
    origin?.part === 'item' || origin?.part === 'index'
      ? origin.entry
      : origin?.part === 'collected'
        ? origin.entry.loop.loop
        : source.loop;
  if (!encloses(home, loop)) {
    return origin?.part === 'item' || origin?.part === 'index'
      ? "exists only inside its loop. Add what reads it to the loop's own scope, which is the first parameter of its " +
          'body, as in each.resource(...) or new RemoteObject(each, ...). For a list of all items, use map().'
      : 'exists only inside its loop. To read it outside, call collect() on the loop.';
  }
  if (origin?.part === 'ready' && reader) {
    return 'can turn false at any time, and what was built on it would be deleted. Use dependsOn, or read it in status() or condition().';
  }
  const isObject = origin?.part === 'observed' || (origin?.part === 'found' && origin.entry.match.by === 'name');
  if (isObject && ['', 'metadata'].includes(one.path.join()))
    return 'changes with every write, so this would never settle. Read single fields of it.';
  return undefined;
}

function encloses(outer: LoopEntry | undefined, inner: LoopEntry | undefined): boolean {
  return outer === undefined || outer === inner || (inner !== undefined && encloses(outer, inner.loop));
}

/** What must be printed before an entry. A resource may read what was last seen of itself. */
function sourcesOf(entry: Entry): Entry[] {
  const read = treesOf(entry).flatMap((tree) =>
    freeRefs(tree).flatMap(({ root }): Entry[] => {
      if (root.kind === 'generated') return [homeOf(root, entry.where).entry];
      const origin = originOf(root);
      return origin?.entry && !['item', 'index', 'lastSeen'].includes(origin.part) ? [origin.entry] : [];
    }),
  );
  return [...read.filter((source) => source !== entry), ...dependenciesOf(entry)];
}

/** The entries of one scope as they were written, except that each follows what it reads. */
export function inOrder(entries: readonly Entry[]): Entry[] {
  const here = new Set(entries);
  const peerOf = (entry: Entry | undefined): Entry | undefined =>
    !entry || here.has(entry) ? entry : peerOf(entry.loop);
  const sorted = new Set<Entry>();
  const visit = (entry: Entry, path: readonly Entry[]): void => {
    if (sorted.has(entry)) return;
    if (path.includes(entry)) {
      const cycle = [...path.slice(path.indexOf(entry)), entry].map(labelOf).join(' -> ');
      throw new Error(
        `${entry.where}: these wait for each other: ${cycle}. Remove one of the reads or dependencies between them.`,
      );
    }
    for (const member of allEntries([entry])) {
      for (const source of sourcesOf(member)) {
        const peer = peerOf(source);
        const isOwnLoop =
          peer === entry &&
          member !== entry &&
          source !== entry &&
          !(source.type === 'collect' && source.loop === entry);
        if (peer && !isOwnLoop) visit(peer, [...path, entry]);
      }
    }
    sorted.add(entry);
  };
  for (const entry of entries) visit(entry, []);
  return [...sorted];
}

/** Refuses entries that wait for each other, in any loop. */
export function checkOrder(entries: readonly Entry[]): void {
  for (const entry of inOrder(entries)) if (entry.type === 'loop') checkOrder(entry.entries);
}

/** Each look-up that depends on another costs one more call of the function. */
export function checkChains(model: Model): void {
  const depths = new Map<Entry, number>();
  const depthOf = (entry: Entry): number => {
    if (entry.type === 'resource') return 0;
    const sources = [...sourcesOf(entry), ...(entry.loop ? [entry.loop] : [])];
    const depth = depths.get(entry) ?? Math.max(0, ...sources.map(depthOf)) + (entry.type === 'lookUp' ? 1 : 0);
    depths.set(entry, depth);
    return depth;
  };
  const deep = allEntries(model.entries).find((entry) => depthOf(entry) > LONGEST_CHAIN);
  if (deep) {
    throw new Error(
      `${deep.where}: Crossplane follows a chain of at most ${LONGEST_CHAIN} look-ups. ` +
        'Shorten the chain: put the name of this object in the XR, or in an object that is looked up earlier.',
    );
  }
}
