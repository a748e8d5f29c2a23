import type { CelEnv, CelValue } from '@bufbuild/cel';
import { extensionFunctions, selectionFunctions } from './cel-functions';
import {
  childrenOf,
  functionsOf,
  isBoolean,
  kubernetesFunctions,
  loadCel,
  optionalSelect,
  parseCel,
  standardFunctions,
  variablesOf,
  type CelExpr,
} from './cel-syntax';
import { fromCel, toCel } from './cel-values';
import { compilePattern } from './re2';

export interface CelOptions {
  /**
   * Adds what the API server gives a CRD's rules: strings, lists, sets, quantities and optionals. Without it, using
   * them is an error, as it is in provider-kubernetes' readiness queries.
   *
   * @default false
   */
  readonly kubernetes?: boolean;
}

export type CelResult =
  | { readonly kind: 'value'; readonly value: unknown }
  /** The real evaluator fails too. */
  | { readonly kind: 'error'; readonly message: string; readonly whileCompiling?: true }
  /** The real evaluator has something that we lack, so the answer is not known. */
  | { readonly kind: 'unsupported'; readonly message: string };

export interface CelInspection {
  /** Undefined when the source parses. */
  readonly syntaxError?: string;
  /** The functions called by name, without operators and standard macros. */
  readonly functions: readonly string[];
  /** Those of `functions` that are not in standard CEL. Optional syntax shows as `.?` or `[?`. */
  readonly extensions: readonly string[];
  /** The variables that it reads. */
  readonly variables: readonly string[];
  /** Whether the result is a bool whatever the variables hold. A bare field, such as `object.ready`, is not. */
  readonly isBoolean: boolean;
}

/** What can be told of CEL without running it. */
export function inspectCel(source: string): CelInspection {
  const parsed = parseCel(source);
  const nothing = { functions: [], extensions: [], variables: [], isBoolean: false };
  if ('error' in parsed) return { ...nothing, syntaxError: parsed.error };
  if ('unsupported' in parsed) return { ...nothing, functions: ['[?'], extensions: ['[?'] };
  const functions = functionsOf(parsed.expr).map((name) => (name === optionalSelect ? '.?' : name));
  return {
    functions,
    extensions: functions.filter((name) => !standardFunctions.has(name)),
    variables: variablesOf(parsed.expr),
    isBoolean: isBoolean(parsed.expr),
  };
}

/** Runs CEL on JSON values. Whole numbers go in as ints, and ints come out as numbers. */
export function evaluateCel(
  source: string,
  variables: Readonly<Record<string, unknown>>,
  options: CelOptions = {},
): CelResult {
  const bindings = Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, toCel(value)]));
  return compileCel(source, options)(bindings);
}

type Program = (bindings: Record<string, CelValue>) => CelResult;

// The library would compile a pattern at each call of matches().
const re2 = {
  compile(pattern: string) {
    const compiled = compilePattern(pattern);
    if (compiled instanceof Error) throw compiled;
    return compiled;
  },
};

const dialects = new Map<boolean, { env: CelEnv; programs: Map<string, Program> }>();

/** A program over values that are CEL's already. It is compiled once for each source. */
export function compileCel(source: string, { kubernetes = false }: CelOptions): Program {
  let dialect = dialects.get(kubernetes);
  if (!dialect) {
    const funcs = [...selectionFunctions(), ...(kubernetes ? extensionFunctions() : [])];
    dialect = { env: loadCel().celEnv({ funcs, re2 }), programs: new Map() };
    dialects.set(kubernetes, dialect);
  }
  let program = dialect.programs.get(source);
  if (!program) {
    program = compile(source, dialect.env, kubernetes);
    dialect.programs.set(source, program);
  }
  return program;
}

function compile(source: string, env: CelEnv, kubernetes: boolean): Program {
  const failing = (message: string) => (): CelResult => ({ kind: 'error', message, whileCompiling: true });
  const lacking = (what: string) => (): CelResult => ({ kind: 'unsupported', message: `cannot evaluate ${what}` });

  const parsed = parseCel(source);
  if ('error' in parsed) return failing(`syntax error: ${parsed.error}`);
  if ('unsupported' in parsed) {
    return kubernetes ? lacking(parsed.unsupported) : failing(`syntax error: ${parsed.unsupported} are not enabled`);
  }
  const missing = functionsOf(parsed.expr).filter((name) => !env.funcs.find(name));
  const undeclared = missing.find((name) => !kubernetes || !kubernetesFunctions.has(name));
  if (undeclared) return failing(`undeclared reference to '${undeclared === optionalSelect ? '.?' : undeclared}'`);
  if (missing.length > 0) return lacking(missing.map((name) => `${name}()`).join(', '));

  const cel = loadCel();
  const variables = variablesOf(parsed.expr);
  redirect(parsed.expr, kubernetes);
  const run = cel.plan(env, parsed.expr);
  return (bindings) => {
    const unbound = variables.find((name) => !Object.hasOwn(bindings, name));
    if (unbound) return failing(`undeclared reference to '${unbound}'`)();
    const result = run(bindings);
    if (!cel.isCelError(result)) return { kind: 'value', value: fromCel(result) };
    return { kind: 'error', message: result.message.replace(/^field not found/, 'no such key') };
  };
}

/** Sends selection and `in`, and in Kubernetes equality, to our own functions. */
function redirect(expr: CelExpr, kubernetes: boolean): void {
  const node = expr.exprKind;
  // google.protobuf.Timestamp is a type's name, not a selection.
  if (node.case === 'selectExpr' && variablesOf(expr).length === 0 && isName(expr)) return;
  for (const child of childrenOf(expr)) redirect(child, kubernetes);
  if (node.case === 'selectExpr' && node.value.operand) {
    expr.exprKind = callWithName(node.value.testOnly ? '@has' : '@select', node.value.operand, node.value.field);
  } else if (node.case === 'callExpr') {
    if (node.value.function === '@in') node.value.function = '@contains';
    if (kubernetes && node.value.function === '_==_') node.value.function = '@equals';
    if (kubernetes && node.value.function === '_!=_') node.value.function = '@differs';
  }
}

function callWithName(name: string, operand: CelExpr, field: string): CelExpr['exprKind'] {
  const constantKind = { case: 'stringValue', value: field } as const;
  const constant = { case: 'constExpr', value: { $typeName: 'cel.expr.Constant', constantKind } } as const;
  const args = [operand, { ...operand, exprKind: constant }];
  return { case: 'callExpr', value: { $typeName: 'cel.expr.Expr.Call', function: name, args } };
}

function isName({ exprKind: node }: CelExpr): boolean {
  return (
    node.case === 'identExpr' || (node.case === 'selectExpr' && !!node.value.operand && isName(node.value.operand))
  );
}
