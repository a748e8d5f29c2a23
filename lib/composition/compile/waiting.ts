import { describe, mayWait } from '../../expr/inspect';
import { call, type Node, type Ref } from '../../expr/node';
import type { ExpressionLowering } from '../../expr/template/lowering';
import { type Code, code, dict, identity, isNotNil, negated, select } from '../../go-template/tree';
import { originOf, type ResourceEntry } from '../model';
import { isRemembered } from '../stored/input-names';
import { type Need, needsOf } from '../stored/needs';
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
  const groups: { guards: readonly Node[]; refs: Ref[] }[] = [];
  for (const { ref, guards } of distinct(
    context,
    unit,
    trees.flatMap((tree) => needsOf(tree)),
  )) {
    const last = groups.at(-1);
    if (last?.guards.length === guards.length && last.guards.every((one, index) => one === guards[index]))
      last.refs.push(ref);
    else groups.push({ guards, refs: [ref] });
  }
  for (const { guards, refs } of groups) {
    const writeGroup = () =>
      out.if(unit.lowering.within('needed').lower(call('and', ...guards)), () => {
        for (const ref of refs) writeNeed(context, unit, ref);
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
  const kept: { need: Need; what: string; conditions: string[] }[] = [];
  for (const need of needs) {
    const { ref, guards } = need;
    // Where nothing is remembered, all that an optional field needs is its source.
    const isOptional = ref.absence === 'optional';
    const what = identity(
      isOptional && !(unit.inputName && isRemembered(ref)) ? context.hasArrived(ref) : context.source(ref),
    );
    const conditions = guards.flatMap(terms).map(textOf);
    const isSettled = kept.some(
      (earlier) =>
        earlier.what === what &&
        (earlier.need.ref.absence !== 'optional' || isOptional) &&
        (!unit.inputName || unit.inputName(earlier.need.ref) === unit.inputName(ref)) &&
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
