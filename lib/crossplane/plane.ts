import type { IConstruct } from 'constructs';
import type { ObjectManifest } from '../kubernetes/manifest';
import { hookSynth } from './synth-hook';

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

export type SynthCheck = (objects: readonly Synthesised[], plane: Plane) => readonly SynthFinding[];

/** Text by path, relative to the plane's folder. */
export type Files = Record<string, string>;
export type Writer = (objects: readonly Synthesised[]) => Files;

/** Writes a plane's objects in place of cdk8s. */
export interface Layout {
  readonly write: Writer;
  /** Where the files that are not the control plane's go, relative to the plane's folder. */
  readonly aside: string;
}

const planes = new WeakMap<IConstruct, Plane>();

/** One cluster that runs Crossplane: what is under a `ControlPlane`, or else the rest of the app. */
export class Plane {
  static of(scope: IConstruct): Plane {
    const parent = scope.node.scope;
    return planes.get(scope) ?? (parent ? Plane.of(parent) : new Plane(scope));
  }

  /** Checks of this plane alone. */
  readonly checks: SynthCheck[] = [];
  /** Writers of files that must not be applied to this plane. */
  readonly asides: Writer[] = [];
  layout?: Layout;

  private readonly claims = new Map<string, IConstruct>();

  constructor(
    readonly scope: IConstruct,
    readonly name?: string,
  ) {
    planes.set(scope, this);
    hookSynth(scope.node.root, (construct) => Plane.of(construct));
  }

  /** Relative to the app's outdir. */
  get folder(): string {
    return this.name === undefined ? '.' : `planes/${this.name}`;
  }

  /** Records the one construct that may be `what` in this plane. */
  claim(what: string, owner: IConstruct, fix: string): void {
    const first = this.claims.get(what);
    if (first) {
      throw new Error(`${owner.node.path}: this control plane already has ${what}, at ${first.node.path}. ${fix}`);
    }
    this.claims.set(what, owner);
  }

  ownerOf(what: string): IConstruct | undefined {
    return this.claims.get(what);
  }
}
