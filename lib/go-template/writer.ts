import { apply, type Argument, type Code, code, type Statement, type Variable } from './tree';

/** Gathers a template's statements, in order. */
export class Writer {
  statements: Statement[] = [];

  add(...statements: readonly Statement[]): void {
    this.statements.push(...statements);
  }

  declare(variable: Variable, value: Argument): void {
    this.add({ kind: 'declare', variable, value: code(value) });
  }

  assign(variable: Variable, value: Argument): void {
    this.add({ kind: 'assign', variable, value: code(value) });
  }

  effect(call: Code): void {
    this.add({ kind: 'effect', code: call });
  }

  set(map: Code, key: Argument, value: Argument): void {
    this.effect(apply('set', map, key, value));
  }

  print(value: Argument): void {
    this.add({ kind: 'print', code: code(value) });
  }

  line(indent: number, ...parts: (string | Code)[]): void {
    this.add({ kind: 'line', indent, parts });
  }

  if(test: Code, then: () => void, otherwise: () => void = () => undefined): void {
    // A branch that is never taken is not written, so that it asks for no named template.
    if (test.kind === 'constant') (test.value ? then : otherwise)();
    else this.add({ kind: 'if', test, then: this.capture(then), otherwise: this.capture(otherwise) });
  }

  /** An if/else-if chain. A test's own statements run only if the tests before it have failed. */
  chain([first, ...rest]: readonly (readonly [test: () => Code, body: () => void])[], otherwise?: () => void): void {
    if (first) this.if(first[0](), first[1], () => this.chain(rest, otherwise));
    else otherwise?.();
  }

  range(variables: readonly Variable[], over: Code, body: () => void): void {
    this.add({ kind: 'range', variables, over, body: this.capture(body) });
  }

  /** The statements that `write` adds, kept out of the template. */
  capture(write: () => void): Statement[] {
    const outer = this.statements;
    const inner: Statement[] = (this.statements = []);
    write();
    this.statements = outer;
    return inner;
  }
}
