import type { Origin } from '../../manifests/load';
import type { PassedOverFile } from '../../manifests/passing-over';
import type { FieldChange } from '../../kubernetes/field-path';
import type { BranchCoverage } from '../samples/reach';

/**
 * How much a change matters.
 *
 * - `safe`: it is applied, and nothing is lost.
 * - `new-objects-only`: what exists stays as it is, and what is created from now on differs.
 * - `breaking`: something that works stops working, is refused, is no longer managed or loses its protection. An
 *   edit whose effect is not known counts as this too, and has the type `unknown-effect`.
 * - `destructive`: something is deleted, with whatever it holds.
 */
export type Impact = 'safe' | 'new-objects-only' | 'breaking' | 'destructive';

/** One line of the plan. */
export interface PlannedChange {
  /** The same on every run for the same change. Give it to `acknowledge`. */
  readonly id: string;
  /** What happens, such as `deleted`, `orphaned` or `field-removed`. It is the first part of the id. */
  readonly type: string;
  readonly impact: Impact;
  /** What it happens to, such as `Deployment shop/orders on target edge`. */
  readonly subject: string;
  readonly message: string;
  /** For a `rerun`: whether its manifest changes, or else only its revision or its key. */
  readonly cause?: 'manifest' | 'revision' | 'key';
  /** The XR that it belongs to, such as `Store shop/orders`. */
  readonly xr?: string;
  /** The fields that differ. Secret values are hidden. */
  readonly fields: readonly FieldChange[];
  /** The manifest that causes it. */
  readonly origin?: Origin;
  readonly acknowledged: boolean;
}

/** Something that could not be compared. */
export interface UncheckedChange {
  readonly id: string;
  readonly subject: string;
  readonly message: string;
  /** Whether a change could hide here, since the manifests behind it differ. If so, it must be acknowledged. */
  readonly blocking: boolean;
  readonly acknowledged: boolean;
}

export interface DiffResult {
  /** Whether nothing that is breaking, destructive or blocking is left unacknowledged. */
  readonly ok: boolean;
  /** The worst first. */
  readonly changes: readonly PlannedChange[];
  readonly notChecked: readonly UncheckedChange[];
  /** The compositions that change, and come out the same for every XR and sample. Absent if there are none. */
  readonly rewritten?: readonly string[];
  /** How many XRs were compared: those that were given, and those made from an XRD. */
  readonly compared: { readonly xrs: number; readonly samples: number };
  /** How much was reached of the new templates that the change may affect. Absent if they have no branches. */
  readonly branches?: BranchCoverage;
  /** The acknowledgements that match nothing. */
  readonly unusedAcknowledgements: readonly string[];
  /** The files in the folders that were not read. Absent if there are none. */
  readonly passedOver?: readonly PassedOverFile[];
}

/** A change as a comparison finds it, before secrets are hidden. */
export type Draft = Omit<PlannedChange, 'id' | 'acknowledged' | 'fields'> & {
  /** What tells it from other changes of its type. */
  readonly at: readonly (string | undefined)[];
  readonly fields?: readonly FieldChange[];
  /** The ids of the changes that it only follows from. To acknowledge them all is to acknowledge it. */
  readonly follows?: readonly string[];
  /** Whether its message and fields quote only a schema's keywords. A default is a value, so it does not count. */
  readonly isSchemaText?: boolean;
};

/** A change to the resource under a key. */
export type ResourceChange = Omit<Draft, 'at' | 'xr' | 'origin'> & {
  readonly key: string;
  /** What tells it from other changes of its type to that resource. */
  readonly detail?: Draft['at'];
};

export function needsAcknowledgement({ impact }: Pick<PlannedChange, 'impact'>): boolean {
  return impact === 'breaking' || impact === 'destructive';
}
