import { OUTCOMES } from './choices';
import { quote } from './go/strconv';
import { ANY_MAP, float, isAnyMap, newDict, nil, truthy, typeOf } from './go/values';
import type { GoFunction, Value } from './go/values';
import { ROOT_NAME, TemplateError } from './position';
import type { Evaluate, Frame, Run } from './run';
import { GoError, raise, reserve, spend, TemplateRefusal } from './session';
import { describe, type Operand, type Site } from './tree';

/** One stage of a pipeline, given what the stage before it gave. */
export type Stage = (run: Run, frame: Frame, piped?: Value) => Value;

/** An operand. `evaluate` is missing for a constant, whose value depends on the type that is wanted. */
export interface Argument {
  readonly node: Operand;
  readonly evaluate?: Evaluate;
  /** A shorter way to the same value, for a parameter that does not tell nil from no value. */
  readonly wrapped?: Evaluate;
}

export const failing =
  (node: Site, message: string) =>
  (run: Run): never => {
    run.at = node;
    return run.fail(message);
  };

/** Makes a value fit a parameter. The type `value` is Go's reflect.Value, which takes even a missing one as it is. */
function conversion(type: string): (run: Run, value: Value) => Value {
  const reject = (run: Run, value: Value): never => {
    if (value === undefined) run.fail(`invalid value; expected ${type}`);
    return run.fail(`wrong type for value; expected ${type}; got ${value === null ? 'interface {}' : typeOf(value)}`);
  };
  if (type === 'value') return (_, value) => value;
  if (type === 'any') return (_, value) => value ?? null;
  if (type === ANY_MAP) {
    return (run, value) => (isAnyMap(value) ? value : value === undefined ? nil(newDict()) : reject(run, value));
  }
  return (run, value) => (typeOf(value) === type ? value : reject(run, value));
}

const WANTED: Readonly<Record<string, string>> = { string: 'string', bool: 'bool', int: 'integer', float64: 'float' };

export function constant(node: Operand, type: string): Evaluate {
  const untyped = type === 'any' || type === 'value';
  const give =
    (value: Value): Evaluate =>
    (run) => {
      run.at = node;
      return value;
    };
  if (node.kind === 'nil') {
    if (type === ANY_MAP) return give(nil(newDict()));
    return untyped ? give(type === 'any' ? null : undefined) : failing(node, `cannot assign nil to ${type}`);
  }
  if ((node.kind === 'string' || node.kind === 'bool') && (untyped || type === node.kind)) return give(node.value);
  if (node.kind === 'number') {
    const as = untyped ? node.ideal : type;
    if (as === 'int' && node.integer !== undefined) return give(node.integer);
    if (as === 'float64' && node.real !== undefined) return give(float(node.real));
    if (as === 'overflow') return failing(node, `${node.text} overflows int`);
    if (as === 'complex') {
      return (run) => {
        run.at = node;
        throw new TemplateRefusal(`the complex number ${node.text} is not supported.`);
      };
    }
  }
  const wanted = WANTED[type];
  if (wanted) return failing(node, `expected ${wanted}; found ${describe(node)}`);
  return failing(node, `can't handle ${describe(node)} for arg of type ${type}`);
}

function argument({ node, evaluate, wrapped = evaluate }: Argument, type: string): Evaluate {
  if (!evaluate || !wrapped) return constant(node, type);
  if (type === 'value') return evaluate;
  if (type === 'any') return (run, frame) => wrapped(run, frame) ?? null;
  const convert = conversion(type);
  return (run, frame) => convert(run, evaluate(run, frame));
}

function include(run: Run, name: string, data: Value): string {
  const template = run.templates.get(name);
  if (!template) raise(`template: no template ${quote(name)} associated with template "${ROOT_NAME}"`);
  const { out, at } = run;
  run.out = '';
  run.call(name, template, data ?? undefined);
  const text = run.out;
  run.out = out;
  run.at = at;
  return text;
}

function shortCircuit(stopAt: boolean, entry: Site, operands: readonly Evaluate[], piped: boolean): Stage {
  return (run, frame, last) => {
    run.at = entry;
    let value;
    for (const operand of operands) {
      if (truthy((value = operand(run, frame))) !== stopAt) continue;
      run.onChoice?.(entry.offset, `operand ${operands.indexOf(operand)}`);
      return value;
    }
    run.onChoice?.(entry.offset, 'none');
    return piped ? last : value;
  };
}

export interface CallSite {
  readonly name: string;
  /** Where a wrong count of arguments is reported. */
  readonly entry: Site;
  /** Where the function's own error is reported. */
  readonly whole: Site;
  readonly args: readonly Argument[];
  readonly piped: boolean;
  /** The coverage flag to set once the arguments are ready. */
  readonly branch?: number;
}

export function compileCall(target: GoFunction, { name, entry, whole, args, piped, branch }: CallSite): Stage {
  const { params, rest, call } = target;
  const count = args.length + Number(piped);
  if (rest ? count < params.length : count !== params.length) {
    const counts = rest ? `at least ${params.length} got ${args.length}` : `${params.length} got ${count}`;
    return failing(entry, `wrong number of args for ${name}: want ${counts}`);
  }
  const typeAt = (index: number) => params[index] ?? rest ?? 'any';
  const operands = args.map((arg, index) => argument(arg, typeAt(index)));
  if (name === 'and' || name === 'or') return shortCircuit(name === 'or', entry, operands, piped);

  const convertPiped = piped ? conversion(typeAt(args.length)) : undefined;
  // The builtin `call` names its first operand in its only possible error.
  const callee = name === 'call' && args[0] ? describe(args[0].node) : undefined;
  const includes = name === 'include';
  const outcomeOf = OUTCOMES.get(name);
  // Literal texts, such as the keys of a `dig`, are filled in once. The last operand runs, to leave its place in `run.at`.
  const literals = Array.from({ length: count }, (_, index): Value => {
    const node = index < args.length - 1 ? args[index]?.node : undefined;
    return node?.kind === 'string' && ['string', 'any', 'value'].includes(typeAt(index)) ? node.value : undefined;
  });
  const computed = operands
    .map((operand, index) => ({ operand, index }))
    .filter(({ index }) => literals[index] === undefined);
  return (run, frame, last) => {
    run.at = entry;
    const values = literals.slice();
    for (const { operand, index } of computed) values[index] = operand(run, frame);
    if (convertPiped) values[count - 1] = convertPiped(run, last);
    if (branch !== undefined) run.reached[branch] = 1;
    if (callee) values[1] = callee;
    try {
      let cost = 1;
      for (const value of values) if (typeof value === 'string') cost += value.length >> 5;
      spend(cost);
      const result = includes ? include(run, values[0] as string, values[1]) : call(...values);
      if (typeof result === 'string') reserve(result.length);
      if (outcomeOf) run.onChoice?.(entry.offset, outcomeOf(values));
      return result;
    } catch (error) {
      if (!(error instanceof GoError || error instanceof TemplateError)) throw error;
      run.at = whole;
      return run.fail(`error calling ${name}: ${error.message}`);
    }
  };
}
