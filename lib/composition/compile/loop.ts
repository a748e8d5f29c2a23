import { describe, freeRefs, mayWait } from '../../expr/inspect';
import { ABSENT, type Node, type Ref } from '../../expr/node';
import { apply, code, dict, isNotNil, negated, select } from '../../go-template/tree';
import {
  allEntries,
  type CollectEntry,
  dependenciesOf,
  labelOf,
  type LoopEntry,
  originOf,
  publishedTrees,
  treesOf,
} from '../model';
import type { Absences } from './absences';
import { type Context, PASS } from './context';
import { hasPortedMembers, memberKeys, writeKeepPorted } from './previous-keys';
import { keepRounds, POSITION, ROUND } from './templates/loops';
import { REPORT } from './templates/waiting';
import { isWaiting, whenArrived, writeNeeds } from './waiting';

const PROBLEM_COUNT = apply('add', ...['waiting', 'unready'].map((list) => apply('len', select(PASS, list))));

export function writeLoop(context: Context, absences: Absences, entry: LoopEntry, writeBody: () => void): void {
  const { out } = context;
  const state = context.state(entry);
  const { key, item } = context.round(entry);
  const label = labelOf(entry);
  const lowering = context.lowering(label);
  const trees = treesOf(entry);
  const collects = entry.entries.filter((member) => member.type === 'collect');
  const collected = apply('dict', ...collects.flatMap((one) => [one.key, apply('list')]));
  const isJudged = isReadinessRead(context, entry);
  const mayBeUnknown = mayWait(...trees);
  const isIndexed = indexReads(allEntries(entry.entries).flatMap(treesOf)).some(
    ({ root }) => originOf(root)?.entry === entry,
  );
  refuseIndexInIdentity(entry);

  out.add({ kind: 'heading', text: `forEach: ${describe(entry.list).replace(/\s+/g, ' ').slice(0, 120)}` });
  const fields = {
    pass: PASS,
    key: context.key(label, entry.loop),
    over: describe(entry.list),
    outer: entry.loop ? apply('print', context.round(entry.loop).key, '/') : '',
    items: dict(),
    indexes: isIndexed ? dict() : undefined,
    problems: isJudged ? PROBLEM_COUNT : undefined,
    collected: collects.length > 0 && !mayBeUnknown ? collected : undefined,
    absences: absences.counts(entry) ? dict() : undefined,
    collectedAbsences: collects.some((one) => absences.counts(one)) ? dict() : undefined,
  };
  out.declare(state, dict(fields));
  absences.inherit(entry);
  writeNeeds(
    context,
    { state, lowering },
    { kind: 'each', op: 'map', list: entry.list, item: entry.item, body: entry.itemKey },
  );
  const writeItems = () => {
    absences.count(entry, lowering.within('list'), [entry.list], entry.loop && context.round(entry.loop).key);
    const position = isIndexed ? lowering.reserve('position') : undefined;
    out.range(position ? [position, item] : [item], lowering.within('list').lower(entry.list), () => {
      absences.count(entry, lowering.within('key'), [entry.itemKey], entry.loop && context.round(entry.loop).key);
      const itemKey = lowering.within('key').lower(entry.itemKey);
      context.call(ROUND, state, itemKey, item);
      if (position) context.call(POSITION, state, itemKey, position);
    });
    if (collects.length > 0 && mayBeUnknown) out.set(state, 'collected', collected);
  };
  out.if(mayBeUnknown ? negated(isWaiting(state)) : code(true), writeItems, () => context.call(REPORT, state));

  const members = memberKeys(context, entry);
  if (members.length > 0 && (mayBeUnknown || absences.counts(entry))) {
    context.call(keepRounds(hasPortedMembers(entry)), state, ...members);
    writeKeepPorted(context, entry);
  }
  // A loop that has lost all of its rounds runs no collect, and what reads the list must still know why.
  const gathered = collects.find((one) => absences.counts(one));
  if (gathered && absences.counts(entry)) out.effect(apply('merge', absences.of(gathered), absences.of(entry)));
  out.range([key, item], select(state, 'items'), writeBody);
  if (isJudged) out.set(state, 'ready', apply('eq', select(state, 'problems'), PROBLEM_COUNT));
}

function indexReads(trees: readonly Node[]): Ref[] {
  return trees.flatMap((tree) => freeRefs(tree)).filter(({ root }) => originOf(root)?.part === 'index');
}

/** An index changes when the list is reordered. A new key deletes a resource, and an object cannot be renamed. */
function refuseIndexInIdentity(loop: LoopEntry): void {
  const refuse = (where: string, role: string, ...trees: Node[]) => {
    const [index] = indexReads(trees);
    if (!index) return;
    throw new Error(
      `${where}: ${describe(index)} changes when the list is reordered, so it cannot be part of ${role}. ` +
        'Use the item, or loop over range() for resources that are only numbered.',
    );
  };
  refuse(loop.where, "a loop's key", loop.itemKey);
  for (const member of loop.entries) {
    if (member.type !== 'resource') continue;
    refuse(
      member.where,
      'a name, a namespace or a target',
      member.name,
      member.namespace,
      member.carrier?.target ?? ABSENT,
    );
  }
}

function isReadinessRead({ entries, model }: Context, loop: LoopEntry): boolean {
  const reads = publishedTrees(model).flatMap((tree) => freeRefs(tree));
  return (
    reads.some(({ root }) => originOf(root)?.entry === loop) ||
    entries.some((entry) => dependenciesOf(entry).includes(loop))
  );
}

/** Adds one round's value to a list. One that has not arrived removes the list, so that no one acts on a part of it. */
export function writeCollect(context: Context, absences: Absences, entry: CollectEntry): void {
  const { out } = context;
  const lists = select(context.state(entry.loop), 'collected');
  const list = select(lists, entry.key);
  out.add({ kind: 'heading', text: `collect: ${entry.key}` });
  absences.inherit(entry);
  whenArrived(
    context,
    entry.key,
    [entry.value],
    (lowering) => {
      absences.count(entry, lowering.within('value'), [entry.value], context.round(entry.loop).key);
      out.if(isNotNil(list), () =>
        lowering.withPresent(entry.value, (value) => out.set(lists, entry.key, apply('append', list, value))),
      );
    },
    () => out.effect(apply('unset', apply('default', dict(), lists), entry.key)),
  );
}
