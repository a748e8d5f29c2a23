import { wrap } from './syntax';

/**
 * The lines of a template. Every action trims the white space before it, so actions can be indented freely and leave
 * no trace in the output.
 */
export class Writer {
  readonly lines: string[] = [];
  private indent = 0;

  action(code: string): void {
    this.lines.push(...`${' '.repeat(this.indent)}{{- ${wrap(code, this.indent)} }}`.split('\n'));
  }

  /** Calls a function for its effect alone. */
  effect(code: string): void {
    this.action(`$_ := ${code}`);
  }

  /** A heading for a part of the template, after an empty line. */
  heading(text: string): void {
    this.lines.push('', `{{- /* ${text.replace(/\*\/|\s+/g, ' ')} */}}`);
  }

  /** A line of output. */
  text(line: string): void {
    this.lines.push(line);
  }

  /** A line of output that ends in a computed value. */
  value(lead: string, code: string): void {
    this.lines.push(...`${lead} {{ ${wrap(code, this.indent, lead.length)} | toJson }}`.split('\n'));
  }

  /** An `if`, `range` or `define` with its body, and any further `else` arms. */
  block(...arms: (readonly [code: string, body: () => void])[]): void {
    for (const [code, body] of arms) {
      this.action(code);
      this.at(this.indent + 2, body);
    }
    this.action('end');
  }

  /** Writes actions at a given column. */
  at(indent: number, body: () => void): void {
    const before = this.indent;
    this.indent = indent;
    body();
    this.indent = before;
  }

  /** Runs a printer and holds back the actions that it writes, for code that must run only in some branch. */
  defer(print: () => string): Deferred {
    const start = this.lines.length;
    let code = '';
    this.at(0, () => (code = print()));
    const held = this.lines.splice(start);
    return {
      code,
      hasActions: held.length > 0,
      write: () => this.lines.push(...held.map((line) => ' '.repeat(this.indent) + line)),
    };
  }

  /** An if/else-if chain, in which each test runs only if those before it failed. */
  chain(arms: readonly (readonly [test: () => string, body: () => void])[], otherwise?: () => void): void {
    const tests = arms.map(([test, body]) => ({ test: this.defer(test), body }));
    const writeFrom = (start: number): void => {
      const next = tests.findIndex(({ test }, index) => index > start && test.hasActions);
      const run = tests.slice(start, next < 0 ? undefined : next);
      const rest = next < 0 ? otherwise : () => writeFrom(next);
      run[0]?.test.write();
      this.block(
        ...run.map(({ test, body }, index) => [`${index === 0 ? 'if' : 'else if'} ${test.code}`, body] as const),
        ...(rest ? [['else', rest] as const] : []),
      );
    };
    if (tests.length > 0) writeFrom(0);
    else otherwise?.();
  }
}

export interface Deferred {
  readonly code: string;
  readonly hasActions: boolean;
  write(): void;
}
