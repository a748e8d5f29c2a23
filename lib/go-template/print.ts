import { layOut, WIDTH, type Word, wordsOf } from './print-code';
import { quote } from './quote';
import type { If, Statement } from './tree';

/**
 * The text of a template. Every action trims the white space before it, so actions can be indented freely and leave no
 * trace in the output.
 */
export function printTemplate(statements: readonly Statement[], indent = 0): string {
  return linesOf(statements, indent).join('\n');
}

/** @param nested - How far blocks indent the actions in them. Among lines of YAML, an action stands with those. */
function linesOf(statements: readonly Statement[], nested: number): string[] {
  let open = 0;
  return statements.flatMap((statement, index) => {
    if (statement.kind === 'line') open = statement.indent;
    if (statement.kind === 'heading') open = 0;
    const given = statement.kind === 'template' ? statement.indent : undefined;
    const next = given ?? firstLine(statements.slice(index)) ?? open;
    return statementLines(statement, next > 0 ? next : nested);
  });
}

/** The indentation of the next line of output, unless a new part or document comes first. */
function firstLine(statements: readonly Statement[]): number | undefined {
  for (const statement of statements) {
    if (statement.kind === 'line') return statement.indent;
    if (statement.kind === 'heading') return 0;
    const inner =
      statement.kind === 'if'
        ? (firstLine(statement.then) ?? firstLine(statement.otherwise))
        : statement.kind === 'range'
          ? firstLine(statement.body)
          : undefined;
    if (inner !== undefined) return inner;
  }
  return undefined;
}

function statementLines(statement: Statement, indent: number): string[] {
  switch (statement.kind) {
    case 'declare':
      return [action(indent, statement.variable.name, ':=', ...wordsOf(statement.value))];
    case 'assign':
      return [action(indent, statement.variable.name, '=', ...wordsOf(statement.value))];
    case 'effect':
      return [action(indent, '$_', ':=', ...wordsOf(statement.code))];
    case 'print':
      return [action(indent, ...wordsOf(statement.code))];
    case 'template':
      return [action(indent, `template ${quote(statement.name)}`, ...wordsOf(statement.argument))];
    case 'if':
      return ifLines(statement, 'if', indent);
    case 'range': {
      const names = statement.variables.map(({ name }) => name).join(', ');
      const head = action(indent, names === '' ? 'range' : `range ${names} :=`, ...wordsOf(statement.over));
      return [head, ...linesOf(statement.body, indent + 2), action(indent, 'end')];
    }
    case 'line':
      return [statement.parts.length === 0 ? '' : outputLine(statement)];
    case 'heading':
      return ['', `{{- /* ${statement.text.replaceAll('*/', '* /')} */}}`];
  }
}

/** The text that some statements print, if it can stand in the template as it is. */
function fixedText([only, ...more]: readonly Statement[]): string | undefined {
  const value = only?.kind === 'print' && more.length === 0 && only.code.kind === 'constant' && only.code.value;
  return typeof value === 'string' && /^\w[\w ,.'()-]*\w$/.test(value) ? value : undefined;
}

function ifLines({ variable, test, then, otherwise }: If, keyword: string, indent: number): string[] {
  const head = action(indent, variable ? `${keyword} ${variable.name} :=` : keyword, ...wordsOf(test));
  const lines = arm(head, then, indent);
  const [next] = otherwise;
  if (next?.kind === 'if' && otherwise.length === 1) return [...lines, ...ifLines(next, 'else if', indent)];
  const last = next ? arm(action(indent, 'else'), otherwise, indent) : lines;
  const ended = last.length === 1 ? [`${last.join()}{{ end }}`] : [...last, action(indent, 'end')];
  return next ? [...lines, ...ended] : ended;
}

/** A body of one short action stands on the line of its test. */
function arm(head: string, body: readonly Statement[], indent: number): string[] {
  const lines = linesOf(body, indent + 2);
  const isOneAction = body.length === 1 && ['assign', 'effect', 'template', 'print'].includes(body[0]?.kind ?? '');
  const text = fixedText(body) ?? (isOneAction ? lines.join().trimStart().replace('{{-', '{{') : '\n');
  const fits = head.length - head.lastIndexOf('\n') + text.length <= WIDTH && !text.includes('\n');
  return fits ? [head + text] : [head, ...lines];
}

function action(indent: number, ...words: Word[]): string {
  return `${' '.repeat(indent)}{{- ${layOut(words, indent + 4, indent + 2)} }}`;
}

function outputLine({ indent, parts }: Extract<Statement, { kind: 'line' }>): string {
  return parts.reduce<string>((text, part) => {
    if (typeof part === 'string') return text + part;
    return `${text}{{ ${layOut(wordsOf(part), text.length - text.lastIndexOf('\n') + 2, indent + 2)} }}`;
  }, ' '.repeat(indent));
}
