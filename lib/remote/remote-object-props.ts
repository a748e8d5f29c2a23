import type { IConstruct } from 'constructs';
import type * as k8s from '../composition/k8s';
import type { ManifestBody } from '../composition/manifest-types';
import type { LifecycleOptions } from '../composition/native-resource';
import type { Kind } from '../crossplane/kind';
import type { Operand } from '../expr/types';
import type { FleetTarget } from './fleet';
import type { ProviderConfigTarget } from './provider-config-target';

/** The name of a built-in kind, or any typed kind. */
export type RemoteKind = keyof typeof k8s | Kind;

type Typed<K> = K extends keyof typeof k8s ? (typeof k8s)[K] : K;
export type BodyOf<K> = Typed<K> extends Kind<infer TBody> ? TBody : unknown;
export type StatusOf<K> = Typed<K> extends Kind<unknown, infer TStatus> ? TStatus : unknown;

/** A manifest whose `kind` is the name of a built-in kind, or an imported kind. */
export type RemoteManifest<K extends RemoteKind> = { readonly kind: K } & NoInfer<
  { readonly apiVersion?: Typed<K> extends { readonly apiVersion: infer TVersion } ? TVersion : string } & ManifestBody<
    BodyOf<K>
  >
>;

/** One of several targets, chosen for each XR. */
export interface TargetChoice {
  /** The targets that `name` can choose from. */
  readonly among: readonly ProviderConfigTarget[];
  /** The name of the one to use. Any field of the XR's spec that it reads becomes immutable. */
  readonly name: Operand<string>;
}

export interface RemoteObjectProps<K extends RemoteKind = RemoteKind> extends LifecycleOptions<BodyOf<K>, StatusOf<K>> {
  /** The cluster that the object is on. Only a Composition can choose among several. */
  readonly target: ProviderConfigTarget | TargetChoice | FleetTarget;

  /**
   * The manifest of the object to send. Give this or `source`.
   *
   * @default - what `source` holds
   */
  readonly manifest?: RemoteManifest<K>;

  /**
   * In a Chart, an ApiObject, a cdk8s-plus construct or a whole Chart. Its objects go to the target, one Object each,
   * and are no longer written for the control plane.
   *
   * @default - `manifest`
   */
  readonly source?: IConstruct;

  /**
   * The kinds in `source` that are not built in.
   *
   * @default - none
   */
  readonly kinds?: readonly Kind[];

  /**
   * Only reads an object that something else owns. It is never created, changed or deleted.
   *
   * @default false
   */
  readonly observeOnly?: boolean;

  /**
   * Creates the object if it is missing, and never changes or deletes it. Several XRs can share such an object.
   *
   * @default false
   */
  readonly createOnly?: boolean;

  /**
   * Sets the manifest's fields on an object that something else creates. It waits for the object, and never creates or
   * deletes it.
   *
   * @default false
   */
  readonly updateOnly?: boolean;

  /**
   * Whether changes on the target are seen at once, rather than at the next poll.
   *
   * @default - true where the target has watches, except for Secrets, Namespaces and a composed Service with no `type`
   */
  readonly watch?: boolean;

  /**
   * In a Composition, the resource's key.
   *
   * @default - `remote-` and the id, so that it differs from the key of the same resource composed natively
   */
  readonly key?: string;

  /**
   * The namespace of the Object in the control plane, in a Chart or under a cluster-scoped XR.
   *
   * @default - the target's `configNamespace`, or else the Chart's namespace, or else `default`
   */
  readonly objectNamespace?: string;
}
