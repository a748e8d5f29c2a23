import type { z } from 'zod';
import type { Composition, Dependable, Expr, Input, k8s, Xr } from '../../core';
import type { Composed } from '../composed';
import type { Destination } from '../destination';
import type { BackingCredentials, BackingCredentialsOptions } from './credentials';
import type { DataServiceApi } from './data-service-api';
import type { RefusedEdits } from './edits';
import type { DataServiceEngine, NoFields, Spec, SpecSchema, StatusSchema } from './engine';

/** One composition of a backing, as `extend` gets it. The backing's own resources are there too. */
export interface BackingParts<TEngine extends DataServiceEngine, TFields extends z.ZodRawShape = NoFields> {
  readonly composition: Composition<SpecSchema<TEngine, TFields>, StatusSchema>;
  readonly xr: Expr<Xr<SpecSchema<TEngine, TFields>>>;
  /** The cluster that gets the Secret and the prober. */
  readonly destination: Destination;
  readonly credentials: Composed<typeof k8s.Secret>;
  readonly prober: Composed<typeof k8s.Deployment>;
}

export interface BackingProps<
  TEngine extends DataServiceEngine,
  TFields extends z.ZodRawShape = NoFields,
  TResources = unknown,
> {
  /** The `DataServiceXrd` that this implements. */
  readonly xrd: DataServiceApi<TEngine, TFields>;

  /**
   * The compositions are `<prefix>-<name>-local` and `<prefix>-<name>-remote`, with the API's `compositionPrefix`.
   *
   * @default - the platform's name, such as `azure`
   */
  readonly name?: string;

  /**
   * Whether XRs that choose no composition get this backing.
   *
   * @default - true if it is the API's only backing, or the in-cluster one
   */
  readonly default?: boolean;

  /**
   * An image with a shell and the engine's client.
   *
   * @default - the engine's official image
   */
  readonly proberImage?: string;

  /**
   * Patches or adds resources. It is called once for each composition.
   *
   * @default - no changes
   */
  readonly extend?: (parts: NoInfer<BackingParts<TEngine, TFields>> & TResources) => void;
}

/** What a backing builds one composition with. */
export interface BackingContext<TEngine extends DataServiceEngine> {
  readonly composition: Composition<SpecSchema<TEngine>, StatusSchema>;
  readonly spec: Spec<TEngine>;
  /** The cluster from which the service is used. */
  readonly destination: Destination;
  /** A name for the server, which can also be the prefix of other names. */
  readonly name: Expr<string>;
  /** Composes the Secret on the destination. Call it once. */
  readonly credentials: (options: BackingCredentialsOptions) => BackingCredentials;
}

/** What a backing's `compose` function returns. The status and the prober are made from it. */
export interface BackingResult<TResources = unknown> {
  readonly host: Input<string>;
  readonly port: Expr<number> | number;
  readonly tls: boolean;
  /** @default - none */
  readonly caCertificate?: Input<string>;
  readonly credentials: BackingCredentials;
  /** What must be ready before a login can work. */
  readonly servers: readonly [Dependable, ...Dependable[]];
  /** @default - the engine's official image */
  readonly proberImage?: Input<string>;
  /** What `extend` may patch. */
  readonly resources: TResources;
}

/** What a subclass of `Backing` gives to `offer()`. */
export interface BackingOffer<TEngine extends DataServiceEngine, TResources = unknown> {
  /** @default - any edit is admitted */
  readonly refuse?: RefusedEdits;

  /**
   * Whether there is a local composition, if the API has local ones.
   *
   * @default true
   */
  readonly local?: boolean;

  /**
   * Whether it acts on `restoreFrom`. If not, it refuses an XR that has that field, rather than create an empty
   * database.
   *
   * @default false
   */
  readonly restores?: boolean;

  /** Composes the server. It is called once for each composition. */
  readonly compose: (context: BackingContext<TEngine>) => BackingResult<TResources>;
}
