import { type Argument, type CallSite, compileCall, constant, failing, type Stage } from './compile-call';
import { functionNamed } from './functions';
import { quote } from './go/strconv';
import { holdsInterfaces, isDict, lookup, Struct, typeOf, type Value, zeroElement } from './go/values';
import type { Evaluate, Frame, Run, Scope } from './run';
import { TemplateRefusal } from './session';
import { type Command, describe, type Operand, type Pipeline } from './tree';

export interface CompiledPipeline {
  readonly evaluate: Evaluate;
  /** As `evaluate`, but it may give nil for no value. */
  readonly wrapped: Evaluate;
  /** The slots of the variables that it sets. */
  readonly slots: readonly number[];
}

export function compilePipeline(node: Pipeline, scope: Scope): CompiledPipeline {
  // Between stages Go unwraps interfaces, which turns nil into no value.
  const value = node.commands
    .map((command) => compileCommand(command, node, scope))
    .reduce((before, stage) => (run, frame) => stage(run, frame, before(run, frame) ?? undefined));
  const slots: number[] = [];
  for (const name of node.variables) {
    const slot = node.assigns ? scope.find(name) : scope.declare(name);
    if (slot === undefined) {
      const evaluate: Evaluate = (run, frame) => {
        value(run, frame);
        return run.fail(`undefined variable: ${name}`);
      };
      return { evaluate, wrapped: evaluate, slots };
    }
    slots.push(slot);
  }
  if (slots.length === 0) return { evaluate: (run, frame) => value(run, frame) ?? undefined, wrapped: value, slots };
  const evaluate: Evaluate = (run, frame) => {
    const result = value(run, frame) ?? undefined;
    for (const slot of slots) {
      frame[slot] = result;
      frame[slot + 1] = false;
    }
    return result;
  };
  return { evaluate, wrapped: evaluate, slots };
}

/** By type and name, the methods that Go may have and this engine lacks. Calling one is refused, not failed. */
const MISSING_METHODS =
  /^(time\.\w+|v1\.Time) [A-Z]|^common\.Condition (Equal|With|DeepCopy)|semver\.Version (Set|Marshal|Unmarshal|Scan|Value)/;

type Invocation = Pick<CallSite, 'whole' | 'args' | 'piped'>;

function compileCommand(whole: Command, pipeline: Pipeline, scope: Scope): Stage {
  const piped = whole !== pipeline.commands[0];
  const [head, ...rest] = whole.operands;
  const args = rest.map((node): Argument => {
    if (node.kind === 'pipeline') return { node, ...compilePipeline(node, scope) };
    return { node, evaluate: compileOperand(node, { whole: node, args: [], piped: false }, scope) };
  });
  const callable = head.kind === 'function' || ('path' in head && head.path.length > 0);
  if (!callable && (piped || args.length > 0)) {
    const reject = `can't give argument to non-function ${describe(head)}`;
    if (head.kind !== 'pipeline') return failing(head, reject);
    return piped ? (run) => run.fail(reject) : failing(pipeline, reject);
  }
  if (head.kind === 'nil') return failing(head, 'nil is not a command');
  return compileOperand(head, { whole, args, piped }, scope) ?? constant(head, 'any');
}

function compileOperand(node: Operand, invocation: Invocation, scope: Scope): Stage | undefined {
  switch (node.kind) {
    case 'pipeline':
      return compilePipeline(node, scope).evaluate;
    case 'function': {
      const { name, offset } = node;
      const branch = name === 'fail' ? scope.branch('fail', offset) : undefined;
      return compileCall(functionNamed(name), { ...invocation, name, entry: node, branch });
    }
    case 'dot':
      return read(node, scope.dot, [], invocation);
    case 'field':
      return read(node, scope.dot, node.path, invocation);
    case 'variable': {
      const slot = scope.find(node.name);
      if (slot === undefined) return failing(node, `undefined variable: ${node.name}`);
      return read(node, slot, node.path, invocation);
    }
    case 'chain': {
      const base = compileOperand(node.base, { whole: node.base, args: [], piped: false }, scope);
      const follow = compilePath(node, node.path, invocation);
      return (run, frame, piped) => follow(run, frame, base?.(run, frame), false, piped);
    }
    case 'nil':
    case 'bool':
    case 'string':
    case 'number':
      return undefined;
  }
}

function read(node: Operand, slot: number, path: readonly string[], invocation: Invocation): Stage {
  if (path.length === 0) {
    return (run, frame) => {
      run.at = node;
      return frame[slot];
    };
  }
  const follow = compilePath(node, path, invocation);
  return (run, frame, piped) => {
    run.at = node;
    return follow(run, frame, frame[slot], frame[slot + 1] === true, piped);
  };
}

function compilePath(node: Operand, path: readonly string[], { args, piped }: Invocation) {
  const steps = path.map((name, index) => {
    const last = index === path.length - 1;
    const site = { name, entry: node, whole: node, args: last ? args : [], piped: last && piped };
    return { name, site, hasArguments: site.piped || site.args.length > 0 };
  });
  return (run: Run, frame: Frame, start: Value, startsInInterface: boolean, pipedValue: Value): Value => {
    let value = start;
    let inInterface = startsInInterface;
    for (const { name, site, hasArguments } of steps) {
      if (isDict(value)) {
        if (hasArguments) run.fail(`${name} is not a method but has arguments`);
        const dict = value;
        inInterface = holdsInterfaces(dict);
        value = lookup(dict, name);
        if (value !== undefined || run.missingKey === 'invalid') continue;
        value = run.missingKey === 'zero' ? zeroElement(dict) : run.fail(`map has no entry for key ${quote(name)}`);
      } else if (value === undefined) {
        if (run.missingKey === 'error') run.fail(`nil data; no entry for key ${quote(name)}`);
      } else if (value === null) {
        run.fail(`nil pointer evaluating interface {}.${name}`);
      } else if (value instanceof Struct && Object.hasOwn(value.fields, name)) {
        if (hasArguments) run.fail(`${name} has arguments but cannot be invoked as function`);
        value = value.fields[name];
        inInterface = false;
      } else {
        const methods = value instanceof Struct ? value.methods() : {};
        const method = Object.hasOwn(methods, name) ? methods[name] : undefined;
        if (!method && MISSING_METHODS.test(`${typeOf(value)} ${name}`)) {
          throw new TemplateRefusal(`the method ${name} of ${typeOf(value)} is not supported.`);
        }
        if (!method) run.fail(`can't evaluate field ${name} in type ${inInterface ? 'interface {}' : typeOf(value)}`);
        value = compileCall(method, { ...site, entry: run.at })(run, frame, pipedValue);
        inInterface = false;
      }
    }
    return value;
  };
}
