import { expr, toNode } from '../expr/facade';
import { asOptional, typed } from '../expr/field';
import { children } from '../expr/inspect';
import { condition } from '../expr/logic';
import { call, literal, type Node, type Ref, ref, type Root } from '../expr/node';
import type { Expr, Operand, Present } from '../expr/types';

/** The object that a rule judges. */
export const SUBJECT: Root = { kind: 'item', label: 'object', list: 'object' };

/** One thing that must hold, and what is said when it does not. Neither can fail on a missing field. */
export type Check = {
  readonly holds: Node;
  /** The cause lies with the object's pods, so its reason goes on to say where to look. */
  readonly isAboutPods?: boolean;
} & (
  | { readonly reason: Node }
  /** The reason is what the condition of this type says. */
  | { readonly explainedBy: string }
  | { readonly shared: SharedCheck }
);

/** Most rules read conditions and generations, so templates share one way to test each and to give its reason. */
export type SharedCheck =
  | readonly [name: 'condition', type: string]
  | readonly [name: 'unwanted', type: string, status: string]
  | readonly [name: 'generation', isRequired: boolean];

export type Test<T> = (object: Expr<Present<T>>) => Operand<boolean>;
export type Reason<T> = string | ((object: Expr<Present<T>>) => Operand<string>);

export const aboutPods = (...checks: Check[]): Check[] => checks.map((one) => ({ ...one, isAboutPods: true }));

export function holds<T>(test: Test<T>): Node {
  return guard(condition(test(expr(ref(SUBJECT, [], 'never')))));
}

export function check<T>(test: Test<T>, reason: Reason<T>): Check {
  const subject = expr<Present<T>>(ref(SUBJECT, [], 'never'));
  const text = typed(toNode(typeof reason === 'string' ? reason : reason(subject)), 'a reason', 'string');
  const needed = presenceTests(text);
  return {
    holds: holds(test),
    reason:
      needed.length === 0
        ? unchecked(text)
        : {
            kind: 'when',
            test: call('and', ...needed),
            then: unchecked(text),
            otherwise: literal('its status is incomplete'),
          },
  };
}

/**
 * Makes a comparison false where a field that it reads is missing. Left alone, CEL would fail there and a template
 * would see nil, and the two forms of a rule must agree.
 */
function guard(node: Node): Node {
  if (node.kind === 'literal' || node.kind === 'invalid') return node;
  if (node.kind === 'when') {
    return { ...node, test: guard(node.test), then: guard(node.then), otherwise: guard(node.otherwise) };
  }
  if (node.kind === 'call' && ['and', 'or', 'not'].includes(node.fn)) return { ...node, args: node.args.map(guard) };

  // Comparing with a fixed value needs no test: an absent field equals none.
  if (node.kind === 'call' && node.fn === 'eq' && node.args.some(({ kind }) => kind === 'literal')) {
    if (node.args.some(({ kind }) => kind === 'ref')) return { ...node, args: node.args.map(asOptional) };
  }

  const isTest = node.kind === 'each' || (node.kind === 'call' && node.fn !== 'require' && node.fn !== 'orElse');
  // CEL wants a result that it knows to be a bool, which a bare field is not.
  const test = isTest ? unchecked(node) : call('eq', unchecked(node), literal(true));
  const needed = presenceTests(node);
  return needed.length === 0 ? test : call('and', ...needed, test);
}

function presenceTests(node: Node): Node[] {
  const fields = new Map(mayBeMissing(node).map((one) => [JSON.stringify([one.root.label, one.path]), one]));
  return [...fields.values()].map((one) => call('isPresent', asOptional(one)));
}

function mayBeMissing(node: Node): Ref[] {
  if (node.kind === 'ref') return node.absence === 'unchecked' ? [node] : [];
  if (node.kind === 'each') return mayBeMissing(node.list);
  if (node.kind === 'when') return [node.then, node.otherwise].flatMap(mayBeMissing);
  return children(node).flatMap(mayBeMissing);
}

/** Drops the run-time checks that the presence tests have made needless. */
function unchecked(node: Node): Node {
  switch (node.kind) {
    case 'ref':
      return node.absence === 'unchecked' ? { ...node, absence: 'never' } : node;
    case 'call':
      if (node.fn === 'require' && node.args[0]?.kind === 'ref') return unchecked(node.args[0]);
      return { ...node, args: node.args.map(unchecked) };
    case 'when':
      return { ...node, test: guard(node.test), then: unchecked(node.then), otherwise: unchecked(node.otherwise) };
    case 'each':
      return {
        ...node,
        list: unchecked(node.list),
        body: ['map', 'toMap'].includes(node.op) ? node.body : guard(node.body),
      };
    case 'literal':
    case 'absent':
    case 'list':
    case 'object':
    case 'match':
    case 'invalid':
      return node;
  }
}
