import type { IConstruct } from 'constructs';
import type { XrdProps } from './xrd-props';

/** The compositions of one Xrd, and which of them is the default. */
export class XrdCompositions {
  private readonly own = new Map<string, IConstruct>();
  private chosen: string | undefined;

  constructor(
    private readonly props: Pick<XrdProps, 'kind' | 'defaultComposition' | 'externalCompositions'>,
    private readonly fallback: () => string | undefined,
  ) {
    this.chosen = props.defaultComposition;
  }

  add(name: string, construct: IConstruct, isDefault: boolean): void {
    const { path } = construct.node;
    const first = this.own.get(name);
    if (first) {
      throw new Error(
        `${path}: ${this.props.kind} already has a composition "${name}", at ${first.node.path}. Rename one.`,
      );
    }
    if (isDefault && this.chosen !== undefined && this.chosen !== name) {
      throw new Error(
        `${path}: the default composition of ${this.props.kind} is already "${this.chosen}". Keep one default.`,
      );
    }
    this.own.set(name, construct);
    if (isDefault) this.chosen = name;
  }

  private get names(): string[] {
    return [...new Set([...this.own.keys(), ...(this.props.externalCompositions ?? [])])].sort();
  }

  get default(): string | undefined {
    const { names } = this;
    return this.chosen ?? (names.length === 1 ? names[0] : this.fallback());
  }

  validate(): string[] {
    if (this.chosen !== undefined) return this.validateChoice('defaultComposition', this.chosen);
    if (this.names.length === 0 || this.default !== undefined) return [];
    return [
      `${this.props.kind} has several compositions (${this.names.join(', ')}) and no default, so Crossplane would ` +
        'draw one at random for each XR. Set defaultComposition to one of them.',
    ];
  }

  validateChoice(what: string, name: string): string[] {
    if (this.names.includes(name)) return [];
    return [
      `${what} is "${name}", and ${this.props.kind} has no such composition (it has: ${this.names.join(', ') || 'none'}). ` +
        "Correct the name or, if it is defined outside this app, list it in the Xrd's externalCompositions.",
    ];
  }
}
