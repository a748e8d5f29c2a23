import { absenceOf, children, describe, shapeOf } from '../inspect';
import type { Node, Ref, Root } from '../node';
import { printCall } from './calls';
import { printEach } from './lists';
import { apply, operand, quote, select, variableFor } from './syntax';
import type { Writer } from './writer';

/** What the template around an expression provides. */
export interface Surroundings {
  readonly out: Writer;
  /** Names what is being rendered, in errors at run time. */
  readonly label: string;
  /** The code that reads a field from outside the expression. */
  read(ref: Ref): string;
  isTaken(variable: string): boolean;
  /** Asks for a named template to be defined once. */
  define(name: string, text: string): void;
}

/** Go has no way to assign a plain nil. */
const NOTHING = 'first list';

/**
 * Prints one expression as a pipeline, after any actions that it needs. Variables are named after `hint`, the field
 * being printed, so a change elsewhere renames none of them.
 */
export class Printer {
  readonly out: Writer;
  private readonly items = new Map<Root, string>();
  private readonly variables: string[] = [];

  constructor(
    readonly around: Surroundings,
    private readonly hint: string,
  ) {
    this.out = around.out;
  }

  print(node: Node): string {
    switch (node.kind) {
      case 'literal':
        return typeof node.value === 'string' ? quote(node.value) : numberOrBoolean(node.value);
      case 'absent':
        return NOTHING;
      case 'ref': {
        const item = this.items.get(node.root);
        return item === undefined ? this.around.read(node) : select(item, node.path);
      }
      case 'list':
        return this.list(node.items);
      case 'object':
        return this.object(node.fields);
      case 'call':
        return printCall(this, node);
      case 'each':
        return printEach(this, node);
      case 'when':
        if (isHarmless(node.then) && isHarmless(node.otherwise)) {
          const test = this.print(node.test);
          return apply('ternary', this.print(node.then), this.print(node.otherwise), test);
        }
        return this.choose([[() => this.print(node.test), node.then]], node.otherwise);
      case 'match':
        return this.match(node.on, node.arms);
      case 'invalid':
        throw new Error(node.message);
    }
  }

  /** Declares a variable. */
  declare(code: string, name = this.hint): string {
    const variable = this.reserve(name);
    this.out.action(`${variable} := ${code}`);
    return variable;
  }

  reserve(name: string): string {
    const variable = variableFor(name, (one) => this.variables.includes(one) || this.around.isTaken(one));
    this.variables.push(variable);
    return variable;
  }

  /** Code for a value that is about to be read more than once. */
  once(node: Node): string {
    const code = this.print(node);
    return operand(code) === code || node.kind === 'ref' ? code : this.declare(code);
  }

  /** Runs a body with a value, unless the value is absent. */
  withPresent(node: Node, body: (code: string) => void): void {
    if (node.kind === 'absent') return;
    if (absenceOf(node) === 'never') {
      body(this.print(node));
      return;
    }
    if (node.kind === 'when' && node.otherwise.kind === 'absent') {
      this.out.block([`if ${this.print(node.test)}`, () => this.withPresent(node.then, body)]);
      return;
    }
    const code = this.once(node);
    this.out.block([`if ${apply('ne', code, 'nil')}`, () => body(code)]);
  }

  /** Runs a body for each item of a list. */
  range(list: Node, item: Root, body: (variable: string) => void): void {
    const source = this.print(list);
    const variable = this.reserve('item');
    this.items.set(item, variable);
    this.out.block([`range ${variable} := ${source}`, () => body(variable)]);
  }

  /** The value of the first arm whose test holds. No other arm is evaluated. */
  choose(arms: readonly (readonly [test: () => string, value: Node])[], otherwise: Node): string {
    const result = this.declare(otherwise.kind === 'literal' ? this.print(otherwise) : NOTHING);
    const assign = (value: Node) => () => this.out.action(`${result} = ${this.print(value)}`);
    this.out.chain(
      arms.map(([test, value]) => [test, assign(value)]),
      ['literal', 'absent'].includes(otherwise.kind) ? undefined : assign(otherwise),
    );
    return result;
  }

  /** Fails the pass where a test holds. */
  failIf(test: string, message: string, ...values: string[]): void {
    const text = quote(`${this.around.label.replaceAll('%', '%%')}: ${message}`);
    this.out.block([`if ${test}`, () => this.out.action(apply('fail', apply('printf', text, ...values)))]);
  }

  private list(items: readonly Node[]): string {
    if (items.every((item) => absenceOf(item) === 'never'))
      return apply('list', ...items.map((item) => this.print(item)));
    const result = this.declare('list');
    for (const item of items) {
      this.withPresent(item, (code) => this.out.action(`${result} = ${apply('append', result, code)}`));
    }
    return result;
  }

  private object(fields: ReadonlyMap<string, Node>): string {
    const sure = [...fields].filter(([, value]) => absenceOf(value) === 'never');
    const unsure = [...fields].filter(([, value]) => absenceOf(value) !== 'never' && value.kind !== 'absent');
    const code = apply('dict', ...sure.flatMap(([key, value]) => [quote(key), this.print(value)]));
    if (unsure.length === 0) return code;
    const result = this.declare(code);
    for (const [key, value] of unsure) {
      this.withPresent(value, (present) => this.out.effect(apply('set', result, quote(key), present)));
    }
    return result;
  }

  private match(on: Node, arms: ReadonlyMap<string, Node>): string {
    const value = this.once(on);
    const name = shapeOf(on)?.type === 'string' ? value : apply('toString', value);
    if (!shapeOf(on)?.enum) {
      const known = apply('has', name, apply('list', ...[...arms.keys()].map(quote)));
      this.failIf(apply('not', known), 'match() has no arm for %s, which is %q.', quote(describe(on)), name);
    }
    if ([...arms.values()].every(isHarmless)) {
      return apply('index', apply('dict', ...[...arms].flatMap(([key, arm]) => [quote(key), this.print(arm)])), name);
    }
    const tests = [...arms].map(([key, arm]) => [() => apply('eq', name, quote(key)), arm] as const);
    return this.choose(tests, { kind: 'absent' });
  }
}

function numberOrBoolean(value: number | boolean): string {
  // Go reads digits alone as an int, which overflows where a float does not.
  return typeof value === 'number' && Math.abs(value) >= 2 ** 63 ? value.toExponential() : String(value);
}

/** Whether a value can be evaluated in a branch that is not taken, where what it reads may be nil. */
export function isHarmless(node: Node): boolean {
  if (node.kind === 'call') return ['format', 'isPresent', 'orElse'].includes(node.fn) && node.args.every(isHarmless);
  return node.kind !== 'each' && node.kind !== 'match' && node.kind !== 'when' && children(node).every(isHarmless);
}
