import { compilePipeline } from './compile-pipeline';
import { show } from './go/fmt';
import { quote } from './go/strconv';
import { basic, holdsInterfaces, isDict, isList, kindOf, Scalar, sortedKeys, truthy, typeOf } from './go/values';
import type { Value } from './go/values';
import type { Definitions } from './parser';
import { type Branch, type Execute, type Frame, type Run, Scope } from './run';
import { LIMITS, reserve, spend } from './session';
import type { Control, Statement, TemplateCall } from './tree';

export interface Program {
  readonly templates: ReadonlyMap<string, Execute>;
  readonly branches: readonly Branch[];
}

/** Turns each template into nested closures, with variables and argument types resolved once. */
export function compile(definitions: Definitions): Program {
  const branches: Branch[] = [];
  const templates = new Map([...definitions].map(([name, body]) => [name, compileList(body, new Scope(branches))]));
  return { templates, branches };
}

function compileList(body: readonly Statement[], scope: Scope, branch?: number): Execute {
  const steps = body.map((node) => compileStatement(node, scope));
  const cost = steps.length + 1;
  return (run, frame) => {
    spend(cost);
    if (branch !== undefined) run.reached[branch] = 1;
    for (const step of steps) {
      const jump = step(run, frame);
      if (jump) return jump;
    }
    return undefined;
  };
}

function write(run: Run, text: string): undefined {
  if ((run.out += text).length > LIMITS.textLength) reserve(run.out.length);
}

function compileStatement(node: Statement, scope: Scope): Execute {
  switch (node.kind) {
    case 'text':
      return (run) => write(run, node.text);
    case 'action': {
      const { wrapped: evaluate } = compilePipeline(node.pipeline, scope);
      const prints = node.pipeline.variables.length === 0;
      return (run, frame) => {
        const value = evaluate(run, frame);
        if (prints) write(run, value == null ? '<no value>' : show(value));
        return undefined;
      };
    }
    case 'break':
    case 'continue':
      return () => node.kind;
    case 'template':
      return compileTemplateCall(node, scope);
    case 'range':
      return scope.block(() => compileRange(node, scope));
    case 'if':
    case 'with':
      return scope.block(() => compileCondition(node, scope));
  }
}

function compileTemplateCall(node: TemplateCall, scope: Scope): Execute {
  const data = node.pipeline && compilePipeline(node.pipeline, scope).evaluate;
  return (run, frame) => {
    run.at = node;
    const template = run.templates.get(node.name) ?? run.fail(`template ${quote(node.name)} not defined`);
    run.call(node.name, template, data?.(run, frame));
    return undefined;
  };
}

function compileArms({ kind, offset, body, otherwise }: Control, scope: Scope, dot: number) {
  return {
    body: scope.block(() => compileList(body, scope, scope.branch(kind, offset)), dot),
    // In `else if`, the inner condition's arms are the branches.
    otherwise:
      otherwise &&
      compileList(otherwise.body, scope, otherwise.chained ? undefined : scope.branch('else', otherwise.offset)),
  };
}

function compileCondition(node: Control, scope: Scope): Execute {
  const { wrapped: evaluate } = compilePipeline(node.pipeline, scope);
  const rebinds = node.kind === 'with';
  const dot = rebinds ? scope.allocate() : scope.dot;
  const { body, otherwise } = compileArms(node, scope, dot);
  return (run, frame) => {
    const value = evaluate(run, frame);
    const holds = truthy(value);
    run.onChoice?.(node.offset, holds ? 'then' : 'else');
    if (!holds) return otherwise?.(run, frame);
    if (rebinds) frame[dot] = value;
    return body(run, frame);
  };
}

/** A counter of the same integer type as `limit`. */
function counter(limit: Value, count: bigint): Value {
  if (typeof limit === 'bigint') return count;
  return typeOf(limit) === 'int64' ? Number(count) : new Scalar(typeOf(limit), kindOf(limit), count);
}

function compileRange(node: Control, scope: Scope): Execute {
  const { evaluate, slots } = compilePipeline(node.pipeline, scope);
  const dot = scope.allocate();
  const { body, otherwise } = compileArms(node, scope, dot);
  const keySlot = slots.at(-2);
  const itemSlot = slots.at(-1) ?? dot;

  const goesOn = (run: Run, frame: Frame, key: Value, item: Value, inInterface: boolean): boolean => {
    if (keySlot !== undefined) frame[keySlot] = key;
    frame[dot] = frame[itemSlot] = item;
    frame[dot + 1] = frame[itemSlot + 1] = inInterface;
    return body(run, frame) !== 'break';
  };

  return (run, frame) => {
    const value = evaluate(run, frame);
    const limit = basic(value);
    run.onChoice?.(node.offset, truthy(value) ? 'then' : 'else');
    if (isList(value)) {
      const inInterface = holdsInterfaces(value);
      value.every((item, index) => goesOn(run, frame, keySlot && BigInt(index), item, inInterface));
      if (value.length > 0) return undefined;
    } else if (isDict(value)) {
      const entries = sortedKeys(value).map((key) => [key, value[key]]);
      entries.every(([key, item]) => goesOn(run, frame, key, item, holdsInterfaces(value)));
      if (entries.length > 0) return undefined;
    } else if (typeof limit === 'bigint') {
      if (keySlot !== undefined) run.fail(`can't use ${show(value)} to iterate over more than one variable`);
      for (let count = 0n; count < limit && goesOn(run, frame, undefined, counter(value, count), false); count++);
      if (limit > 0n) return undefined;
    } else if (value !== undefined) run.fail(`range can't iterate over ${show(value)}`);
    // Go lets a break in the else arm end this range, and a continue reach the one outside it.
    return otherwise?.(run, frame) === 'continue' ? 'continue' : undefined;
  };
}
