import type { Surroundings } from '../../expr/go-template/printer';
import { apply, negated, quote } from '../../expr/go-template/syntax';
import { canBeLate, children, describe, freeRefs, mayWait } from '../../expr/inspect';
import { argument, call, literal, negate, type Node, type Ref, type Root } from '../../expr/node';
import { originOf, type ResourceEntry } from '../model';
import { isRemembered } from '../stored/input-names';
import { exactName } from '../stored/value-names';
import { type Context, print } from './context';

/** A value that something cannot be rendered without, provided that the conditions on the way to it hold. */
interface Need {
  readonly ref: Ref;
  readonly guards: readonly Node[];
}

/** Something in the template that may have to wait. */
export interface Unit {
  readonly variable: string;
  readonly around: Surroundings;
  /** Names the inputs that it keeps, so that it can do without them later. Only resources can. */
  readonly inputName?: (input: Ref) => string;
}

/** Prints the tests that fill a unit's `missing`, so that its trees are evaluated only when all that they read is there. */
export function printNeeds(context: Context, unit: Unit, ...trees: Node[]): void {
  const { out } = context;
  const all = trees.flatMap((tree) => needsOf(tree, [], []));
  const needs = all.filter((need, index) => !all.slice(0, index).some((earlier) => covers(earlier, need)));

  for (let start = 0; start < needs.length;) {
    const guards = needs[start]?.guards ?? [];
    const end = needs.findIndex((need, index) => index > start && !isSame(need.guards, guards));
    const group = needs.slice(start, end < 0 ? undefined : end);
    start += group.length;

    const printGroup = () => group.forEach(({ ref }) => printNeed(context, unit, ref));
    const printGuarded = () => out.block([`if ${print(unit.around, call('and', ...guards), 'needed')}`, printGroup]);
    if (guards.length === 0) printGroup();
    else if (mayWait(...guards)) out.block([`if not ${unit.variable}.missing`, printGuarded]);
    else printGuarded();
  }
}

function printNeed(context: Context, { variable, inputName }: Unit, ref: Ref): void {
  const name = quote(describe(ref));
  const known = ref.absence === 'optional' ? [context.known(ref)] : [];
  if (inputName && isRemembered(ref)) {
    context.call('need', variable, quote(inputName(ref)), context.source(ref), ...known);
    return;
  }
  const isThere = known[0] ?? apply('ne', context.source(ref), 'nil');
  const waitFor = (what: string) => () => context.call('wait', variable, what);
  const source = known.length === 0 ? switchedSource(ref) : undefined;
  if (!source) {
    context.out.block([`if ${negated(isThere)}`, waitFor(name)]);
    return;
  }
  const waitForSwitch = () => {
    if (variable === '$unit') context.out.effect('set $unit "off" true');
    waitFor(quote(`${describe(ref)}, whose resource is switched off`))();
  };
  context.out.block(
    [`if ${context.variable(source)}.off`, waitForSwitch],
    [`else if ${negated(isThere)}`, waitFor(name)],
  );
}

/** The resource that an input comes from, if it can be switched off. */
export function switchedSource({ root }: Ref): ResourceEntry | undefined {
  const source = root.kind === 'input' ? originOf(root)?.entry : undefined;
  return source?.type === 'resource' && source.when ? source : undefined;
}

const isSame = (a: readonly Node[], b: readonly Node[]) =>
  a.length === b.length && a.every((node, index) => node === b[index]);

function covers(earlier: Need, later: Need): boolean {
  return (
    exactName(earlier.ref) === exactName(later.ref) &&
    (earlier.ref.absence !== 'optional' || later.ref.absence === 'optional') &&
    isSame(earlier.guards, later.guards.slice(0, earlier.guards.length))
  );
}

/** Follows the order of evaluation, so that nothing waits for a value in a branch that is not taken. */
function needsOf(node: Node, guards: readonly Node[], items: readonly Root[]): Need[] {
  // A condition on a list's item cannot be tested before the loop, so what it guards is always needed.
  const under = (child: Node, ...tests: Node[]) => {
    const testable = tests.filter((test) => !freeRefs(test).some(({ root }) => items.includes(root)));
    return needsOf(child, [...guards, ...testable], items);
  };
  switch (node.kind) {
    case 'ref':
      return canBeLate(node) ? [{ ref: node, guards }] : [];
    case 'when':
      return [...under(node.test), ...under(node.then, node.test), ...under(node.otherwise, negate(node.test))];
    case 'match': {
      const name = call('format', node.on);
      return [...under(node.on), ...[...node.arms].flatMap(([key, arm]) => under(arm, call('eq', name, literal(key))))];
    }
    case 'each':
      return [...under(node.list), ...needsOf(node.body, guards, [...items, node.item])];
    case 'call':
      if (node.fn === 'orElse') {
        const value = argument(node, 0);
        return [...under(value), ...under(argument(node, 1), negate(call('isPresent', value)))];
      }
      if (node.fn === 'and' || node.fn === 'or') {
        const passed = node.fn === 'and' ? node.args : node.args.map(negate);
        return node.args.flatMap((arg, index) => under(arg, ...passed.slice(0, index)));
      }
      return node.args.flatMap((arg) => under(arg));
    default:
      return children(node).flatMap((child) => under(child));
  }
}

/** Something other than a resource, which reads its inputs afresh in each pass. */
export function plainUnit(context: Context, label: string, variable = '$unit'): Unit {
  return { variable, around: context.surroundings(label, (ref) => context.source(ref)) };
}

/** Prints `body` for when all that the trees read has arrived, and otherwise says what is missing. */
export function whenArrived(
  context: Context,
  { label, key = quote(label), trees }: { label: string; key?: string; trees: Node[] },
  body: (around: Surroundings) => void,
  otherwise: () => void = () => context.call('report', '$unit', '$problems'),
): void {
  const unit = plainUnit(context, label);
  if (!mayWait(...trees)) {
    body(unit.around);
    return;
  }
  context.out.action(`$unit := ${apply('dict', '"key"', key)}`);
  printNeeds(context, unit, ...trees);
  context.out.block(['if $unit.missing', otherwise], ['else', () => body(unit.around)]);
}
