import { ASSERTION_HEADING, isSigned, OWN_STATE } from '../../composition/stored/headings';
import type { Operand, Statement, Template } from '../../go-template/engine';
import { positionOf } from '../../go-template/engine/position';
import type { CompositionEntry, StepEntry } from '../inventory';
import { analyse, type Choice } from '../reads/analysis';
import { readsIn, sourcesOf } from '../reads/flow';
import type { Read } from '../reads/read';
import { templateFor } from '../reads/templates';
import type { Site } from '../site';
import { templateLine } from '../template-sites';
import { armOf, operandsIn, statementsIn } from './syntax';

/** A step whose template is written in the composition. */
export interface TemplateStep {
  readonly composition: CompositionEntry;
  readonly step: StepEntry;
  readonly template: Template;
}

/** One way in which a choice can go. */
export interface Branch extends TemplateStep {
  readonly choice: Choice;
  readonly outcome: string;
  /** Whether it is counted, and must be reached when it changes. The others only lead to further samples. */
  readonly counts: boolean;
  /** Whether it is counted only if it is reached. */
  readonly isGuard?: boolean;
}

type Outcome = Pick<Branch, 'choice' | 'outcome'>;

export function templateStepsOf(composition: CompositionEntry): TemplateStep[] {
  return composition.steps.flatMap((step) => {
    const template = step.template === undefined ? undefined : templateFor({ input: step.input });
    return template ? [{ composition, step, template }] : [];
  });
}

/** The path from the XR, for a read of the XR. */
export function pathInXr({ path }: Pick<Read, 'path'>): readonly string[] | undefined {
  return path.slice(0, 3).join() === 'observed,composite,resource' && path.length > 3 ? path.slice(3) : undefined;
}

const isWrittenInXr = (read: Read) => /^(spec|metadata)$/.test(pathInXr(read)?.[0] ?? '');

/** The reads that a choice rests on, nearest first, without what a compiled template remembers for itself. */
export function inputsOf({ conditions }: Pick<Choice, 'conditions'>): Read[] {
  const reads = readsIn([...sourcesOf(conditions)]);
  return reads.filter(({ path }) => !path.some((step) => step.startsWith('cdk8s-crossplane/')));
}

/** Whether a branch of the user's rests on what is observed or looked up. */
export function restsOnState({ template, choice }: Branch): boolean {
  return !isBookkeeping(template, choice) && !inputsOf(choice).every(isWrittenInXr);
}

/** The fields in which a compiled template keeps track of a resource, a look-up or a loop. */
const RECORDS = /^(missing|observed|held|why|known|ready|name|found|collected|absences|absent|problems|rule|revision)$/;
/** The variables in which 0.1.0 did so. */
const VARIABLES = /^\$(pass|problems|messages|found|fetched|observed|id|why|seen)\d*$/;

function isRecord(operand: Operand): boolean {
  if (operand.kind !== 'variable' || /^\$(xr|spec)$|Item\d*$/.test(operand.name)) return false;
  return (
    VARIABLES.test(operand.name) ||
    operand.path[0] === OWN_STATE ||
    (operand.path.length === 1 && RECORDS.test(operand.path[0] ?? ''))
  );
}

/** Whether a choice is one that this library's compiler adds, to wait, to hold or to keep. */
export function isBookkeeping({ source }: Template, { isDefined, statement, offset, name }: Choice): boolean {
  if (!isSigned(source)) return false;
  if (isDefined) return true;
  if (statement.kind === 'text' || !('pipeline' in statement)) return false;
  const all = [...operandsIn(statement.pipeline)];
  if (!/^(if|with|range)$/.test(name)) {
    const call = all.flatMap((one) => (one.kind === 'pipeline' ? one.commands : []));
    const operands = call.find((command) => command.operands[0].offset === offset)?.operands ?? [];
    return operands.flatMap((one) => [...operandsIn(one)]).some(isRecord);
  }
  return (
    all.some(isRecord) || (armOf(statement, 'then').every(isTracking) && armOf(statement, 'else').every(isTracking))
  );
}

function isTracking(node: Statement): boolean {
  if (node.kind === 'text') return node.text.trim() === '';
  return node.kind === 'template' && /^(wait|await|absent|report)$/.test(node.name);
}

const startsDocument = (body: readonly Statement[]) =>
  body.some(
    (node) => node.kind === 'text' && node.text.includes('\n---\n') && !node.text.includes('meta.gotemplating'),
  );

/** The branches of a template, without the bookkeeping of a compiled one. */
export function branchesOf(at: TemplateStep): Branch[] {
  const { template } = at;
  return analyse(template).choices.flatMap((choice): Branch[] => {
    const { name, statement, isDefined } = choice;
    const isControl = /^(if|with|range)$/.test(name);
    if (isBookkeeping(template, choice)) {
      // What a resource waits for is bookkeeping, but the resource itself is not.
      const composes = isControl && !isDefined && startsDocument(armOf(statement, 'then'));
      return composes ? [{ ...at, choice, outcome: 'then', counts: true }] : [];
    }
    // A compiled template's words for what is wrong are chosen under conditions on readiness.
    if (choice.within.some((arm) => isBookkeeping(template, arm.choice) && readsReadiness(arm.choice))) return [];
    // How a failure is worded does not matter.
    if (callsFail(statement) || choice.within.some(isAssertion)) return [];
    const inputs = inputsOf(choice);
    const isOfXr = inputs.length > 0 && inputs.every((read) => pathInXr(read)?.[0] === 'spec');
    // `default dict` and the like only guard a read, and `and` and `or` mostly make a condition, which is counted.
    const counts = isControl || /^(ternary|index|get)$/.test(name) || (isOfXr && /^(default|dig)$/.test(name));
    // An empty list that the template built itself runs no code, so it counts only if the range has an else arm.
    const isBuilt = name === 'range' && choice.conditions.flat().some(({ kind }) => kind !== 'read');
    const idle = ['none', ...(isBuilt && armOf(statement, 'else').length === 0 ? ['else'] : [])];
    return [...choice.outcomes].map((outcome) => ({
      ...at,
      choice,
      outcome,
      counts: counts && !idle.includes(outcome),
      isGuard: isSigned(template.source) && isGuard(template, { choice, outcome }),
    }));
  });
}

/** The branches of the compiler's named templates that only an XR's fields decide, such as for a name that is too long. */
export function helperBranchesOf(at: TemplateStep): Branch[] {
  return analyse(at.template).choices.flatMap((choice) => {
    if (!choice.isDefined || !isSigned(at.template.source) || !/^(if|and|or)$/.test(choice.name)) return [];
    const inputs = inputsOf(choice);
    if (inputs.length === 0 || !inputs.every(isWrittenInXr)) return [];
    return [...choice.outcomes].map((outcome) => ({ ...at, choice, outcome, counts: true, isGuard: true }));
  });
}

/** Whether an arm of a compiled template is one that the compiler adds in case, and that may well be out of reach. */
function isGuard({ source }: Template, { choice, outcome }: Outcome): boolean {
  const { statement, name, offset } = choice;
  if (isAssertion({ choice, outcome })) {
    // The user's own assertion ends a part with that heading.
    const [start, end] = [source.lastIndexOf('{{- /* ', offset), source.indexOf('{{- /* ', offset)];
    const rest = source.slice(offset, end < 0 ? undefined : end);
    return !source.startsWith(`{{- /* ${ASSERTION_HEADING} `, start) || rest.split(/\bfail \(?["p]/).length > 2;
  }
  const operands = 'pipeline' in statement ? [...operandsIn(statement.pipeline)] : [];
  const isForAbsence = operands.some(({ kind }) => kind === 'nil');
  // A loop that only looks for an item comes to the same with none as with no such item.
  if (name === 'range' && outcome === 'else') {
    const searches = (node: Statement) => node.kind === 'if' && [...statementsIn([node])].slice(1).every(setsFlag);
    return (
      armOf(statement, 'else').length === 0 &&
      armOf(statement, 'then').every((node) => isTracking(node) || searches(node))
    );
  }
  if (name !== 'if') return isForAbsence && name === 'ternary' && outcome === 'false';
  const arm = armOf(statement, outcome).filter((node) => !isTracking(node));
  return arm.length === 0 ? isForAbsence : arm.every(setsFlag);
}

/** Such as `$holds = false`, with which `some` and `every` are worked out. */
function setsFlag(node: Statement): boolean {
  return node.kind === 'action' && node.pipeline.assigns && node.pipeline.commands[0]?.operands[0].kind === 'bool';
}

function readsReadiness({ statement }: Choice): boolean {
  const operands = 'pipeline' in statement ? [...operandsIn(statement.pipeline)] : [];
  return operands.some((one) => one.kind === 'variable' && one.path.join() === 'ready');
}

function callsFail(node: Statement): boolean {
  return (
    node.kind === 'action' &&
    [...operandsIn(node.pipeline)].some((one) => one.kind === 'function' && one.name === 'fail')
  );
}

/** Whether a branch leads straight to a call of `fail`. */
export function isAssertion({ choice, outcome }: Outcome): boolean {
  return /^(if|with|range)$/.test(choice.name) && armOf(choice.statement, outcome).some(callsFail);
}

function lineOf({ template, choice }: Branch): number {
  return positionOf(template.source, choice.offset).line;
}

export function siteOfBranch(branch: Branch): Site {
  return templateLine(branch.composition, branch.step, lineOf(branch));
}

const OUTCOMES: Readonly<Record<string, string>> = {
  'range then': 'has items',
  'range else': 'is empty',
  then: 'holds',
  else: 'does not hold',
  true: 'takes its first value',
  false: 'takes its second value',
  given: 'finds a value',
  fallback: 'falls back',
};

/** Such as `the if does not hold in {{ if $spec.ha }}`. */
export function describeBranch(branch: Branch): string {
  const { template, choice, outcome } = branch;
  const text = template.source.split('\n')[lineOf(branch) - 1]?.trim().slice(0, 160) ?? '';
  const words = OUTCOMES[`${choice.name} ${outcome}`] ?? OUTCOMES[outcome] ?? `finds the ${outcome}`;
  return `the ${choice.name} ${words} in ${text}`;
}
