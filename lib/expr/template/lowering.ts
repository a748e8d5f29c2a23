import { printTemplate } from '../../go-template/print';
import {
  apply,
  type Argument,
  type Code,
  code,
  isNotNil,
  negated,
  select,
  type Variable,
  variableFor,
} from '../../go-template/tree';
import type { Writer } from '../../go-template/writer';
import { FUNCTIONS } from '../functions';
import type { Lowering, NamedTemplate } from '../functions/description';
import { absenceOf, children, describe, freeRefs, secretIn } from '../inspect';
import { ABSENT, type Match, type Node, type Ref, type Root, type Shape } from '../node';
import { shapeOf } from '../shape';
import { lowerEach } from './each';

/** What the template around an expression provides. */
export interface Surroundings {
  readonly out: Writer;
  /** Names what is being rendered, in errors at run time. */
  readonly label: string;
  /** The code that reads a field from outside the expression. */
  read(ref: Ref): Code;
  isTaken(variable: string): boolean;
  /** Returns the name to call. */
  define(template: NamedTemplate): string;
}

interface Item {
  readonly variable: Variable;
  readonly isSecret: boolean;
}

/** Variables are named after `hint`, the field being written, so a change elsewhere renames none of them. */
export class ExpressionLowering implements Lowering {
  readonly out: Writer;
  readonly label: string;
  private readonly items: Map<Root, Item>;
  private readonly variables: Set<string>;

  constructor(
    private readonly around: Surroundings,
    readonly hint: string,
    outer?: ExpressionLowering,
  ) {
    this.out = around.out;
    this.label = around.label;
    this.items = new Map(outer?.items);
    this.variables = new Set(outer?.variables);
  }

  /** For a field inside this one, which sees this one's items and hides none of its variables. */
  within(hint: string): ExpressionLowering {
    return new ExpressionLowering(this.around, hint, this);
  }

  lower(node: Node): Code {
    switch (node.kind) {
      case 'literal':
        return code(node.value);
      case 'absent':
        return code(null);
      case 'ref': {
        const item = this.items.get(node.root);
        return item ? select(item.variable, ...node.path) : this.around.read(node);
      }
      case 'list':
        return this.list(node.items);
      case 'object':
        return this.object(node.fields);
      case 'call':
        return FUNCTIONS[node.fn].template(this, node);
      case 'each':
        return lowerEach(this, node);
      case 'when':
        if (this.isTotal(node.then) && this.isTotal(node.otherwise)) {
          const test = this.lower(node.test);
          return apply('ternary', this.lower(node.then), this.lower(node.otherwise), test);
        }
        return this.choose([[() => this.lower(node.test), node.then]], node.otherwise);
      case 'match': {
        const name = this.matched(node);
        if (![...node.arms.values()].every((arm) => this.isTotal(arm))) {
          const arms = [...node.arms].map(([key, arm]) => [() => apply('eq', name, key), arm] as const);
          return this.choose(arms, ABSENT);
        }
        return apply('index', apply('dict', ...[...node.arms].flatMap(([key, arm]) => [key, this.lower(arm)])), name);
      }
      case 'invalid':
        throw new Error(node.message);
    }
  }

  declare(value: Argument): Variable {
    const variable = this.reserve(this.hint);
    this.out.declare(variable, value);
    return variable;
  }

  reserve(name: string): Variable {
    const variable = variableFor(name, (one) => this.variables.has(one) || this.around.isTaken(one));
    this.variables.add(variable.name);
    return variable;
  }

  once(node: Node): Code {
    const value = this.lower(node);
    return value.kind !== 'call' || node.kind === 'ref' ? value : this.declare(value);
  }

  collection(node: Node): Code {
    if (!this.isSecret(node) || ['array', 'object'].includes(shapeOf(node)?.type ?? '')) return this.lower(node);
    // Go's own error would quote the value.
    const value = this.once(node);
    const isCollection = apply('has', apply('kindOf', value), apply('list', 'slice', 'map', 'invalid'));
    this.failIf(negated(isCollection), '%s is not a list or a map.', describe(node));
    return value;
  }

  withPresent(node: Node, body: (value: Code) => void): void {
    if (node.kind === 'absent') return;
    if (absenceOf(node) === 'never') body(this.lower(node));
    else if (node.kind === 'when' && node.otherwise.kind === 'absent') {
      this.out.if(this.lower(node.test), () => this.withPresent(node.then, body));
    } else {
      const value = this.once(node);
      this.out.if(isNotNil(value), () => body(value));
    }
  }

  range(list: Node, item: Root, body: (item: Variable) => void): void {
    const source = this.collection(list);
    const variable = this.reserve('item');
    this.items.set(item, { variable, isSecret: this.isSecret(list) });
    this.out.range([variable], source, () => body(variable));
  }

  /** The name of the arm that a match takes. It fails the pass where there is none. */
  matched({ on, arms }: Match): Code {
    const value = this.once(on);
    const name = shapeOf(on)?.type === 'string' ? value : apply('toString', value);
    if (shapeOf(on)?.enum) return name;
    const isUnknown = negated(apply('has', name, apply('list', ...arms.keys())));
    if (this.isSecret(on)) this.failIf(isUnknown, 'match() has no arm for %s, which is secret.', describe(on));
    else this.failIf(isUnknown, 'match() has no arm for %s, which is %q.', describe(on), name);
    return name;
  }

  failIf(test: Code, message: string, ...values: Argument[]): void {
    const text = apply('printf', `${this.label.replaceAll('%', '%%')}: ${message}`, ...values);
    this.out.if(test, () => this.out.print(apply('fail', text)));
  }

  include(template: NamedTemplate, ...args: Argument[]): Code {
    return apply('include', this.around.define(template), apply('list', ...args));
  }

  template(name: string, write: () => void): NamedTemplate {
    return { name, text: printTemplate(this.out.capture(write)) };
  }

  run(template: NamedTemplate, argument: Code): void {
    this.out.add({ kind: 'template', name: this.around.define(template), argument });
  }

  /** A scalar with a fallback of its own type keeps that type, which spares a conversion. */
  shapeOf(node: Node): Shape | undefined {
    if (node.kind !== 'call' || node.fn !== 'orElse' || node.shape) return shapeOf(node);
    const [type, other] = node.args.map((arg) => this.shapeOf(arg)?.type);
    return type === other && ['string', 'integer', 'boolean'].includes(type ?? '') ? { type } : undefined;
  }

  isTotal(node: Node): boolean {
    if (node.kind === 'each' || node.kind === 'match' || node.kind === 'when') return false;
    return (node.kind !== 'call' || FUNCTIONS[node.fn].isTotal) && children(node).every((child) => this.isTotal(child));
  }

  isSecret(node: Node): boolean {
    return secretIn(node) !== undefined || freeRefs(node).some(({ root }) => this.items.get(root)?.isSecret);
  }

  /** The value of the first arm whose test holds. No other arm is evaluated. */
  private choose(arms: readonly (readonly [test: () => Code, value: Node])[], otherwise: Node): Code {
    const isFixed = otherwise.kind === 'literal' || otherwise.kind === 'absent';
    const result = this.declare(isFixed ? this.lower(otherwise) : null);
    const assign = (value: Node) => () => this.out.assign(result, this.lower(value));
    this.out.chain(
      arms.map(([test, value]) => [test, assign(value)]),
      isFixed ? undefined : assign(otherwise),
    );
    return result;
  }

  private list(items: readonly Node[]): Code {
    if (items.every((item) => absenceOf(item) === 'never')) {
      return apply('list', ...items.map((item) => this.lower(item)));
    }
    const result = this.declare(apply('list'));
    for (const item of items)
      this.withPresent(item, (value) => this.out.assign(result, apply('append', result, value)));
    return result;
  }

  private object(fields: ReadonlyMap<string, Node>): Code {
    const sure = [...fields].filter(([, value]) => absenceOf(value) === 'never');
    const unsure = [...fields].filter(([, value]) => absenceOf(value) !== 'never' && value.kind !== 'absent');
    const map = apply('dict', ...sure.flatMap(([key, value]) => [key, this.lower(value)]));
    if (unsure.length === 0) return map;
    const result = this.declare(map);
    for (const [key, node] of unsure) this.withPresent(node, (value) => this.out.set(result, key, value));
    return result;
  }
}
