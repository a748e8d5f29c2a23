import type { Construct } from 'constructs';
import {
  allEntries,
  type CollectEntry,
  type Entry,
  isNamedAhead,
  type LoopEntry,
  originOf,
  type ResourceEntry,
  rootFor,
  treesOf,
} from '../composition/model';
import { place, placementOf } from '../composition/placement';
import { CompositionScope } from '../composition/scope';
import { usageKey } from '../composition/stored/names';
import { storedKey } from '../composition/stored/value-names';
import { addUsage, addUsageOf, isUsage } from '../composition/usage';
import { Plane } from '../crossplane/plane';
import { expr, toNode } from '../expr/facade';
import { freeRefs, mayWait } from '../expr/inspect';
import { ABSENT, type Node, object, ref, type Ref } from '../expr/node';

/** Keeps all that a target's config is built on, directly or not, until what is built on it is gone. */
export function orderDeletion(target: Construct, config: ResourceEntry): void {
  const where = target.node.path;
  const users = new Set([config]);
  for (const user of users) {
    for (const used of foundationsOf(user)) {
      const obstacle = usageObstacle(user, used);
      if (obstacle === undefined) {
        if (used.loop && !loopsAround(user).includes(used.loop)) addUsagesOfRounds(target, user, used, used.loop);
        else addUsage(target, placementOf(user.owner), user, used);
        users.add(used);
        continue;
      }
      const problem = `${used.key} cannot be kept until ${user.key} is gone, because ${obstacle}.`;
      if (user === config && config.dependsOn.flatMap(resourcesIn).includes(used)) {
        throw new Error(
          `${where}: ${problem} Change that, or move it from the target's dependsOn to the dependsOn of the ` +
            'objects that are sent, where it only delays their creation.',
        );
      }
      const message = `${problem} It is deleted as soon as the XR is. Change that, or compose it in an XR of its own.`;
      Plane.of(target).checks.add(target, () => [{ level: 'warning', path: where, message }]);
    }
  }
}

/** What a resource reads or depends on. A Job, or whatever else is replaced on change, holds nothing up. */
function foundationsOf(user: ResourceEntry): ResourceEntry[] {
  const sources = new Set([...user.dependsOn.flatMap(resourcesIn), ...treesOf(user).flatMap(readThroughLoops)]);
  return [...sources].filter((used) => used !== user && !used.replaceOnChange && !isUsage(used));
}

function resourcesIn(entry: Entry): ResourceEntry[] {
  return allEntries([entry]).filter((one) => one.type === 'resource');
}

/** The resources that a tree reads, itself or through a collected list or a loop's item. */
function readThroughLoops(tree: Node): ResourceEntry[] {
  return freeRefs(tree).flatMap(({ root }) => {
    const entry = originOf(root)?.entry;
    if (entry?.type === 'resource') return [entry];
    if (entry?.type === 'collect') return readThroughLoops(entry.value);
    return entry?.type === 'loop' ? readThroughLoops(entry.list) : [];
  });
}

function loopsAround({ loop }: Entry): LoopEntry[] {
  return loop ? [loop, ...loopsAround(loop)] : [];
}

/**
 * Why a pair can have no Usage, if it cannot. A Usage must go in the very pass that drops what it keeps. Crossplane
 * applies nothing while a deletion is refused, so a Usage that waited for something to be applied would wait for ever.
 */
function usageObstacle(user: ResourceEntry, used: ResourceEntry): string | undefined {
  const [loop, outer] = loopsAround(used).filter((one) => !loopsAround(user).includes(one));
  const userLoops = loopsAround(user).filter((one) => !loopsAround(used).includes(one));
  const canGoAlone = used.when !== undefined || used.loop !== undefined;
  if (canGoAlone && [user.when, ...userLoops.flatMap(treesOf)].some(isLate)) {
    return `the when option or the loop of ${user.key} reads an observed or looked-up value, which can be late`;
  }
  if (!loop) return undefined;
  if (outer) return 'it is in a loop within a loop';
  if (used.carrier) return 'it is a RemoteObject in a loop';
  if (!isNamedAhead(used) || [used.namespace, used.when].some(isLate)) {
    return 'it is in a loop, and its name, namespace or when option reads a value that can be late';
  }
  return undefined;
}

function isLate(tree: Node = ABSENT): boolean {
  return mayWait(tree) || freeRefs(tree).some(({ root }) => root.kind === 'input');
}

/**
 * Composes a Usage of a loop's resource in each round. They are in a second loop, over the names that the first one
 * collects: the user waits for the whole of the first, and a Usage is not ready until its user exists.
 */
function addUsagesOfRounds(target: Construct, user: ResourceEntry, used: ResourceEntry, loop: LoopEntry): void {
  const placement = placementOf(user.owner);
  const key = `${usageKey(storedKey(user), storedKey(used))}-names`;
  if (allEntries(placement.model.entries).some((one) => one.type === 'collect' && one.key === key)) return;

  const scope = new CompositionScope(target, key);
  place(scope, placement);
  const name = ref(rootFor({ part: 'name', entry: used }, { kind: 'state', label: `${used.key}.name` }), [], 'never');
  const round = object({ key: loop.itemKey, name, namespace: used.namespace });
  const value: Node = used.when ? { kind: 'when', test: used.when, then: round, otherwise: ABSENT } : round;
  const names: CollectEntry = { type: 'collect', owner: scope, where: scope.node.path, loop, key, value };
  placement.add(names);

  const root = rootFor({ part: 'collected', entry: names }, { kind: 'input', label: key });
  const part = (item: unknown, field: string) => ref((toNode(item) as Ref).root, [field], 'never', { type: 'string' });
  const rounds = expr<object[]>(ref(root, [], 'waits', { type: 'array' }));
  scope.forEach(rounds, { key: (item) => expr<string>(part(item, 'key')) }, (each, item) =>
    addUsageOf(each, placementOf(each), user, {
      key: storedKey(used),
      kind: used.kind,
      name: part(item, 'name'),
      namespace: part(item, 'namespace'),
    }),
  );
}
