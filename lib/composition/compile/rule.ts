import { apply, negated, quote, select } from '../../expr/go-template/syntax';
import { Writer } from '../../expr/go-template/writer';
import { assertValid, describe, freeRefs } from '../../expr/inspect';
import type { Node, Ref } from '../../expr/node';
import { SUBJECT } from '../../readiness/check';
import type { Rule } from '../../readiness/readiness';
import { type Context, print } from './context';

interface Owner {
  readonly key: string;
  readonly where: string;
}

interface Test {
  readonly holds: Node;
  readonly reason: Node;
}

/** Pieces of code that each say why an object breaks a rule, and are empty if it does not. */
export function ruleCode(
  context: Context,
  rule: Pick<Rule, 'name' | 'checks'>,
  object: string,
  owner: Owner,
): string[] {
  const pieces: (string | Test[])[] = [];
  for (const check of rule.checks) {
    const last = pieces.at(-1);
    if ('condition' in check) {
      const args = [check.condition, ...(check.unwanted === undefined ? [] : [check.unwanted])].map(quote);
      pieces.push(
        apply('include', context.use(args.length === 1 ? 'condition' : 'alarm'), apply('list', object, ...args)),
      );
    } else if (Array.isArray(last)) last.push(check);
    else pieces.push([check]);
  }
  return pieces.map((piece) =>
    Array.isArray(piece) ? testsCode(context, piece, rule.name ?? owner.key, object, owner) : piece,
  );
}

/** The first of several reasons that is not empty. */
export function firstReason(reasons: readonly string[]): string {
  return reasons.length === 1 ? reasons.join('') : apply('or', ...reasons);
}

function testsCode(context: Context, tests: readonly Test[], name: string, object: string, owner: Owner): string {
  const trees = tests.flatMap(({ holds, reason }) => [holds, reason]);
  const outside = trees.flatMap((tree) => freeRefs(tree, [SUBJECT]));
  for (const tree of trees) assertValid(tree, owner.where);
  const foreign = outside.find(({ root, absence }) => root !== context.model.xr || absence === 'waits');
  if (foreign) {
    throw new Error(`${owner.where}: a readiness rule can read its object and the XR, but not ${describe(foreign)}.`);
  }

  const out = new Writer();
  const read = (ref: Ref) => (ref.root === SUBJECT ? select('$object', ref.path) : context.source(ref));
  const around = context.surroundings('a readiness rule', read, out);
  out.action(outside.length > 0 ? '$object := first .' : '$object := .');
  if (outside.length > 0) out.action('$xr := last .');
  out.chain(
    tests.map(({ holds, reason }) => [
      () => negated(print(around, holds, 'holds')),
      () => out.action(print(around, reason, 'reason')),
    ]),
  );
  const defined = context.share(`ready/${name}`, out.lines.join('\n'));
  return apply('include', quote(defined), outside.length > 0 ? apply('list', object, '$xr') : object);
}
