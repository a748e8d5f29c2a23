import { Printer, type Surroundings } from '../../expr/go-template/printer';
import { apply, quote, select } from '../../expr/go-template/syntax';
import { describe } from '../../expr/inspect';
import { allEntries, type CollectEntry, labelOf, type LoopEntry, treesOf } from '../model';
import { type Context, print } from './context';
import { whenArrived } from './waiting';

const PROBLEM_COUNT = 'add (len $problems.waiting) (len $problems.unready)';

/** Prints a loop. Items go into a map by key first, and Go ranges over a map in key order, so theirs does not matter. */
export function printLoop(context: Context, entry: LoopEntry, printBody: () => void): void {
  const { out } = context;
  const it = context.variable(entry);
  const label = labelOf(entry);
  const collected = entry.entries.flatMap((member) => (member.type === 'collect' ? [quote(member.key), 'list'] : []));

  out.heading(`for each of ${describe(entry.list)}`);
  out.action(`${it} := ${apply('dict', '"items"', 'dict', '"problems"', PROBLEM_COUNT)}`);
  whenArrived(
    context,
    { label, key: context.key(label, entry.loop), trees: treesOf(entry) },
    (around) => {
      printItems(context, entry, around);
      if (collected.length > 0) out.effect(apply('set', it, '"collected"', apply('dict', ...collected)));
    },
    () => {
      context.call('report', '$unit', '$problems');
      keepMembers(context, entry);
    },
  );
  out.block([`range ${it}Key, ${it}Item := ${it}.items`, printBody]);
  out.effect(`set ${it} "ready" (eq ${it}.problems (${PROBLEM_COUNT}))`);
}

function printItems(context: Context, entry: LoopEntry, around: Surroundings): void {
  const { out } = context;
  const it = context.variable(entry);
  out.block([
    `range ${it}Item := ${print(around, entry.list, 'list')}`,
    () => {
      const printer = new Printer(around, 'key');
      const key = printer.once(entry.itemKey);
      // Escaping keeps different keys different, and keeps slashes for nesting.
      const escaped = apply('urlquery', key);
      out.action(
        `$id := ${entry.loop ? apply('print', `${context.variable(entry.loop)}Key`, '"/"', escaped) : escaped}`,
      );
      printer.failIf(
        `and (hasKey ${it}.items $id) (ne (toJson (get ${it}.items $id)) (toJson ${it}Item))`,
        'two different items of %s have the key "%v". Give each a key of its own.',
        quote(describe(entry.list)),
        key,
      );
      out.effect(`set ${it}.items $id ${it}Item`);
    },
  ]);
}

/** While the list is unknown, whatever was made from it stays. */
function keepMembers(context: Context, entry: LoopEntry): void {
  const { out } = context;
  const outer = entry.loop ? [`${context.variable(entry.loop)}Key`, '"/"'] : [];
  const tests = allEntries(entry.entries).flatMap((member) => {
    if (member.type !== 'resource') return [];
    const prefix = quote(`${member.key}/`);
    return [apply('hasPrefix', entry.loop ? apply('print', prefix, ...outer) : prefix, '$id')];
  });
  if (tests.length === 0) return;
  out.block([
    'range $id, $seen := $observed',
    () =>
      out.block([
        `if ${tests.length === 1 ? (tests[0] ?? '') : apply('or', ...tests)}`,
        () => context.call('keep', '$id', '$seen.resource'),
      ]),
  ]);
}

/** Adds one round's value to a list. One that has not arrived removes the list, so that no one acts on a part of it. */
export function printCollect(context: Context, entry: CollectEntry): void {
  const { out } = context;
  const lists = `${context.variable(entry.loop)}.collected`;
  const key = quote(entry.key);
  const append = (code: string) =>
    out.effect(apply('set', lists, key, apply('append', select(lists, [entry.key]), code)));
  out.heading(`collect ${entry.key}`);
  whenArrived(
    context,
    { label: entry.key, trees: [entry.value] },
    (around) =>
      out.block([`if hasKey ${lists} ${key}`, () => new Printer(around, 'value').withPresent(entry.value, append)]),
    () => out.effect(`unset ${lists} ${key}`),
  );
}
