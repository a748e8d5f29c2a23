import type { IConstruct } from 'constructs';
import { KeyedRequests, Requests } from './requests';
import type { XrdProps } from './xrd-props';

/** The compositions of one Xrd, and which of them is the default. */
export class XrdCompositions {
  private readonly own = new KeyedRequests<true>();
  private readonly defaults = new Requests<string>();

  constructor(
    private readonly props: Pick<XrdProps, 'kind' | 'defaultComposition' | 'externalCompositions'>,
    private readonly fallback: () => string | undefined,
  ) {}

  /** Whether any composition of the Xrd is written in this app. */
  get hasOwn(): boolean {
    return this.own.keys.length > 0;
  }

  private get chosen(): string | undefined {
    return this.props.defaultComposition ?? this.defaults.first?.value;
  }

  add(name: string, construct: IConstruct, isDefault: boolean): void {
    const { path } = construct.node;
    const first = this.own.get(name)?.by;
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
    this.own.add(construct, name, true);
    if (isDefault) this.defaults.add(construct, name);
  }

  get constructs(): IConstruct[] {
    return this.own.keys.flatMap((name) => this.own.get(name)?.by ?? []);
  }

  private get names(): string[] {
    return [...new Set([...this.own.keys, ...(this.props.externalCompositions ?? [])])].sort();
  }

  get default(): string | undefined {
    const { names } = this;
    if (this.chosen !== undefined || names.length === 1) return this.chosen ?? names[0];
    const fallback = this.fallback();
    return fallback !== undefined && this.own.isWithdrawn(fallback) ? undefined : fallback;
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
