import { apply, type Argument, type Code, type Variable } from '../../go-template/tree';
import type { Writer } from '../../go-template/writer';
import type { Call, Node, Root, Shape } from '../node';

/** All that the compiler knows of one function. */
export interface FunctionDescription {
  /** The type of its result. `varies` leaves that to the call that is built. */
  readonly result: 'string' | 'integer' | 'boolean' | 'array' | 'object' | 'varies';
  /** Whether it cannot fail even on nil, so that it may be evaluated in a branch that is not taken. */
  readonly isTotal: boolean;
  readonly template: ToTemplate;
  /** Its form in the plain CEL that provider-kubernetes evaluates. */
  readonly cel: CelForm | 'none';
}

export type ToTemplate = (lowering: Lowering, call: Call) => Code;

/** Turns trees into a template's code, and writes the statements that must run first. */
export interface Lowering {
  readonly out: Writer;
  lower(node: Node): Code;
  /** Code for a value that is about to be read more than once. */
  once(node: Node): Code;
  /** Code for a list or a map that is about to be ranged over. */
  collection(node: Node): Code;
  /** Runs a body with a value, unless the value is absent. */
  withPresent(node: Node, body: (value: Code) => void): void;
  /** Runs a body for each item of a list. */
  range(list: Node, item: Root, body: (item: Variable) => void): void;
  /** Declares a variable, named after the field that is being written. */
  declare(value: Argument): Variable;
  reserve(name: string): Variable;
  /** Fails the pass where a test holds. The message is a format, and is never given a secret. */
  failIf(test: Code, message: string, ...values: Argument[]): void;
  /** Calls a named template, and has it defined once. */
  include(template: NamedTemplate, ...args: Argument[]): Code;
  /** Runs a named template that prints nothing, and may change the map that it is given first. */
  run(template: NamedTemplate, argument: Code): void;
  /** A named template of the statements that `write` adds. */
  template(name: string, write: () => void): NamedTemplate;
  /** Names what is being rendered, in errors at run time. */
  readonly label: string;
  isSecret(node: Node): boolean;
  shapeOf(node: Node): Shape | undefined;
  isTotal(node: Node): boolean;
}

export interface NamedTemplate {
  readonly name: string;
  readonly text: string;
  /** The templates that it calls in turn. */
  readonly uses?: readonly NamedTemplate[];
}

export interface CelForm {
  /** Whether it needs brackets to be an operand. */
  readonly isCompound: boolean;
  print(cel: CelPrinter, call: Call): string;
}

export interface CelPrinter {
  print(node: Node): string;
  operand(node: Node): string;
  /** A value that may be absent, with what stands for it then. */
  orElse(node: Node, otherwise: string): string;
  /** A test as a conjunction that repeats no term. */
  conjunction(node: Node): string;
}

/** A function that can fail, and that CEL does not have. */
export const templateOnly = (result: FunctionDescription['result'], template: ToTemplate): FunctionDescription => ({
  result,
  isTotal: false,
  template,
  cel: 'none',
});

/** A function that takes our arguments in our order. */
export const direct =
  (name: string): ToTemplate =>
  (lowering, { args }) =>
    apply(name, ...args.map((arg) => lowering.lower(arg)));

/** A sprig function, which takes its subject last. */
export const subjectLast =
  (name: string): ToTemplate =>
  (lowering, { args }) => {
    const values = args.map((arg) => lowering.lower(arg));
    return apply(name, ...values.slice(1), ...values.slice(0, 1));
  };

export const operator = (symbol: string): CelForm => ({
  isCompound: true,
  print: (cel, { args }) => args.map((arg) => cel.operand(arg)).join(` ${symbol} `),
});
