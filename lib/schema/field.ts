import { brief, childPath } from '../kubernetes/field-path';
import { isMapping, own } from '../kubernetes/values';
import type { Problem } from './openapi';

/** A value that decodes, and is refused all the same. */
export interface FieldProblem extends Problem {
  /** Whether more fields would cure it. */
  readonly incomplete?: boolean;
}

/** What a text must look like, and how a refusal says so. */
export type TextRule = readonly [test: (text: string) => boolean, description: string];

/** A place in a value that has decoded, to read and to refuse. As in Go, an absent field reads as its zero value. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly problems: FieldProblem[] = [],
    readonly parent?: Field,
    readonly key: string | number = '',
  ) {}

  get path(): string {
    return this.parent ? childPath(this.parent.path, this.key) : '';
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Whether it exists, and is neither empty text nor an empty list. */
  get isSet(): boolean {
    return this.exists && this.value !== '' && !(Array.isArray(this.value) && this.value.length === 0);
  }

  get text(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  get number(): number {
    return typeof this.value === 'number' ? this.value : 0;
  }

  /** The items of a list, or the fields of a map. */
  get children(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((item, i) => new Field(item, this.problems, this, i));
    return isMapping(this.value) ? Object.keys(this.value).map((key) => this.child(key)) : [];
  }

  child(key: string): Field {
    return new Field(isMapping(this.value) ? own(this.value, key) : undefined, this.problems, this, key);
  }

  /** The field at a path such as `spec.template`. */
  at(path: string): Field {
    return path.split('.').reduce<Field>((field, key) => field.child(key), this);
  }

  refuse(message: string): void {
    this.problems.push({ path: this.path, message });
  }

  invalid(detail: string, shown: unknown = this.value): void {
    this.refuse(`Invalid value: ${brief(shown)}: ${detail}`);
  }

  missing(detail?: string): void {
    this.problems.push({ path: this.path, message: `Required value${detail ? `: ${detail}` : ''}`, incomplete: true });
  }

  require(detail?: string): this {
    if (!this.isSet) this.missing(detail);
    return this;
  }

  forbid(detail: string): void {
    if (this.isSet) this.refuse(`Forbidden: ${detail}`);
  }

  matches([test, description]: TextRule): void {
    if (this.text !== '' && !test(this.text)) this.invalid(description);
  }

  keysMatch([test, description]: TextRule): void {
    for (const { key } of this.children) if (!test(String(key))) this.invalid(description, key);
  }

  among(choices: readonly unknown[]): void {
    if (!this.isSet || choices.includes(this.value)) return;
    this.refuse(`Unsupported value: ${brief(this.value)}: supported values: ${choices.map(brief).join(', ')}`);
  }

  between(least: number, most = Infinity): void {
    if (typeof this.value !== 'number' || (this.value >= least && this.value <= most)) return;
    const range = most === Infinity ? `greater than or equal to ${least}` : `between ${least} and ${most}, inclusive`;
    this.invalid(`must be ${range}`);
  }

  atMostOneOf(keys: readonly string[]): Field[] {
    const given = keys.map((key) => this.child(key)).filter(({ isSet }) => isSet);
    given[1]?.forbid(`may not be set beside ${given[0]?.key ?? ''}`);
    return given;
  }

  oneOf(keys: readonly string[]): void {
    if (this.atMostOneOf(keys).length === 0) this.missing(`must have one of ${keys.join(', ')}`);
  }
}

/** Refuses each field whose value an earlier one has. */
export function distinct(fields: readonly Field[], valueOf = (field: Field): unknown => field.value): void {
  const seen = new Set<unknown>();
  for (const field of fields.filter(({ isSet }) => isSet)) {
    const value = valueOf(field);
    if (seen.has(value)) field.refuse(`Duplicate value: ${brief(value)}`);
    seen.add(value);
  }
}
