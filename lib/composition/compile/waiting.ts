import { describe, mayWait } from '../../expr/inspect';
import { call, type Node, type Ref } from '../../expr/node';
import type { ExpressionLowering } from '../../expr/template/lowering';
import { type Code, code, dict, identity, isNotNil, negated, select } from '../../go-template/tree';
import { originOf, type ResourceEntry } from '../model';
import { isRemembered } from '../stored/input-names';
import { type ComputedNeed, type Need, needsOf } from '../stored/needs';
import { type Context, PASS, UNIT } from './context';
import { AWAIT, NEED, REPORT } from './templates/waiting';

/** Something in the template that may have to wait. */
export interface Unit {
  readonly state: Code;
  readonly lowering: ExpressionLowering;
  /** Names the inputs that it keeps, so that it can do without them later. Only resources can. */
  readonly inputName?: (input: Ref) => string;
}

export const isWaiting = (state: Code) => select(state, 'missing');

/** Writes the tests that fill a unit's `missing`, so that its trees are evaluated only when all that they read is there. */
export function writeNeeds(context: Context, unit: Unit, ...trees: Node[]): void {
  const { out } = context;
  const groups: { guards: readonly Node[]; needs: Need[] }[] = [];
  for (const need of distinct(
    context,
    unit,
    trees.flatMap((tree) => needsOf(tree)),
  )) {
    const { guards } = need;
    const last = groups.at(-1);
    if (last?.guards.length === guards.length && last.guards.every((one, index) => one === guards[index]))
      last.needs.push(need);
    else groups.push({ guards, needs: [need] });
  }
  for (const { guards, needs } of groups) {
    const writeGroup = () =>
      out.if(unit.lowering.within('needed').lower(call('and', ...guards)), () => {
        for (const need of needs) {
          if ('ref' in need) writeNeed(context, unit, need.ref);
          else writeComputedNeed(context, unit, need);
        }
      });
    out.if(mayWait(...guards) ? negated(isWaiting(unit.state)) : code(true), writeGroup);
  }
}

/** Leaves out each need that an earlier one settles, under the same conditions or fewer. */
function distinct(context: Context, unit: Unit, needs: readonly Need[]): Need[] {
  const terms = (guard: Node): Node[] =>
    guard.kind === 'call' && guard.fn === 'and' ? guard.args.flatMap(terms) : [guard];
  const textOf = (guard: Node) =>
    JSON.stringify(context.out.capture(() => context.out.print(unit.lowering.within('test').lower(guard))));
  // Where nothing is remembered, all that an optional field needs is its source.
  const awaitedCode = (ref: Ref) =>
    ref.absence === 'optional' && !(unit.inputName && isRemembered(ref))
      ? context.hasArrived(ref)
      : context.source(ref);
  const covers = (earlier: Ref, ref: Ref) =>
    (earlier.absence !== 'optional' || ref.absence === 'optional') &&
    unit.inputName?.(earlier) === unit.inputName?.(ref);
  const kept: { need: Need; what: string; conditions: string[] }[] = [];
  for (const need of needs) {
    const what = 'ref' in need ? identity(awaitedCode(need.ref)) : textOf(need.isMet);
    const conditions = need.guards.flatMap(terms).map(textOf);
    const isSettled = kept.some(
      (earlier) =>
        earlier.what === what &&
        (!('ref' in earlier.need && 'ref' in need) || covers(earlier.need.ref, need.ref)) &&
        earlier.conditions.every((one) => conditions.includes(one)),
    );
    if (!isSettled) kept.push({ need, what, conditions });
  }
  return kept.map(({ need }) => need);
}

function writeNeed(context: Context, { state, inputName }: Unit, ref: Ref): void {
  const arrived = ref.absence === 'optional' ? [context.hasArrived(ref)] : [];
  const awaitIt = () => context.call(AWAIT, state, describe(ref), arrived[0] ?? isNotNil(context.source(ref)));
  if (inputName && isRemembered(ref)) {
    // What is remembered of a Job may be from the Job that it has replaced, so it never stands in.
    if (sourceResource(ref)?.replaceOnChange) awaitIt();
    context.call(NEED, state, inputName(ref), context.source(ref), ...arrived);
    return;
  }
  const source = arrived.length === 0 ? switchedSource(ref) : undefined;
  const waitForSwitch = () => {
    if (state === UNIT) context.out.set(UNIT, 'off', true);
    context.call(AWAIT, state, `${describe(ref)}, whose resource is switched off`, false);
  };
  context.out.if(source ? select(context.state(source), 'off') : code(false), waitForSwitch, awaitIt);
}

/** The value can be worked out only once all that it reads is there. */
function writeComputedNeed(context: Context, { state, lowering }: Unit, { value, isMet }: ComputedNeed): void {
  context.out.if(negated(isWaiting(state)), () =>
    context.call(AWAIT, state, describe(value), lowering.within('awaited').lower(isMet)),
  );
}

function sourceResource({ root }: Ref): ResourceEntry | undefined {
  const source = root.kind === 'input' ? originOf(root)?.entry : undefined;
  return source?.type === 'resource' ? source : undefined;
}

/** The resource that an input comes from, if it can be switched off. */
export function switchedSource(ref: Ref): ResourceEntry | undefined {
  const source = sourceResource(ref);
  return source?.when ? source : undefined;
}

/** Writes `body` for when all that the trees read has arrived. By default, the XR otherwise says what is missing. */
export function whenArrived(
  context: Context,
  label: string,
  trees: Node[],
  body: (lowering: ExpressionLowering) => void,
  otherwise: () => void = () => context.call(REPORT, UNIT),
): void {
  const lowering = context.lowering(label);
  if (!mayWait(...trees)) {
    body(lowering);
    return;
  }
  context.out.declare(UNIT, dict({ pass: PASS, key: label }));
  writeNeeds(context, { state: UNIT, lowering }, ...trees);
  context.out.if(isWaiting(UNIT), otherwise, () => body(lowering));
}
