import { App } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { PLANE_METADATA, planeAt } from '../manifests/constructs';
import type { ManagedElsewhere } from '../manifests/managed-elsewhere';
import type { Layout, PlaneOutput, SynthCheck, Writer } from './plane-output';
import { KeyedRequests, Requests } from './requests';
import { hookSynth } from './synth-hook';

/** One cluster that runs Crossplane: what is under a `ControlPlane`, or else the rest of the app. */
export class Plane implements PlaneOutput {
  static of(scope: IConstruct): Plane {
    const plane = planeAt(scope);
    if (plane instanceof Plane) return plane;
    return scope.node.scope ? Plane.of(scope.node.scope) : new Plane(scope);
  }

  readonly checks = new Requests<SynthCheck>();
  readonly sideFiles = new Requests<Writer>();
  readonly layouts = new Requests<Layout>();
  /** Markdown list items for requirements.md, about the tool that delivers the plane. */
  readonly requirements = new Requests<string>();
  /** The plane's `Needs` replace this with what its settings say. */
  managedElsewhere = (): ManagedElsewhere => [];

  private readonly claims = new KeyedRequests<true>();

  constructor(
    readonly scope: IConstruct,
    readonly name?: string,
  ) {
    scope.node.addMetadata(PLANE_METADATA, this);
    if (scope instanceof App) hookSynth(scope, (construct) => Plane.of(construct));
  }

  get folder(): string {
    return this.name === undefined ? '.' : `planes/${this.name}`;
  }

  /** Records the one construct that may be `what` in this plane. */
  claim(what: string, owner: IConstruct, fix: string): void {
    const first = this.ownerOf(what);
    if (first) {
      throw new Error(`${owner.node.path}: this control plane already has ${what}, at ${first.node.path}. ${fix}`);
    }
    this.claims.add(owner, what, true);
  }

  ownerOf(what: string): IConstruct | undefined {
    return this.claims.get(what)?.by;
  }
}
