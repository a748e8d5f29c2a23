/** A value in a template that we write. The engine has a tree of its own, which keeps a source's spelling and positions. */
export type Code =
  | { readonly kind: 'constant'; readonly value: string | number | boolean | null }
  | Variable
  /** A field of a missing value is nil, and no error. */
  | { readonly kind: 'field'; readonly of: Code; readonly key: string }
  | { readonly kind: 'call'; readonly fn: string; readonly args: readonly Code[] };

export interface Variable {
  readonly kind: 'variable';
  /** With its `$`, or just `.`. */
  readonly name: string;
}

export type Statement =
  | { readonly kind: 'declare' | 'assign'; readonly variable: Variable; readonly value: Code }
  /** Calls a function, such as `set`, that changes its first argument. */
  | { readonly kind: 'effect'; readonly code: Code }
  /** Adds a value to the line of output that is open. */
  | { readonly kind: 'print'; readonly code: Code }
  | TemplateCall
  | If
  | Range
  /** Starts a line of output. */
  | { readonly kind: 'line'; readonly indent: number; readonly parts: readonly (string | Code)[] }
  | { readonly kind: 'heading'; readonly text: string };

/** Runs a named template, which may change the map that it is given first. */
export interface TemplateCall {
  readonly kind: 'template';
  readonly name: string;
  readonly argument: Code;
  /** The indentation of the lines that it writes, if it does. */
  readonly indent?: number;
}

export interface If {
  readonly kind: 'if';
  /** Takes the test's value. */
  readonly variable?: Variable;
  readonly test: Code;
  readonly then: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

export interface Range {
  readonly kind: 'range';
  /** None, the item, or the key and the item. */
  readonly variables: readonly Variable[];
  readonly over: Code;
  readonly body: readonly Statement[];
}

/** A plain string, number, boolean or null stands for that constant. */
export type Argument = Code | string | number | boolean | null;

export function code(value: Argument): Code {
  return typeof value === 'object' && value !== null ? value : { kind: 'constant', value };
}

export function apply(fn: string, ...args: Argument[]): Code {
  return { kind: 'call', fn, args: args.map(code) };
}

export function variable(name: string): Variable {
  return { kind: 'variable', name };
}

export function select(of: Code, ...path: readonly string[]): Code {
  return path.reduce<Code>((parent, key) => ({ kind: 'field', of: parent, key }), of);
}

/** A map of the fields that are given a value. */
export function dict(fields: Readonly<Record<string, Argument | undefined>> = {}): Code {
  return apply('dict', ...Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [key, value])));
}

export const negated = (test: Code) => apply('not', test);
export const isNil = (value: Code) => apply('eq', value, null);
export const isNotNil = (value: Code) => apply('ne', value, null);

/** A text that only equal code has. */
export function identity(value: Code): string {
  switch (value.kind) {
    case 'constant':
      return JSON.stringify(value.value);
    case 'variable':
      return value.name;
    case 'field':
      return `${identity(value.of)}[${JSON.stringify(value.key)}]`;
    case 'call':
      return `${value.fn}(${value.args.map(identity).join()})`;
  }
}

export function variablesIn(value: Code): string[] {
  switch (value.kind) {
    case 'constant':
      return [];
    case 'variable':
      return [value.name];
    case 'field':
      return variablesIn(value.of);
    case 'call':
      return value.args.flatMap(variablesIn);
  }
}

/** A variable named after a key, such as `$readReplica` for `read-replica`, that is not taken. */
export function variableFor(key: string, isTaken: (name: string) => boolean): Variable {
  const words = key.replace(/[^A-Za-z0-9]+(.?)/g, (_, next: string) => next.toUpperCase()).slice(0, 40);
  const base = `$${/^[A-Za-z]/.test(words) ? words.replace(/\W/g, '') : `v${words.replace(/\W/g, '')}`}`;
  let name = base;
  for (let suffix = 2; isTaken(name); suffix++) name = `${base}${suffix}`;
  return variable(name);
}

/** A copy of some statements, in which each piece of code is changed after the pieces inside it. */
export function mapCode(statements: readonly Statement[], change: (value: Code) => Code): Statement[] {
  const visit = (value: Code): Code => {
    if (value.kind === 'field') return change({ ...value, of: visit(value.of) });
    return change(value.kind === 'call' ? { ...value, args: value.args.map(visit) } : value);
  };
  return statements.map((statement) => {
    if (statement.kind === 'range')
      return { ...statement, over: visit(statement.over), body: mapCode(statement.body, change) };
    if (statement.kind !== 'if') return withCode(statement, visit);
    const { test, then, otherwise } = statement;
    return { ...statement, test: visit(test), then: mapCode(then, change), otherwise: mapCode(otherwise, change) };
  });
}

/** A copy of a statement that holds no others, with its code changed. */
export function withCode(statement: Exclude<Statement, If | Range>, change: (value: Code) => Code): Statement {
  switch (statement.kind) {
    case 'declare':
    case 'assign':
      return { ...statement, value: change(statement.value) };
    case 'effect':
    case 'print':
      return { ...statement, code: change(statement.code) };
    case 'template':
      return { ...statement, argument: change(statement.argument) };
    case 'line':
      return { ...statement, parts: statement.parts.map((part) => (typeof part === 'string' ? part : change(part))) };
    case 'heading':
      return statement;
  }
}
