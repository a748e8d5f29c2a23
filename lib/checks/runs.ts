// A run lists its resources, and a composed resource knows its run.
import type { FieldPath } from '../kubernetes/field-path';
import type { KubeObject, Manifest } from '../kubernetes/manifest';
import type { RenderedDocument } from '../simulator/functions/go-templating-documents';
import type { FunctionState } from '../simulator/functions/protocol';
import type { CompositionEntry } from './inventory';
import type { Site } from './site';
import type { Subject } from './trials/subjects';
import type { Trial } from './trials/trial';

/** Something that ends up on a cluster. */
export interface Resource {
  readonly manifest: Manifest;
  /** How a message names it. */
  readonly label: string;
  /** The Object that takes it to a target. */
  readonly carrier?: Resource;
  readonly composition?: CompositionEntry;
  readonly key?: string;
  readonly run?: Run;
  /** Whether its composition decides its readiness, and does not go by its Ready condition. */
  readonly readyByComposition?: boolean;
  /** For the base of a patch-and-transform resource, the fields that patches write. Their values are not known. */
  readonly patched?: readonly string[];
  site(field?: FieldPath): Site;
}

/** What came of rendering one XR until it settled. It keeps no simulator, so many fit in memory. */
export interface Run extends Subject {
  /** How a message names the XR. */
  readonly label: string;
  readonly outcome: 'settled' | 'never settles' | 'not simulated';
  /** Whether the API server refused the XR itself. */
  readonly isRefused: boolean;
  /** Why its last pass failed, or why the simulator stopped. */
  readonly error?: string;
  /** What was refused, on the control plane or on a target, by key. */
  readonly refusals: ReadonlyMap<string, string>;
  /** The XR as it ended, with its defaults and its status. */
  readonly final?: KubeObject;
  readonly ready: boolean;
  /** What it still waits for, if that holds back a part of the composition. */
  readonly waiting?: string;
  /** The keys that no step called ready. */
  readonly unready: readonly string[];
  /** Why it is not ready, as the XR says it. */
  readonly waitingFor: readonly string[];
  /** What the resources under it that are not Synced say, nested XRs among them. */
  readonly unsynced: readonly string[];
  /** For one that never settles, the objects and fields that its last pass changed. */
  readonly changing: readonly string[];
  /** Whether it composes XRs without end. */
  readonly nestsWithoutEnd: boolean;
  /** Whether a template has read a value that was made up, for a status or for a look-up. */
  readonly restsOnMadeUp: boolean;
  readonly standIns: readonly Manifest[];
  /** What its last pass wanted, and what Objects among that wrap. */
  readonly resources: readonly Resource[];
  /** The documents that each template printed in the last pass. */
  readonly documents: readonly (readonly RenderedDocument[])[];
  /** What the first pass wanted, before anything was observed. */
  readonly first: FunctionState;
  /** What the last two passes wanted. */
  readonly desired: readonly [before: FunctionState, last: FunctionState];
  /** The random strings that templates and providers made. */
  readonly generated: readonly string[];

  /** Settles the XR again, or another in its place, in a simulator of its own. Absent if it is refused or never settles. */
  again(xr?: Manifest): Promise<Trial | undefined>;
}
