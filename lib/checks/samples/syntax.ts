import type { Operand, Statement } from '../../go-template/engine';

/** An operand, and all the operands in it. */
export function* operandsIn(node: Operand | undefined): Generator<Operand> {
  if (!node) return;
  yield node;
  if (node.kind === 'chain') yield* operandsIn(node.base);
  if (node.kind !== 'pipeline') return;
  for (const { operands } of node.commands) for (const operand of operands) yield* operandsIn(operand);
}

/** The statements of the arm `then` or `else`. */
export function armOf(node: Statement, outcome: string): readonly Statement[] {
  if (!('body' in node)) return [];
  return outcome === 'then' ? node.body : (node.otherwise?.body ?? []);
}

export function* statementsIn(body: readonly Statement[]): Generator<Statement> {
  for (const node of body) {
    yield node;
    yield* statementsIn(armOf(node, 'then'));
    yield* statementsIn(armOf(node, 'else'));
  }
}
