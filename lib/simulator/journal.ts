import { keyAnnotation } from '../kubernetes/crossplane-kinds';
import { changedFields, type FieldChange } from '../kubernetes/field-path';
import {
  contentOf,
  controllerOf,
  describe,
  type KubeObject,
  type Manifest,
  type Reference,
  referenceTo,
} from '../kubernetes/manifest';
import { copy } from '../kubernetes/values';

/** A resource that something happened to. */
export interface Change {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** The provider config of the target cluster that it is on. Absent on the control plane. */
  readonly target?: string;
  /** Its key in the composition that made it. */
  readonly key?: string;
  /** The XR that composed it, such as `Store shop/orders`. */
  readonly xr?: string;
  /** The resource as it was last seen. */
  readonly manifest: Manifest;
  /** For a changed resource, what changed. Otherwise empty. */
  readonly fields: readonly FieldChange[];
}

/** A Warning event. */
export interface Warning {
  /** What it is about, such as `Store shop/orders`. */
  readonly resource: string;
  readonly reason: string;
  readonly message: string;
}

/**
 * What `step()` or `settle()` did. An update of a status, or of what controllers note on a resource for their own use,
 * does not count as a change.
 */
export interface Changes {
  readonly passes: number;
  readonly created: readonly Change[];
  readonly changed: readonly Change[];
  /** In the order of deletion. */
  readonly deleted: readonly Change[];
  /** What is left running with nothing to manage it. */
  readonly orphaned: readonly Change[];
  /** Each different warning, once. */
  readonly warnings: readonly Warning[];
}

export interface Write {
  readonly target: string | undefined;
  readonly before: KubeObject | undefined;
  readonly after: KubeObject | undefined;
  /** Whether only a status or a controller's bookkeeping changed. */
  readonly quiet: boolean;
}

function changeOf(object: KubeObject, target: string | undefined, fields: FieldChange[] = []): Change {
  const key = object.metadata.annotations?.[keyAnnotation];
  const owner = key === undefined ? undefined : controllerOf(object);
  const namespace = object.metadata.namespace;
  const xr = owner && describe({ ...owner, namespace });
  return copy({ ...referenceTo(object), target, key, xr, manifest: object, fields });
}

export function describeChange({ key, target, ...reference }: Reference & Pick<Change, 'key' | 'target'>): string {
  return `${describe(reference)}${key === undefined ? '' : ` (key ${key})`}${target ? ` on target ${target}` : ''}`;
}

/** The record of what has happened since it was last read. */
export class Journal {
  writes: Write[] = [];
  private orphans: Change[] = [];
  private warnings = new Map<string, Warning>();

  orphan(object: KubeObject, target?: string): void {
    this.orphans.push(changeOf(object, target));
  }

  warn(about: KubeObject, reason: string, message: string): void {
    const resource = describe(referenceTo(about));
    this.warnings.set(`${resource}\0${message}`, { resource, reason, message });
  }

  /** Sums up the record, and starts a new one. */
  close(passes: number): Changes {
    const lives = new Map<unknown, { first: KubeObject | undefined; last: KubeObject; loud: boolean } & Write>();
    const deleted: Change[] = [];
    for (const write of this.writes) {
      const last = write.after ?? write.before;
      if (!last) continue;
      const earlier = lives.get(last.metadata.uid);
      const first = earlier ? earlier.first : write.before;
      lives.set(last.metadata.uid, { ...write, first, last, loud: !write.quiet || earlier?.loud === true });
      if (!write.after) deleted.push(changeOf(last, write.target));
    }
    const [created, changed]: [Change[], Change[]] = [[], []];
    for (const { first, last, after, loud, target } of lives.values()) {
      if (!first) created.push(changeOf(last, target));
      if (after?.metadata.deletionTimestamp && !first?.metadata.deletionTimestamp) deleted.push(changeOf(last, target));
      const fields = first && after && loud ? changedFields(contentOf(first), contentOf(after)) : [];
      if (fields.length > 0) changed.push(changeOf(last, target, fields));
    }
    const changes = {
      passes,
      created,
      changed,
      deleted,
      orphaned: this.orphans,
      warnings: [...this.warnings.values()],
    };
    this.writes = [];
    this.orphans = [];
    this.warnings = new Map();
    return changes;
  }
}
