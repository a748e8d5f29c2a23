import type { IConstruct } from 'constructs';
import type { KindName } from '../crossplane/kind';
import { mayWait } from '../expr/inspect';
import { type Node, type ObjectNode, type Ref, ref, type Root } from '../expr/node';
import type { ReadinessRule } from '../readiness/readiness';

/**
 * What constructs record and the compiler reads. A composition is a list of entries, and a loop holds a list of its own.
 */
export type Entry = ResourceEntry | LookUpEntry | LoopEntry | CollectEntry | AssertionEntry;

interface Placed {
  /** The construct that it came from. When that is removed, it goes too. */
  readonly owner: IConstruct;
  /** The construct path, for errors. */
  readonly where: string;
  /** The loop that it is in. */
  readonly loop: LoopEntry | undefined;
}

export interface ResourceEntry extends Placed {
  readonly type: 'resource';
  readonly key: string;
  /** The key without the `remote-` that a RemoteObject adds. */
  readonly stem: string;
  /** The kind that the author wrote, which is not the Object that may carry it. */
  readonly kind: KindName;
  /** The whole name and namespace, with their defaults. */
  readonly name: Node;
  readonly namespace: Node;
  /** The manifest without apiVersion, kind, name and namespace. */
  body: ObjectNode;
  readonly when: Node | undefined;
  readonly dependsOn: Dependency[];
  readonly updateAfter: Dependency[];
  readonly finishFirst: boolean;
  /** The oldest first. A fixed one is followed by its round, as `key` is, and a computed one is whole. */
  readonly previousKeys: readonly Node[];
  /** The name as the first key gave it. A revision covers this, so that a new key runs no Job again. */
  readonly firstName: Node;
  /** The external name of something to take over. */
  readonly adopt: Node | undefined;
  /** What restarts its pods, or renews its generated values. It is no part of the revision. */
  trigger?: Trigger;
  /** The fields of `spec.forProvider` to take back from the provider. */
  readonly unpin: readonly string[];
  /** The paths of fields that keep their first value. That is no part of the revision. */
  readonly keptAsCreated: string[];
  readonly rule: ReadinessRule;
  readonly replaceOnChange: boolean;
  readonly carrier: Carrier | undefined;
}

export interface Trigger {
  readonly effect: 'restart' | 'renew';
  readonly value: Node;
}

export type Dependency = ResourceEntry | LookUpEntry | LoopEntry;

/** A resource that takes a manifest somewhere else and reports on it. */
export interface Carrier {
  readonly kind: KindName;
  /** Where in the carrier the manifest is written, and where it is reported as it was found. */
  readonly writtenAt: readonly string[];
  readonly reportedAt: readonly string[];
  /** Whether changes to the manifest are applied. If not, the object will never show a new revision. */
  readonly updates: boolean;
  /** The name of the target. */
  readonly target: Node;
  /** The same, but empty for the control plane itself, which may be a target under any name. */
  readonly cluster: Node;
  /** The conditions that must hold of the carrier before its report is believed, and after. */
  readonly before: ReadinessRule['checks'];
  readonly after: ReadinessRule['checks'];
  /** The carrier's own manifest. */
  wrap(manifest: ObjectNode, name: Node): ObjectNode;
  /** Changes that manifest in ways that its revision does not cover, because they change nothing on the target. */
  tune?(wrapped: ObjectNode, manifest: ObjectNode): ObjectNode;
}

export interface LookUpEntry extends Placed {
  readonly type: 'lookUp';
  readonly key: string;
  readonly kind: KindName;
  /** Absent for a cluster-scoped kind, and for a look-up in all namespaces. */
  readonly namespace: Node;
  readonly match:
    | { readonly by: 'name'; readonly name: Node; readonly rule: ReadinessRule; readonly optional: boolean }
    | { readonly by: 'labels'; readonly labels: Node; readonly item: Root; readonly select: Node };
}

export interface LoopEntry extends Placed {
  readonly type: 'loop';
  readonly list: Node;
  readonly item: Root;
  readonly itemKey: Node;
  readonly entries: Entry[];
}

/** Gathers a value from each round of its loop. */
export interface CollectEntry extends Placed {
  readonly type: 'collect';
  readonly key: string;
  readonly loop: LoopEntry;
  readonly value: Node;
}

export interface AssertionEntry extends Placed {
  readonly type: 'assertion';
  readonly test: Node;
  readonly message: Node;
}

export interface CustomCondition {
  readonly type: string;
  readonly status: Node;
  readonly reason: Node;
  readonly message: Node;
}

export interface Model {
  /** The Composition. */
  readonly owner: IConstruct;
  readonly where: string;
  readonly xr: Root;
  readonly kind: KindName;
  readonly entries: Entry[];
  readonly status: Map<string, Node>;
  /** The status fields that every composition of the XRD must publish. */
  readonly contract: readonly string[];
  readonly conditions: CustomCondition[];
}

/** What a root other than the XR stands for. */
export type Origin =
  | { readonly part: 'observed' | 'written' | 'carrier' | 'details' | 'name'; readonly entry: ResourceEntry }
  | { readonly part: 'lastSeen'; readonly entry: ResourceEntry }
  | { readonly part: 'found'; readonly entry: LookUpEntry }
  | { readonly part: 'collected'; readonly entry: CollectEntry }
  | { readonly part: 'item' | 'index'; readonly entry: LoopEntry }
  | { readonly part: 'ready'; readonly entry: Dependency }
  | { readonly part: 'generated'; readonly entry?: undefined; readonly secret: GeneratedSecret }
  /** A field of the variable of whichever resource is being printed. */
  | { readonly part: 'own'; readonly entry?: undefined };

export interface GeneratedSecret {
  readonly length: number;
  /** The Secret that keeps it, and under which key. */
  home?: { readonly entry: ResourceEntry; readonly key: string };
}

export function rootFor(origin: Origin, root: Root): Root {
  return Object.assign(root, { origin });
}

export function originOf(root: Root): Origin | undefined {
  return (root as { origin?: Origin }).origin;
}

/** A field of the variable of the resource that is being printed. */
export function own(name: string): Ref {
  return ref(rootFor({ part: 'own' }, { kind: 'state', label: 'this' }), [name], 'never', { type: 'string' });
}

/** Whether a resource's name is known before anything has arrived, so that others can read it without waiting. */
export function isNamedAhead({ name, replaceOnChange }: ResourceEntry): boolean {
  return !replaceOnChange && !mayWait(name);
}

export const dependenciesOf = (entry: Entry) =>
  entry.type === 'resource' ? [...entry.dependsOn, ...entry.updateAfter] : [];

/** Every entry at any depth. */
export function allEntries(entries: readonly Entry[]): Entry[] {
  return entries.flatMap((entry) => (entry.type === 'loop' ? [entry, ...allEntries(entry.entries)] : [entry]));
}

/** What an entry is called in messages and variables. A loop has no key, so it goes by its first member's. */
export function labelOf(entry: Entry): string {
  if (entry.type === 'assertion') return 'an assertion';
  if (entry.type !== 'loop') return entry.key;
  return allEntries(entry.entries).find((member) => 'key' in member)?.key ?? 'loop';
}

/** The trees that an entry evaluates. */
export function treesOf(entry: Entry): Node[] {
  switch (entry.type) {
    case 'resource': {
      const carried = entry.carrier ? [entry.carrier.wrap(entry.body, entry.name), entry.carrier.target] : [entry.body];
      return [
        ...(entry.when ? [entry.when] : []),
        entry.name,
        entry.namespace,
        ...carried,
        ...entry.previousKeys,
        ...(entry.adopt ? [entry.adopt] : []),
        ...(entry.trigger ? [entry.trigger.value] : []),
      ];
    }
    case 'lookUp':
      return [
        entry.namespace,
        ...(entry.match.by === 'name' ? [entry.match.name] : [entry.match.labels, entry.match.select]),
      ];
    case 'loop':
      return [entry.list, entry.itemKey];
    case 'collect':
      return [entry.value];
    case 'assertion':
      return [entry.test, entry.message];
  }
}

/** The trees of the XR's status and conditions. */
export function publishedTrees({ status, conditions }: Model): Node[] {
  return [...status.values(), ...conditions.flatMap((one) => [one.status, one.reason, one.message])];
}
