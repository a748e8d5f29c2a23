import { apply, type Code, code, identity, type If, isNotNil, type Statement, variablesIn, withCode } from './tree';

/** The results of the tests that are known at a place in the template, by the test's identity. */
type Facts = ReadonlyMap<string, boolean>;

const OPPOSITES: Readonly<Partial<Record<string, string>>> = {
  eq: 'ne',
  ne: 'eq',
  lt: 'ge',
  ge: 'lt',
  gt: 'le',
  le: 'gt',
};

/** The same template, less what cannot run, what is known already and what says nothing. */
export function simplify(statements: readonly Statement[], facts: Facts = new Map()): Statement[] {
  return statements.flatMap((statement): Statement[] => {
    if (statement.kind === 'if') return simplifyIf(statement, facts);
    if (statement.kind !== 'range') return [withCode(statement, (value) => simplifyCode(value, facts))];
    const body = simplify(statement.body, facts);
    return body.length === 0 ? [] : [{ ...statement, over: simplifyCode(statement.over, facts), body }];
  });
}

function simplifyIf(statement: If, facts: Facts): Statement[] {
  if (statement.variable) {
    const test = simplifyCode(statement.test, facts);
    return [
      { ...statement, test, then: simplify(statement.then, facts), otherwise: simplify(statement.otherwise, facts) },
    ];
  }
  const test = simplifyCode(statement.test, facts, true);
  const arm = (body: readonly Statement[], holds: boolean) =>
    simplify(body, learn(facts, test, holds, new Set(changedBy(body))));
  if (test.kind === 'constant') return simplify(test.value ? statement.then : statement.otherwise, facts);

  const [then, otherwise] = [arm(statement.then, true), arm(statement.otherwise, false)];
  if (then.length === 0) return otherwise.length === 0 ? [] : [joined(opposite(test, true), otherwise, [])];
  return [joined(test, then, otherwise)];
}

/** An `if` that holds only another `if` is one test. */
function joined(test: Code, then: readonly Statement[], otherwise: readonly Statement[]): If {
  const [inner] = then;
  const isNested = then.length === 1 && inner?.kind === 'if' && !inner.variable && inner.otherwise.length === 0;
  if (!isNested || otherwise.length > 0) return { kind: 'if', test, then, otherwise };
  return {
    kind: 'if',
    test: simplifyCode(apply('and', test, inner.test), new Map(), true),
    then: inner.then,
    otherwise,
  };
}

/** The variables that may not keep their values through some statements. */
function changedBy(statements: readonly Statement[]): string[] {
  return statements.flatMap((statement): string[] => {
    switch (statement.kind) {
      case 'declare':
      case 'assign':
        return [statement.variable.name];
      case 'effect':
        return statement.code.kind === 'call' ? statement.code.args.slice(0, 1).flatMap(variablesIn) : [];
      case 'template': {
        const { argument } = statement;
        return variablesIn((argument.kind === 'call' ? argument.args[0] : undefined) ?? argument);
      }
      case 'if':
        return [...changedBy(statement.then), ...changedBy(statement.otherwise)];
      case 'range':
        return ['.', ...statement.variables.map(({ name }) => name), ...changedBy(statement.body)];
      case 'print':
      case 'line':
      case 'heading':
        return [];
    }
  });
}

function learn(facts: Facts, test: Code, holds: boolean, changed: ReadonlySet<string> = new Set()): Facts {
  const learnt = new Map(facts);
  const add = (one: Code, result: boolean): void => {
    if (one.kind === 'call' && one.fn === 'not') one.args.forEach((arg) => add(arg, !result));
    else if (one.kind === 'call' && one.fn === (result ? 'and' : 'or')) one.args.forEach((arg) => add(arg, result));
    else if (!variablesIn(one).some((name) => changed.has(name))) {
      learnt.set(identity(one), result).set(identity(opposite(one, true)), !result);
    }
  };
  add(test, holds);
  return learnt;
}

function isBoolean(value: Code): boolean {
  if (value.kind !== 'call') return value.kind === 'constant' && typeof value.value === 'boolean';
  if (value.fn === 'and' || value.fn === 'or') return value.args.every(isBoolean);
  return value.fn === 'not' || OPPOSITES[value.fn] !== undefined;
}

function opposite(test: Code, isTest: boolean): Code {
  if (test.kind === 'constant') return code(!test.value);
  if (test.kind !== 'call') return apply('not', test);
  const [first] = test.args;
  if (test.fn === 'not' && first && (isTest || isBoolean(first))) return first;
  const reverse = OPPOSITES[test.fn];
  return reverse === undefined ? apply('not', test) : { ...test, fn: reverse };
}

/** @param isTest - Whether only the value's truth counts. */
function simplifyCode(value: Code, facts: Facts, isTest = false): Code {
  const simple = simplifyParts(value, facts, isTest);
  const known = facts.size > 0 && (isTest || isBoolean(simple)) ? facts.get(identity(simple)) : undefined;
  return known === undefined ? simple : code(known);
}

function simplifyParts(value: Code, facts: Facts, isTest: boolean): Code {
  switch (value.kind) {
    case 'constant':
    case 'variable':
      return value;
    case 'field':
      return { ...value, of: simplifyCode(value.of, facts) };
    case 'call':
      break;
  }
  const { fn, args } = value;
  const [first, second, third] = args;
  if (fn === 'and' || fn === 'or') return simplifyLogic(fn, args, facts, isTest);
  const filled = isTest ? testedForContent(value) : undefined;
  if (filled) return simplifyCode(filled, facts, true);
  if (fn === 'not' && first) return opposite(simplifyCode(first, facts, true), isTest);
  // The conversion makes 0 of nil by itself.
  const [counted] = fn === 'float64' && first?.kind === 'call' ? first.args : [];
  if (first && counted && identity(first) === identity(apply('ternary', counted, 0, isNotNil(counted)))) {
    return apply(fn, simplifyCode(counted, facts));
  }
  if (fn === 'ternary' && first && second && third) {
    const test = simplifyCode(third, facts);
    if (test.kind === 'constant') return simplifyCode(test.value ? first : second, facts, isTest);
    return apply(fn, simplifyCode(first, facts), simplifyCode(second, facts), test);
  }
  return { ...value, args: args.map((arg) => simplifyCode(arg, facts)) };
}

/** The `x` of `gt (len x) 0` or of `ne (default "" x) ""`. As a test, it says the same by itself. */
function testedForContent(test: Code): Code | undefined {
  const [inner] = test.kind === 'call' ? test.args : [];
  const value = inner?.kind === 'call' ? inner.args.at(-1) : undefined;
  if (!value) return undefined;
  const forms = [apply('gt', apply('len', value), 0), apply('ne', apply('default', '', value), '')];
  return forms.map(identity).includes(identity(test)) ? value : undefined;
}

/** `and` gives its first false argument and `or` its first true one, or else the last. */
function simplifyLogic(fn: 'and' | 'or', args: readonly Code[], facts: Facts, isTest: boolean): Code {
  const passes = fn === 'and';
  const kept: Code[] = [];
  let known = facts;
  for (const [index, arg] of args.entries()) {
    const simple = simplifyCode(arg, known, isTest);
    if (simple.kind !== 'constant') {
      kept.push(...(simple.kind === 'call' && simple.fn === fn ? simple.args : [simple]));
      known = learn(known, simple, passes);
    } else if (Boolean(simple.value) !== passes) {
      kept.push(simple);
      break;
    } else if (index === args.length - 1 && !isTest && !(isBoolean(simple) && kept.every(isBoolean))) kept.push(simple);
  }
  // What is true is not nil.
  const isImplied = (one: Code, next: Code | undefined) => next && identity(one) === identity(isNotNil(next));
  const needed = passes && isTest ? kept.filter((one, index) => !isImplied(one, kept[index + 1])) : kept;
  const [only = code(passes)] = needed;
  return needed.length > 1 ? apply(fn, ...needed) : only;
}
