import ts from 'typescript';
import type { Dice } from '../../runner/dice';

/** The texts that could stand in place of a node. */
function replacements(node: ts.Node): string[] {
  const text = node.getText();
  const { parent } = node;
  if (ts.isStringLiteral(node)) return [`${text.slice(0, -1)}2${text.at(-1)}`];
  if (ts.isTemplateTail(node) || ts.isNoSubstitutionTemplateLiteral(node)) return [`${text.slice(0, -1)}-b\``];
  if (ts.isNumericLiteral(node)) return [String(Number(node.text) + 1), String(Math.floor(Number(node.text) / 2))];
  if (text === 'true' || text === 'false') return [String(text === 'false')];
  if (ts.isExpressionStatement(node)) return [';'];
  if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node) || ts.isSpreadAssignment(node)) {
    const isField = /^\w+: z\./.test(text);
    return ['...{}', ...(isField ? [`${text}, note: z.string().optional()`, `${text}.describe('Reworded.')`] : [])];
  }
  if (ts.isArrayLiteralExpression(parent) && parent.elements.length > 1) return ['...[]'];
  if (!ts.isCallExpression(node)) return [];
  // `z.int().default(1)` loses its last call, and `not(a)` or `when(a, b, c)` becomes one of its arguments.
  const callee = node.expression;
  return ts.isPropertyAccessExpression(callee)
    ? [callee.expression.getText()]
    : node.arguments.map((one) => one.getText());
}

/** One small edit of a program. */
export function mutateTypeScript(source: string, { pick }: Dice): { text: string; edit: string } {
  const file = ts.createSourceFile('mutant.ts', source, ts.ScriptTarget.Latest, true);
  const sites: ts.Node[] = [];
  const visit = (node: ts.Node) => {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node) || ts.isInterfaceDeclaration(node)) return;
    if (replacements(node).length > 0) sites.push(node);
    node.forEachChild(visit);
  };
  file.forEachChild(visit);
  const node = pick(sites);
  const replacement = pick(replacements(node));
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  const short = (text: string) => text.replace(/\s+/g, ' ').slice(0, 80);
  return {
    text: source.slice(0, node.getStart()) + replacement + source.slice(node.getEnd()),
    edit: `${line}: ${short(node.getText())} -> ${short(replacement)}`,
  };
}
