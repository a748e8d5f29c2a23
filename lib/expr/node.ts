/** What the tree needs to know of an OpenAPI schema. */
export interface Shape {
  readonly type?: string;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Shape | boolean;
  readonly items?: Shape;
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly nullable?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
}

/**
 * What it means when a value is not there.
 *
 * - `never`: a schema promises it.
 * - `optional`: the author must say what happens.
 * - `waits`: whatever reads it waits.
 * - `unchecked`: no schema says, so the template finds out.
 */
export type Absence = 'never' | 'optional' | 'waits' | 'unchecked';

/** The expressions that were built in one composition, and those that were taken, so that the rest can be reported. */
export interface Ledger {
  readonly built: Node[];
  readonly used: Set<Node>;
}

/** Where a chain of fields starts. Roots are told apart by identity. */
export type Root = {
  /** What messages call it. */
  readonly label: string;
  readonly isSecret?: (path: readonly string[]) => boolean;
  readonly ledger?: Ledger;
} & (
  | {
      /**
       * - `xr`: the composite resource.
       * - `input`: something observed or looked up, which can be late or vanish.
       * - `state`: something that the template works out for itself.
       * - `generated`: a generate-once secret.
       */
      readonly kind: 'xr' | 'input' | 'state' | 'generated';
    }
  | {
      /** The parameter of a loop, a list operation or a readiness rule. */
      readonly kind: 'item';
      /** The list that it is from, or a name for one that is no expression. */
      readonly list: Node | string;
    }
);

export type TextFn =
  | 'format'
  | 'join'
  | 'split'
  | 'lower'
  | 'upper'
  | 'replace'
  | 'trim'
  | 'trimPrefix'
  | 'trimSuffix'
  | 'truncate'
  | 'sliceText'
  | 'padStart'
  | 'padEnd'
  | 'sha256'
  | 'base64'
  | 'fromBase64'
  | 'startsWith'
  | 'endsWith'
  | 'contains'
  | 'fitName'
  | 'hashedName'
  | 'toInt';
export type NumberFn =
  'add' | 'subtract' | 'multiply' | 'divide' | 'modulo' | 'min' | 'max' | 'lt' | 'lte' | 'gt' | 'gte' | 'notBefore';
export type LogicFn = 'eq' | 'and' | 'or' | 'not' | 'isPresent' | 'kindOf' | 'orElse' | 'require' | 'waitFor';
export type CollectionFn =
  'merge' | 'deepMerge' | 'concat' | 'flatten' | 'length' | 'get' | 'first' | 'keys' | 'entries' | 'sort';
export type PositionFn = 'at' | 'slice' | 'range' | 'indexed';
export type PatternFn = 'regexTest' | 'regexFind' | 'regexReplace';
export type NetworkFn = 'cidrSubnet' | 'cidrHost';
export type DocumentFn = 'json' | 'yaml' | 'parseJson' | 'parseYaml';
export type Fn = TextFn | NumberFn | LogicFn | CollectionFn | PositionFn | PatternFn | NetworkFn | DocumentFn;

export interface Ref {
  readonly kind: 'ref';
  readonly root: Root;
  readonly path: readonly string[];
  readonly absence: Absence;
  readonly shape?: Shape;
  /** The value that `present()` was given, which a condition on the way here must test. */
  readonly presumes?: Node;
}

export interface Call {
  readonly kind: 'call';
  readonly fn: Fn;
  readonly args: readonly Node[];
  readonly absence?: Absence;
  readonly shape?: Shape;
  /** As for a `Ref`. */
  readonly presumes?: Node;
}

export interface Each {
  readonly kind: 'each';
  readonly op: 'map' | 'filter' | 'some' | 'every' | 'find' | 'toMap';
  readonly list: Node;
  readonly item: Root;
  readonly body: Node;
}

export interface Match {
  readonly kind: 'match';
  readonly on: Node;
  readonly arms: ReadonlyMap<string, Node>;
}

export interface ObjectNode {
  readonly kind: 'object';
  readonly fields: ReadonlyMap<string, Node>;
}

export type Node =
  | { readonly kind: 'literal'; readonly value: string | number | boolean }
  | { readonly kind: 'absent' }
  | { readonly kind: 'list'; readonly items: readonly Node[] }
  | ObjectNode
  | Ref
  | Call
  | { readonly kind: 'when'; readonly test: Node; readonly then: Node; readonly otherwise: Node }
  | Match
  | Each
  // A mistake is carried in the tree until a construct receives it, so that its error can give the construct's path.
  | { readonly kind: 'invalid'; readonly message: string };

export const ABSENT: Node = { kind: 'absent' };

export const literal = (value: string | number | boolean): Node => ({ kind: 'literal', value });

export const invalid = (message: string): Node => ({ kind: 'invalid', message });

export const call = (fn: Fn, ...args: Node[]): Call => ({ kind: 'call', fn, args });

export const object = (fields: Readonly<Record<string, Node>>): ObjectNode => ({
  kind: 'object',
  fields: new Map(Object.entries(fields)),
});

export function ref(root: Root, path: readonly string[], absence: Absence, shape?: Shape): Ref {
  return { kind: 'ref', root, path, absence, shape };
}

export function negate(node: Node): Node {
  return node.kind === 'call' && node.fn === 'not' && node.args[0] ? node.args[0] : call('not', node);
}

export function isCallOf<F extends Fn>(node: Node, ...fns: F[]): node is Call & { readonly fn: F } {
  return node.kind === 'call' && (fns as Fn[]).includes(node.fn);
}

/** The value of a number literal; undefined for anything else. */
export function literalNumber(node: Node | undefined): number | undefined {
  return node?.kind === 'literal' && typeof node.value === 'number' ? node.value : undefined;
}

/** The text of a string literal; undefined for anything else. */
export function literalText(node: Node | undefined): string | undefined {
  return node?.kind === 'literal' && typeof node.value === 'string' ? node.value : undefined;
}

/** A call's argument. Builders fix each function's arity, so a miss is a fault of ours. */
export function argument(node: Call, index: number): Node {
  const found = node.args[index];
  if (!found) throw new Error(`${node.fn}() has no argument ${index + 1}`);
  return found;
}
