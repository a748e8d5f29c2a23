import { Bindings } from './bindings';
import type { OnChoice } from './choices';
import { quote } from './go/strconv';
import type { Value } from './go/values';
import { goLocation, positionOf, ROOT_NAME, TemplateError } from './position';
import { LIMITS, spend, TemplateRefusal } from './session';
import { describe, type Site } from './tree';

/** The variables of one template call. `$` is in slot 0; each slot is followed by whether Go holds it in an interface. */
export type Frame = Value[];

export type Evaluate = (run: Run, frame: Frame) => Value;
export type Execute = (run: Run, frame: Frame) => 'break' | 'continue' | undefined;

/** What a missing map key gives: no value, the zero value, or an error. */
export type MissingKey = 'invalid' | 'zero' | 'error';

/** The state of one render. */
export class Run {
  out = '';
  /** The node that an error would be reported at. As in Go, it is the last one entered. */
  at: Site = { kind: 'dot', offset: 0 };
  private template = ROOT_NAME;
  private depth = 0;

  constructor(
    private readonly source: string,
    readonly templates: ReadonlyMap<string, Execute>,
    readonly missingKey: MissingKey,
    /** One flag for each of the program's branches. */
    readonly reached: Uint8Array,
    readonly onChoice?: OnChoice,
  ) {}

  call(name: string, template: Execute, data: Value): void {
    spend(1);
    if (++this.depth > LIMITS.callDepth) {
      throw new TemplateRefusal(
        `template ${quote(name)} recurses past the limit of ${LIMITS.callDepth} calls. Give it a case that ends.`,
      );
    }
    const caller = this.template;
    this.template = name;
    try {
      template(this, [data, false]);
    } finally {
      this.template = caller;
      this.depth--;
    }
  }

  get location(): string {
    return goLocation(this.source, this.at.offset);
  }

  fail(message: string): never {
    throw new TemplateError(
      `template: ${this.location}: executing ${quote(this.template)} at <${describe(this.at)}>: ${message}`,
      positionOf(this.source, this.at.offset),
    );
  }
}

export type BranchKind = 'if' | 'with' | 'range' | 'else' | 'fail';

export interface Branch {
  readonly kind: BranchKind;
  readonly offset: number;
}

/** What the compiler knows at one point of a template. Every variable, and each rebinding of dot, gets a slot. */
export class Scope {
  dot = 0;
  private readonly variables = new Bindings(0);
  private slots = 2;

  constructor(private readonly branches: Branch[]) {}

  allocate(): number {
    return (this.slots += 2) - 2;
  }

  declare(name: string): number {
    const slot = this.allocate();
    this.variables.bind(name, slot);
    return slot;
  }

  find(name: string): number | undefined {
    return this.variables.find(name);
  }

  block<T>(compile: () => T, dot = this.dot): T {
    const outer = this.dot;
    this.dot = dot;
    const result = this.variables.block(compile);
    this.dot = outer;
    return result;
  }

  /** Registers a branch for coverage, and gives the index of its flag. */
  branch(kind: BranchKind, offset: number): number {
    return this.branches.push({ kind, offset }) - 1;
  }
}
