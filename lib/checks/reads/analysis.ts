import type { Command, Control, Operand, Pipeline, Statement, Template } from '../../go-template/engine';
import { Bindings } from '../../go-template/engine/bindings';
import { ROOT_NAME } from '../../go-template/engine/position';
import { callResult, expectType, put } from './calls';
import { compare } from './comparisons';
import { constant, DECIDES, either, type Flow, isConstant, readsIn, resultOf, select, textsIn } from './flow';
import { ANY, KEYS, Read } from './read';

/** A place where a template chooses: an `if`, `with` or `range`, or a function such as `ternary`. */
export interface Choice {
  readonly offset: number;
  /** The keyword, or the function's name. */
  readonly name: string;
  /** As the engine names them. */
  readonly outcomes: Set<string>;
  /** What decides it, once for each call of the named template that it is in. */
  readonly conditions: Flow[];
  /** The statement that it is, or is in. */
  readonly statement: Statement;
  /** The arms around it, outermost first. */
  readonly within: readonly Arm[];
  /** Whether it is in a named template. */
  readonly isDefined: boolean;
}

export interface Arm {
  readonly choice: Choice;
  readonly outcome: 'then' | 'else';
}

/** What a template reads and where it chooses, found without running it. */
export interface Analysis {
  readonly request: Read;
  readonly choices: readonly Choice[];
  /** What each statement's pipeline gives, and each pipeline in it. */
  readonly values: ReadonlyMap<Statement, readonly Flow[]>;
}

interface Scope {
  readonly variables: Bindings<{ flow: Flow }>;
  readonly dot: Flow;
  readonly within: readonly Arm[];
  /** What decides whether this place runs. */
  readonly conditions: Flow;
  /** The named templates that are being followed. */
  readonly calls: readonly string[];
  /** Gathers what an `include` prints. */
  readonly printed?: Flow[];
}

/** Named templates that call each other are followed once for each call, which is bounded by this. */
const MAX_STATEMENTS = 500_000;

/** Follows every arm once, and keeps for each value all the sources that it may have. */
class Analyser {
  readonly request = new Read();
  readonly choices = new Map<string, Choice>();
  readonly values = new Map<Statement, Flow[]>();
  private statements = 0;
  private statement: Statement = { kind: 'break', offset: 0 };

  constructor(private readonly template: Template) {
    this.call(ROOT_NAME, [this.request], { within: [], conditions: [], calls: [] });
  }

  private call(name: string, dot: Flow, from: Omit<Scope, 'variables' | 'dot'>): void {
    if (from.calls.includes(name) || this.statements > MAX_STATEMENTS) return;
    const { statement } = this;
    const scope = { ...from, dot, variables: new Bindings({ flow: dot }), calls: [...from.calls, name] };
    this.list(this.template.definitions.get(name) ?? [], scope);
    this.statement = statement;
  }

  private list(body: readonly Statement[], scope: Scope): void {
    for (const [index, node] of body.entries()) {
      this.statements++;
      this.statement = node;
      switch (node.kind) {
        case 'action': {
          const value = this.pipeline(node.pipeline, scope);
          if (node.pipeline.variables.length === 0) this.print(value, body[index - 1], scope);
          break;
        }
        case 'template':
          this.call(node.name, node.pipeline ? this.pipeline(node.pipeline, scope) : [], scope);
          break;
        case 'if':
        case 'with':
        case 'range':
          scope.variables.block(() => this.control(node, scope));
          break;
        case 'text':
          scope.printed?.push(scope.conditions);
          break;
        case 'break':
        case 'continue':
          break;
      }
    }
  }

  private print(value: Flow, before: Statement | undefined, scope: Scope): void {
    scope.printed?.push(value, scope.conditions);
    const key = before?.kind === 'text' ? /(\w+):\s+$/.exec(before.text.slice(-80))?.[1] : undefined;
    if (key === undefined) return;
    const whole = (flow: Flow): Flow =>
      flow.flatMap((source) =>
        source.kind === 'result' && /^(to(Raw)?Json|toYaml|n?indent)$/.test(source.name)
          ? whole(source.args.at(-1) ?? [])
          : [source],
      );
    for (const read of readsIn(whole(value))) read.printedAs.add(key);
  }

  private control(node: Control, scope: Scope): void {
    const { variables } = node.pipeline;
    const isLoop = node.kind === 'range';
    const value = this.pipeline(isLoop ? { ...node.pipeline, variables: [] } : node.pipeline, scope);
    const choice = this.choice(node.offset, node.kind, ['then', 'else'], value, scope);
    const conditions = resultOf(DECIDES, scope.conditions, resultOf(isLoop ? 'range' : 'if', value));
    const arm = (outcome: Arm['outcome']) => ({ ...scope, conditions, within: [...scope.within, { choice, outcome }] });
    const dot = isLoop ? select(value, ANY) : node.kind === 'with' ? value : scope.dot;
    if (isLoop) {
      const [item, key] = [variables.at(-1), variables.at(-2)];
      const isMap = key !== undefined && !/^\$(_|i|j|n|idx|\w*index)$/i.test(key);
      expectType(value, isMap ? 'map' : 'list');
      if (key !== undefined) scope.variables.bind(key, { flow: either(select(value, KEYS), resultOf('len', value)) });
      if (item !== undefined) scope.variables.bind(item, { flow: dot });
    }
    scope.variables.block(() => this.list(node.body, { ...arm('then'), dot }));
    this.list(node.otherwise?.body ?? [], arm('else'));
  }

  private choice(offset: number, name: string, outcomes: readonly string[], condition: Flow, scope: Scope): Choice {
    const choice = this.choices.get(`${offset} ${name}`) ?? {
      offset,
      name,
      outcomes: new Set<string>(),
      conditions: [],
      statement: this.statement,
      within: scope.within,
      isDefined: scope.calls.length > 1,
    };
    this.choices.set(`${offset} ${name}`, choice);
    for (const outcome of outcomes) choice.outcomes.add(outcome);
    choice.conditions.push(condition);
    return choice;
  }

  private pipeline({ commands, variables, assigns }: Pipeline, scope: Scope): Flow {
    const flow = commands.reduce<Flow | undefined>((piped, one) => this.command(one, piped, scope), undefined) ?? [];
    const flows = this.values.get(this.statement) ?? [];
    flows.push(flow);
    this.values.set(this.statement, flows);
    for (const name of variables) {
      const known = assigns ? scope.variables.find(name) : undefined;
      if (known) known.flow = either(flow, known.flow, scope.conditions);
      else scope.variables.bind(name, { flow });
    }
    return flow;
  }

  private command({ operands: [head, ...rest] }: Command, piped: Flow | undefined, scope: Scope): Flow {
    const args = [...rest.map((operand) => this.operand(operand, scope)), ...(piped ? [piped] : [])];
    if (head.kind === 'function') return this.apply(head.name, head.offset, args, scope);
    return args.length === 0 ? this.operand(head, scope) : resultOf('method', this.operand(head, scope), ...args);
  }

  private operand(node: Operand, scope: Scope): Flow {
    switch (node.kind) {
      case 'pipeline':
        return this.pipeline(node, scope);
      case 'function':
        return this.apply(node.name, node.offset, [], scope);
      case 'dot':
        return scope.dot;
      case 'field':
        return node.path.reduce(select, scope.dot);
      case 'variable':
        return node.path.reduce(select, scope.variables.find(node.name)?.flow ?? []);
      case 'chain':
        return node.path.reduce(select, this.operand(node.base, scope));
      case 'nil':
        return constant(null);
      case 'number':
        return constant(node.real ?? Number(node.integer ?? 0));
      case 'bool':
      case 'string':
        return constant(node.value);
    }
  }

  private apply(name: string, offset: number, args: readonly Flow[], scope: Scope): Flow {
    const [first = [], second = [], third = []] = args;
    if (name === 'set') return put(first, second, third, scope.conditions);
    if (name === 'include') {
      const printed: Flow[] = [];
      for (const one of textsIn(first)) this.call(one, second, { ...scope, printed });
      return resultOf(name, ...printed);
    }
    const result = callResult(name, args);
    const choose = (outcomes: string[], condition: Flow) => this.choice(offset, name, outcomes, condition, scope);
    if (name === 'ternary') choose(['true', 'false'], third);
    else if (name === 'default') choose(['given', 'fallback'], second);
    else if (name === 'dig') {
      const found = result.filter((source) => !args.at(-2)?.includes(source));
      choose(['given', 'fallback'], found);
    } else if (/^(and|or|coalesce)$/.test(name)) choose([...args.map((_, n) => `operand ${n}`), 'none'], result);
    else if (/^(index|get)$/.test(name) && !isConstant(second)) {
      const keys = textsIn(first.flatMap((source) => (source.kind === 'map' ? source.keys : [])));
      for (const key of keys) compare(second, key);
      if (keys.length > 0) choose([...keys.map((key) => `key ${key}`), 'none'], second);
    }
    return result;
  }
}

const analyses = new WeakMap<Template, Analysis>();

export function analyse(template: Template): Analysis {
  const known = analyses.get(template);
  if (known) return known;
  const { request, choices, values } = new Analyser(template);
  const analysis = { request, values, choices: [...choices.values()] };
  analyses.set(template, analysis);
  return analysis;
}
