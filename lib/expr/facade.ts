import { field } from './field';
import { findNode, describe } from './inspect';
import { shapeOf } from './shape';
import { ABSENT, invalid, type Ledger, literal, type Node } from './node';
import type { Built, Expr } from './types';

/** The property under which an expression gives up its tree. */
const NODE = Symbol('node');

const INDEXED = 'cannot be read by position. Use at() or find() on a list, and get() on a map.';

/** Where the shape is unknown, a template would look for the key "0" in a list, and fail. */
function isIndex(node: Node, key: string): boolean {
  return /^\d+$/.test(key) && node.kind !== 'invalid' && shapeOf(node)?.type !== 'object';
}

/** Wraps a node for authors: properties are fields, and anything that would treat it as a plain value throws. */
export function expr<T>(node: Node): Expr<T> {
  const ledger = ledgerOf(node);
  ledger?.built.push(node);
  const refuse = (what: string) => (): never => {
    if (node.kind === 'invalid') throw new TypeError(node.message);
    throw new TypeError(`${describe(node)} is an expression: it has no value until Crossplane runs. ${what}`);
  };
  const proxy = new Proxy(() => undefined, {
    get(_, key) {
      if (key === 'toJSON' && !Object.hasOwn(shapeOf(node)?.properties ?? {}, key)) {
        return refuse("Use json(), or get(value, 'toJSON') for a field of that name.");
      }
      if (typeof key === 'string' || key === NODE) ledger?.used.add(node);
      if (key === NODE) return node;
      if (typeof key === 'string') {
        return expr(isIndex(node, key) ? invalid(`${describe(node)}[${key}] ${INDEXED}`) : field(node, key));
      }
      if (key === Symbol.toPrimitive)
        return refuse('Build text with str`...`, and use add(), eq() or lt() for operators.');
      if (key === Symbol.iterator) return refuse('Loop with forEach() or map(), and join lists with concat().');
      return undefined;
    },
    apply: refuse('It has no methods: use functions such as lower() or map(), and only in a Composition.'),
    ownKeys: refuse('It cannot be spread or listed: use merge(), keys() or entries().'),
    set: refuse('It cannot be assigned to: use merge(), or patch() on a resource.'),
  });
  return proxy as unknown as Expr<T>;
}

export function built<T>(node: Node): Built<T> {
  return expr(node) as Built<T>;
}

/** Turns any mixture of plain values and expressions into a tree. */
export function toNode(value: unknown): Node {
  if (value === undefined) return ABSENT;
  if (typeof value === 'boolean') return literal(value);
  if (typeof value === 'number') {
    return Number.isFinite(value)
      ? literal(value)
      : invalid(`${value} cannot be written as JSON. Use a finite number.`);
  }
  if (typeof value === 'string') {
    return /\p{Surrogate}/u.test(value)
      ? invalid(`${JSON.stringify(value)} holds half of a character. Cut strings between characters.`)
      : literal(value);
  }
  if (value === null) return invalid('null is not a value that Kubernetes keeps. Use undefined to leave a field out.');
  if (Array.isArray(value)) return { kind: 'list', items: Array.from(value, toNode) };

  const node = (value as { [NODE]?: Node })[NODE];
  if (node) return node;
  if (!isPlainObject(value)) {
    return invalid(
      `a value of class ${value.constructor.name} cannot be part of a manifest. ` +
        'Write plain JSON values as they appear in YAML, such as "500m" for a quantity.',
    );
  }
  return { kind: 'object', fields: new Map(Object.entries(value).map(([key, item]) => [key, toNode(item)])) };
}

// Not by comparing with Object.prototype: under jest, objects come from more than one realm.
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The expressions of a ledger that nothing took, leaving out mere handles on objects and on observed state. */
export function unused({ built, used }: Ledger): Node[] {
  return built.filter((node) => {
    if (used.has(node)) return false;
    return node.kind !== 'ref' || ![undefined, 'object', 'array'].includes(shapeOf(node)?.type);
  });
}

function ledgerOf(node: Node): Ledger | undefined {
  const found = findNode(node, (one) => one.kind === 'ref' && one.root.ledger !== undefined);
  return found?.kind === 'ref' ? found.root.ledger : undefined;
}
