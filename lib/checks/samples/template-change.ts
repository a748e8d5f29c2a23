import { isSigned, SIGNATURE } from '../../composition/stored/headings';
import type { Operand, Statement, Template } from '../../go-template/engine';
import { Bindings } from '../../go-template/engine/bindings';
import { ROOT_NAME } from '../../go-template/engine/position';
import { describe } from '../../go-template/engine/tree';
import { sha256 } from '../../simulator/identity';
import { analyse } from '../reads/analysis';
import type { Read } from '../reads/read';
import { type Branch, inputsOf, isAssertion } from './branches';
import { armOf, operandsIn, statementsIn } from './syntax';

/** Every resource of a compiled template writes to these, and no branch of the user's rests on them. */
const SHARED = /^\$(_|pass|problems)?$/;

const WRITES = /^(set|unset|(must)?[mM]erge\w*)$/;

function isWrite(operand: Operand): boolean {
  const head =
    operand.kind === 'pipeline' && operand.commands.length === 1 ? operand.commands[0]?.operands[0] : undefined;
  return head?.kind === 'function' && WRITES.test(head.name);
}

const pipelineOf = (node: Statement) => ('pipeline' in node ? node.pipeline : undefined);

function headOf(node: Statement): string {
  if (node.kind === 'text') return node.text;
  const pipeline = pipelineOf(node);
  return `{{${node.kind} ${node.kind === 'template' ? node.name : ''} ${pipeline ? describe(pipeline) : ''}}}`;
}

/** The variables and the named templates that a statement uses, and those to which it writes. */
function namesIn(node: Statement): { uses: string[]; writes: string[] } {
  const operands = [...operandsIn(pipelineOf(node))];
  const variables = operands.flatMap((one) => (one.kind === 'variable' ? [one.name] : []));
  const calls = operands.flatMap((one) => (one.kind === 'pipeline' ? one.commands : []));
  const callsOf = (names: RegExp) =>
    calls.flatMap(({ operands: [head, first] }) =>
      head.kind === 'function' && names.test(head.name) && first ? [first] : [],
    );
  const included = callsOf(/^include$/).flatMap((name) => (name.kind === 'string' ? [name.value] : []));
  // A call that is given the result of another such call writes to that one's map, and only reads its other operands.
  const changed = callsOf(WRITES).flatMap((map) => (isWrite(map) ? [] : [...operandsIn(map)]));
  const writes = [
    ...(pipelineOf(node)?.variables ?? []),
    ...changed.flatMap((one) => (one.kind === 'variable' ? [one.name] : [])),
  ];
  return {
    uses: [...variables, ...included, ...(node.kind === 'template' ? [node.name] : [])],
    writes: writes.filter((name) => !SHARED.test(name)),
  };
}

interface Line {
  readonly node: Statement;
  /** Its text, with that of the conditions around it. */
  readonly id: string;
  /** The named template that it is in, if that is one of the compiler's. */
  readonly helper: string | undefined;
  readonly uses: readonly unknown[];
  readonly writes: readonly unknown[];
}

function linesOf({ definitions, source }: Template, withHelpers: boolean): Line[] {
  const isHelper = (name: string) => name !== ROOT_NAME && isSigned(source);
  const lines: Line[] = [];
  const walk = (body: readonly Statement[], around: string, defined: string, variables: Bindings<object>) => {
    // A variable is known by its declaration, since several may have one name.
    const resolved = (names: readonly string[]) => names.map((name) => variables.find(name) ?? name);
    for (const node of body) {
      const id = `${around} ${headOf(node)}`;
      const visit = () => {
        const { uses, writes } = namesIn(node);
        const used = resolved(uses);
        const { assigns, variables: declared = [] } = pipelineOf(node) ?? {};
        for (const name of assigns ? [] : declared) variables.bind(name, {});
        // Every resource calls the compiler's templates, so an edit of one is sought in its own branches alone.
        const helper = isHelper(defined) ? defined : undefined;
        lines.push({ node, id, helper, uses: used, writes: [...resolved(writes), ...(helper ? [] : [defined])] });
        for (const arm of 'body' in node ? ['then', 'else'] : []) {
          variables.block(() => walk(armOf(node, arm), sha256(`${id} ${arm}`), defined, variables));
        }
      };
      if ('body' in node) variables.block(visit);
      else visit();
    }
  };
  for (const [name, body] of definitions) if (withHelpers || !isHelper(name)) walk(body, name, name, new Bindings({}));
  return lines;
}

/** What differs between the templates of two versions of a composition. Comments and a line's position do not count. */
export class TemplateChange {
  /** The statements that one side lacks, and those that use a variable or a named template which such a one sets. */
  private readonly touched = new Set<Statement>();
  /** The statements of the compiler's named templates to which a call comes, goes or changes. */
  private readonly calledAnew = new Set<Statement>();
  /** Whether the library's compiler words the two sides differently. */
  private readonly isUpgrade: boolean;

  constructor(
    private readonly before: readonly Template[],
    private readonly after: readonly Template[],
  ) {
    const formats = [...before, ...after].filter(({ source }) => isSigned(source));
    this.isUpgrade = new Set(formats.map(({ source }) => source.includes(SIGNATURE))).size > 1;
    // A port from a hand-written template can only gain from the compiler's named templates.
    const withHelpers = !this.isUpgrade && before.some(({ source }) => isSigned(source));
    const [olds, news] = [before, after].map((side) => side.flatMap((one) => linesOf(one, withHelpers))) as [
      Line[],
      Line[],
    ];
    const surplus = new Map<string, number>();
    for (const { id } of olds) surplus.set(id, (surplus.get(id) ?? 0) + 1);
    for (const { id } of news) surplus.set(id, (surplus.get(id) ?? 0) - 1);
    const users = new Map<unknown, Line[]>();
    for (const line of [...olds, ...news]) {
      for (const name of line.uses) {
        const lines = users.get(name) ?? [];
        lines.push(line);
        users.set(name, lines);
      }
    }
    const changed = new Set([...olds, ...news].filter(({ id }) => surplus.get(id) !== 0));
    for (const { node, writes } of changed) {
      this.touched.add(node);
      for (const name of writes) {
        for (const user of users.get(name) ?? []) changed.add(user);
        users.delete(name);
      }
    }
    const called = new Set([...olds, ...news].flatMap(({ id, uses }) => (surplus.get(id) === 0 ? [] : uses)));
    for (const { node, helper } of [...olds, ...news]) if (called.has(helper)) this.calledAnew.add(node);
  }

  touches(branch: Branch): boolean {
    const { choice, outcome } = branch;
    if (this.calledAnew.has(choice.statement)) return true;
    const arm = /^(if|with|range)$/.test(choice.name) ? [...statementsIn(armOf(choice.statement, outcome))] : [];
    // An upgrade rewrites the compiler's own guards and values, and what the user wrote shows in what is printed.
    if (this.isUpgrade && (isAssertion(branch) || !arm.some((node) => node.kind === 'text' && node.text.trim())))
      return false;
    return [choice.statement, ...arm].some((node) => this.touched.has(node));
  }

  /** What the touched statements read. A compiled template's `judge` only hashes what its other statements read. */
  inputs(): Read[] {
    const isTouched = (node: Statement) =>
      this.touched.has(node) && !(node.kind === 'template' && node.name === 'judge');
    return [...new Set([...this.before, ...this.after])].flatMap((template) => {
      const flows = [...analyse(template).values].filter(([node]) => isTouched(node));
      return inputsOf({ conditions: flows.flatMap(([, values]) => values) });
    });
  }
}
