import { describe } from '../../expr/inspect';
import { argument, isCallOf, negate, type Node } from '../../expr/node';
import { allEntries, type Model, publishedTrees, treesOf } from '../model';
import { encode } from '../stored/digest';
import { branchesOf } from '../stored/needs';

/** Refuses a `present(value)` that can be reached without `isPresent(value)` holding. */
export function checkPresence(model: Model): void {
  for (const entry of allEntries(model.entries)) {
    const when = entry.type === 'resource' ? entry.when : undefined;
    for (const tree of treesOf(entry)) check(tree, when && tree !== when ? [when] : [], entry.where);
  }
  for (const tree of publishedTrees(model)) check(tree, [], model.where);
}

function check(node: Node, guards: readonly Node[], where: string): void {
  const presumed = node.kind === 'ref' || node.kind === 'call' ? node.presumes : undefined;
  if (presumed && !guards.flatMap(provenPresent).some((value) => implies(value, presumed))) {
    const name = describe(presumed);
    throw new Error(
      `${where}: present(${name}) is used where it may be absent. ` +
        `Give the resource when: isPresent(${name}), or use orElse() or waitFor().`,
    );
  }
  for (const [child, tests] of branchesOf(node)) check(child, [...guards, ...tests], where);
}

/** The values that are there if a test holds. */
function provenPresent(test: Node): Node[] {
  if (isCallOf(test, 'isPresent')) return [argument(test, 0)];
  if (isCallOf(test, 'and')) return test.args.flatMap(provenPresent);
  const denied = negate(test);
  return isCallOf(denied, 'or') ? denied.args.map(negate).flatMap(provenPresent) : [];
}

/** Where a field is there, so is each of its parents. */
function implies(there: Node, value: Node): boolean {
  if (encode(there) === encode(value)) return true;
  if (there.kind === 'ref') return there.path.length > 0 && implies({ ...there, path: there.path.slice(0, -1) }, value);
  return isCallOf(there, 'get') && implies(argument(there, 0), value);
}
