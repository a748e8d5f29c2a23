import { Construct } from 'constructs';
import type { z } from 'zod';
import { Composition, type Dependable, type Expr, type Input, type k8s, type Xr } from '../../core';
import { Destination } from '../destination';
import { podLabels } from '../pods';
import type { Placement } from '../targets';
import type { Composed } from './composed';
import { Credentials, type CredentialsOptions } from './credentials';
import type { DataServiceXrd } from './data-service-xrd';
import { editRules, type RefusedEdits } from './edits';
import {
  type DataServiceEngine,
  ENGINES,
  type NoFields,
  type Spec,
  type SpecSchema,
  type StatusSchema,
} from './engine';
import { composeProber } from './prober';

/** One composition of a backing, as `extend` gets it. The backing's own resources are there too. */
export interface BackingParts<TEngine extends DataServiceEngine, TFields extends z.ZodRawShape = NoFields> {
  readonly composition: Composition<SpecSchema<TEngine, TFields>, StatusSchema>;
  readonly xr: Expr<Xr<SpecSchema<TEngine, TFields>>>;
  /** The cluster that gets the Secret and the prober. */
  readonly destination: Destination;
  readonly credentials: Credentials['secret'];
  readonly prober: Composed<typeof k8s.Deployment>;
}

export interface BackingProps<
  TEngine extends DataServiceEngine,
  TFields extends z.ZodRawShape = NoFields,
  TResources = unknown,
> {
  /** The API that this implements. */
  readonly xrd: DataServiceXrd<TEngine, TFields>;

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
  /** A name for the server, or the start of one. */
  readonly name: Expr<string>;
  /** Composes the Secret on the destination. Call it once. */
  readonly credentials: (options: CredentialsOptions) => Credentials;
}

/** What a backing must come up with. The status and the prober are made from it. */
export interface BackingResult<TResources = unknown> {
  readonly host: Input<string>;
  readonly port: Expr<number> | number;
  readonly tls: boolean;
  /** @default - none */
  readonly caCertificate?: Input<string>;
  readonly credentials: Credentials;
  /** What must be ready before a login can work. */
  readonly servers: readonly [Dependable, ...Dependable[]];
  /** @default - the engine's official image */
  readonly proberImage?: Input<string>;
  /** What `extend` may patch. */
  readonly resources: TResources;
}

export interface BackingOffer<TEngine extends DataServiceEngine, TResources = unknown> {
  /** @default - any edit is admitted */
  readonly refuse?: RefusedEdits;

  /**
   * Whether there is a local composition, if the API has local ones.
   *
   * @default true
   */
  readonly local?: boolean;

  readonly compose: (context: BackingContext<TEngine>) => BackingResult<TResources>;
}

/**
 * One way to build a data service. A subclass calls `offer()` with what is particular to its platform. This class adds
 * the compositions, the status and the prober, so every backing has the same ones.
 */
export abstract class Backing<
  TEngine extends DataServiceEngine,
  TFields extends z.ZodRawShape = NoFields,
  TResources = unknown,
> extends Construct {
  /** Starts the names of its compositions. */
  readonly name: string;

  private readonly made: Composition[] = [];
  private readonly platform: string;

  /**
   * @param platform - What it serves, and the default of `props.name`.
   */
  constructor(
    scope: Construct,
    id: string,
    private readonly props: BackingProps<TEngine, TFields, TResources>,
    platform: { readonly engine: TEngine; readonly name: string },
  ) {
    super(scope, id);
    const { xrd } = props;
    if (xrd.engine !== platform.engine) {
      throw new Error(
        `${this.node.path}: this backing builds ${platform.engine}, and ${xrd.kind} serves ${xrd.engine}. ` +
          `Give it a DataServiceXrd with engine: '${platform.engine}'.`,
      );
    }
    this.platform = props.name ?? platform.name;
    this.name = xrd._backingName(this.platform);
    this.node.addValidation({
      validate: () => (this.made.length > 0 ? [] : ['it has no composition. Call this.offer() in the constructor.']),
    });
  }

  /** The local composition, the remote one, or both in that order. */
  get compositions(): readonly Composition[] {
    return this.made;
  }

  /** The remote composition if there is one, and otherwise the local one. */
  get composition(): Composition {
    const last = this.made.at(-1);
    if (!last) throw new Error(`${this.node.path}: it has no composition yet. Call this.offer() first.`);
    return last;
  }

  protected offer({ refuse = {}, local = true, compose }: BackingOffer<TEngine, TResources>): void {
    const { xrd } = this.props;
    const placements = xrd._placements.filter((placement) => local || placement !== 'local');
    for (const placement of placements) {
      const composition = new Composition(this, placement, {
        xrd,
        name: `${this.name}-${placement}`,
        default: this.props.default === true && placement === placements.at(-1),
        labels: { [`${xrd.group}/backing`]: this.platform, [`${xrd.group}/placement`]: placement },
      });
      this.made.push(composition);
      this.fill(composition, placement, compose);
    }
    const names = this.made.map((one) => one.name);
    xrd.addRules(...editRules(xrd.engine === 'postgres' ? refuse : { size: refuse.size }, names));
    xrd._addBacking(this.platform, this.composition.name);
  }

  private fill(
    composition: Composition<SpecSchema<TEngine, TFields>, StatusSchema>,
    placement: Placement['id'],
    compose: BackingOffer<TEngine, TResources>['compose'],
  ): void {
    const { xrd, extend } = this.props;
    const engine = ENGINES[xrd.engine];
    // PostgreSQL's spec has every field that is read here, and only `database` is not in every engine's.
    const base = composition as unknown as Composition<SpecSchema<'postgres'>, StatusSchema>;
    const { spec, metadata } = base.xr;
    const database = xrd.engine === 'postgres' ? spec.database : '0';
    const name = engine.stem(metadata.name);
    const target = placement === 'remote' ? { among: xrd.targets, name: spec.target } : undefined;
    const destination = new Destination(base, target);
    const { labels } = podLabels(xrd, metadata.name, 'database');
    const site = { scope: base, destination, name, labels, database, existingSecret: spec.existingSecret };

    const credentials = (options: CredentialsOptions) => new Credentials(site, options);
    const result = compose({ composition, spec, destination, name, credentials } as unknown as BackingContext<TEngine>);
    const { host, port, tls, caCertificate = '', servers } = result;
    if (!(result.credentials instanceof Credentials) || !result.credentials._isIn(base)) {
      throw new Error(`${composition.node.path}: it has no Secret. Call the context's credentials(), and return that.`);
    }
    const { username, secretName, secret } = result.credentials;

    const prober = composeProber(base, destination, servers, {
      ...{ name, secretName, script: engine.logIn },
      image: this.props.proberImage ?? result.proberImage ?? engine.clientImage,
      env: engine.clientEnv({ host, port, database, username, tls }),
    });
    base.status({ host, port, database, username, secretName, target: destination.name, tls, caCertificate });
    extend?.({ ...result.resources, composition, xr: composition.xr, destination, credentials: secret, prober });
  }
}
