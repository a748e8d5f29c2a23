import type { IConstruct } from 'constructs';
import type { ObjectManifest } from '../kubernetes/manifest';
import type { PlaneFacts } from '../manifests/constructs';
import type { Requests } from './requests';

/** A manifest, and the construct that it came from. */
export interface Synthesised {
  readonly path: string;
  readonly manifest: ObjectManifest;
  readonly construct: IConstruct;
}

/** An error fails the synth before anything is written. A warning is printed. */
export interface SynthFinding {
  readonly level: 'error' | 'warning';
  readonly path: string;
  readonly message: string;
}

export type SynthCheck = (objects: readonly Synthesised[]) => readonly SynthFinding[];

/** Text by path, relative to the plane's folder. */
export type Files = Record<string, string>;
export type Writer = (objects: readonly Synthesised[]) => Files;

/** Writes a plane's objects in place of cdk8s. */
export interface Layout {
  readonly write: Writer;
  /** Where the files that are not the control plane's go, relative to the plane's folder. */
  readonly sideFolder: string;
}

/** What synth needs to check and write one control plane. */
export interface PlaneOutput extends PlaneFacts {
  readonly scope: IConstruct;
  /** Relative to the app's outdir. */
  readonly folder: string;
  readonly checks: Requests<SynthCheck>;
  /** Writers of files that must not be applied to this plane. */
  readonly sideFiles: Requests<Writer>;
  /** There is at most one. */
  readonly layouts: Requests<Layout>;
}
