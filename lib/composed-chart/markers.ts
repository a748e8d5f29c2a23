import { originOf } from '../composition/model';
import { INSTANCE_NAME_LENGTH } from '../composition/stored/chart-names';
import { encode } from '../composition/stored/digest';
import { describe, freeRefs } from '../expr/inspect';
import type { Node, Ref } from '../expr/node';
import { isMapping, mapValues } from '../kubernetes/values';
import { integerProbes, integerToken, nameProbes, type Probe, textProbes } from './probes';

/** A plain value that stands for something that only a pass knows. */
export type Marker = {
  /** What messages call it. */
  readonly label: string;
  readonly token: string | number;
  readonly probes: readonly Probe[];
} & (
  | { readonly type: 'value' | 'instance' | 'namespace'; readonly node: Node }
  // The name of the object that has this id.
  | { readonly type: 'object'; readonly id: string }
);

/** What one call of `build` is given in place of some markers. */
export type Substitutes = ReadonlyMap<Marker, Probe>;

/** Matches every marker for text, and what an object's name is probed with. */
export const TEXT_TOKEN = /xq\d+markery*/g;

const LONGEST_NAME = 63;

/** The markers of one ComposedChart. */
export class Markers {
  readonly all: Marker[] = [];
  readonly instance: Marker;

  constructor(instanceName: Node) {
    // It is as long as the name can be, so that whatever would cut the name cuts it.
    const token = `${this.nextToken}z`.padEnd(INSTANCE_NAME_LENGTH, 'z');
    const probes = nameProbes(0, 10);
    this.instance = this.add({ type: 'instance', label: 'name', token, probes, node: instanceName });
  }

  addNamespace(node: Node): Marker {
    const probes = nameProbes(this.all.length, LONGEST_NAME);
    return this.add({ type: 'namespace', label: describe(node), token: this.nextToken, probes, node });
  }

  addValue(node: Node, type: 'string' | 'integer'): Marker {
    const index = this.all.length;
    const token = type === 'string' ? this.nextToken : integerToken(index);
    const probes = type === 'string' ? textProbes(node, index) : integerProbes(node, index);
    return this.add({ type: 'value', label: describe(node), token, probes, node });
  }

  addObject(id: string): Marker {
    const token = this.nextToken;
    const probes = [{ value: token.padEnd(LONGEST_NAME, 'y') }];
    return this.add({ type: 'object', label: `the name of "${id}"`, token, probes, id });
  }

  /** Equal expressions share a marker, because constructs match ports and names with each other. */
  find(node: Node): Marker | undefined {
    return this.all.find((marker) => marker.type !== 'object' && isSame(marker.node, node));
  }

  /** A text, cut into its markers and what is between them. */
  split(text: string): (string | Marker)[] {
    const patterns = this.all.map(({ token }) => (typeof token === 'number' ? `(?<!\\d)${token}(?!\\d)` : token));
    return text
      .split(new RegExp(`(${patterns.join('|')})`))
      .map((part, index) => (index % 2 === 1 && this.all.find(({ token }) => String(token) === part)) || part)
      .filter((part) => part !== '');
  }

  /** The markers in a value, at any depth. */
  within(value: unknown): Marker[] {
    if (typeof value === 'number') return this.all.filter(({ token }) => token === value);
    if (typeof value === 'string') return this.split(value).filter((part) => typeof part !== 'string');
    return typeof value === 'object' && value !== null ? Object.values(value).flatMap((one) => this.within(one)) : [];
  }

  /** A copy of a value with something else in each marker's place. `join` makes the result for a text that has any. */
  replace<T>(value: unknown, by: (marker: Marker) => T, join: (parts: (string | T)[]) => unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.replace(item, by, join));
    if (isMapping(value)) return mapValues(value, (item) => this.replace(item, by, join));
    const [first] = this.within(value);
    if (!first) return value;
    if (typeof value !== 'string' || value === first.token) return by(first);
    return join(this.split(value).map((part) => (typeof part === 'string' ? part : by(part))));
  }

  /** A text for people, in which each marker is named. */
  explain(text: string): string {
    return this.split(text)
      .map((part) => (typeof part === 'string' ? part : `<${part.label}>`))
      .join('');
  }

  private get nextToken(): string {
    return `xq${this.all.length}marker`;
  }

  private add(marker: Marker): Marker {
    this.all.push(marker);
    return marker;
  }
}

/** Two generated secrets, or the items of two loops over one list, are written alike and differ. */
function isSame(a: Node, b: Node): boolean {
  const sourceOf = ({ root }: Ref) => originOf(root)?.entry ?? root;
  const sources = freeRefs(b).map(sourceOf);
  return encode(a) === encode(b) && freeRefs(a).every((one, index) => sourceOf(one) === sources[index]);
}
