import { assertValid, describe, findNode, freeRefs } from '../../expr/inspect';
import { argument, isCallOf, type Node, type Ref } from '../../expr/node';
import { replaceRefs } from '../../expr/replace';
import { nameRepeats } from '../../go-template/name-repeats';
import { simplify } from '../../go-template/simplify';
import { apply, type Code, negated, select, variable } from '../../go-template/tree';
import { groupOf } from '../../kubernetes/manifest';
import { type Check, SUBJECT } from '../../readiness/check';
import type { ReadinessRule } from '../../readiness/readiness';
import type { LookUpEntry, ResourceEntry } from '../model';
import { refuseSecret, secretPaths } from '../secrets';
import { type Context, IT, WHY, XR } from './context';
import { CONDITION, GENERATION, PODS, UNWANTED } from './templates/readiness';

/** Fields of Kubernetes' own workloads that are whole numbers, which a template can compare as they are. */
const COUNT = /^(metadata\.generation|status\.observedGeneration|(spec|status)\.\w*[rR]eplicas|spec\..*\.partition)$/;

const SHARED = { condition: CONDITION, unwanted: UNWANTED, generation: GENERATION };

/**
 * Defines the template that says why an object breaks a rule, and is empty if it does not. It is given the object and
 * the XR. Returns its name, unless the rule has nothing to check.
 */
export function defineRule(
  context: Context,
  rule: ReadinessRule,
  owner: ResourceEntry | LookUpEntry,
): string | undefined {
  if (rule.checks.length === 0) return undefined;
  const { out } = context;
  const subject = { ...SUBJECT, isSecret: secretPaths(owner.kind) };
  const hasCounts = ['apps', 'autoscaling'].includes(groupOf(owner.kind.apiVersion));
  const ofKind = (tree: Node) =>
    replaceRefs(tree, (ref) => {
      if (ref.root !== SUBJECT) return ref;
      return {
        ...ref,
        root: subject,
        shape: hasCounts && COUNT.test(ref.path.join('.')) ? { type: 'integer' } : ref.shape,
      };
    });
  const read = (ref: Ref) => (ref.root === subject ? select(IT, ...ref.path) : context.source(ref));
  const lowering = context.lowering('a readiness rule', read);

  const writeFrom = (checks: readonly Check[]): void => {
    const [check, ...rest] = checks;
    if (!check) return;
    const say = (reason: Code) => {
      out.print(reason);
      if (check.isAboutPods) context.call(PODS, IT);
    };
    if ('shared' in check) {
      // Shared checks that follow each other are one test.
      const end = checks.findIndex((one) => !('shared' in one));
      const test = firstReason(sharedReasons(context, checks.slice(0, end < 0 ? undefined : end), IT));
      if (end < 0) out.print(test);
      else {
        const [then, otherwise] = [out.capture(() => say(WHY)), out.capture(() => writeFrom(checks.slice(end)))];
        out.add({ kind: 'if', variable: WHY, test, then, otherwise });
      }
    } else {
      if ('reason' in check) refuseSecret(ofKind(check.reason), owner.where, "in a readiness rule's reason");
      out.if(
        negated(lowering.within('holds').lower(ofKind(withoutNeedlessTests(check.holds)))),
        () =>
          say(
            'reason' in check
              ? lowering.within('reason').lower(ofKind(check.reason))
              : context.include(CONDITION, IT, check.explainedBy),
          ),
        () => writeFrom(rest),
      );
    }
  };
  const readsXr = outsideReads(context, rule, owner.where).length > 0;
  return context.define(
    context.template(`ready/${rule.name ?? owner.key}`, () => {
      out.declare(IT, apply('first', variable('.')));
      if (readsXr) out.declare(XR, apply('last', variable('.')));
      const checks = out.capture(() => writeFrom(rule.checks));
      out.add(...nameRepeats(simplify(checks), IT, (name) => context.isTaken(name)));
    }),
  );
}

/** CEL must know that a list is there before it searches it. A template finds nothing in a missing one. */
function withoutNeedlessTests(node: Node): Node {
  if (!isCallOf(node, 'and')) return node;
  const searched = node.args.flatMap((arg) =>
    arg.kind === 'each' && arg.op === 'some' && arg.list.kind === 'ref' ? [describe(arg.list)] : [],
  );
  const isNeedless = (arg: Node) => isCallOf(arg, 'isPresent') && searched.includes(describe(argument(arg, 0)));
  return { ...node, args: node.args.filter((arg) => !isNeedless(arg)) };
}

/** For each shared check, the code that says why it fails. */
export function sharedReasons(context: Context, checks: readonly Check[], object: Code): Code[] {
  return checks
    .filter((check) => 'shared' in check)
    .map(({ shared: [name, ...args] }) => context.include(SHARED[name], object, ...args));
}

/** The first of several reasons that is not empty. */
export const firstReason = (reasons: readonly Code[]) => apply('or', ...reasons);

function outsideReads(context: Context, { checks }: ReadinessRule, where: string): Ref[] {
  const trees = checks.flatMap((check) => ('reason' in check ? [check.holds, check.reason] : []));
  for (const tree of trees) assertValid(tree, where);
  const outside = trees.flatMap((tree) => freeRefs(tree, [SUBJECT]));
  const foreign =
    outside.find(({ root, absence }) => root !== context.model.xr || absence === 'waits') ??
    findNode({ kind: 'list', items: trees }, (node) => isCallOf(node, 'waitFor'));
  if (foreign)
    throw new Error(
      `${where}: a readiness rule can read its object and the XR, but not ${describe(foreign)}. ` +
        'Remove that from the rule.',
    );
  return outside;
}
