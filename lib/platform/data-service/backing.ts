import { Construct } from 'constructs';
import type { z } from 'zod';
import { Composition, isPresent, not } from '../../core';
import { Destination } from '../destination';
import { podLabels } from '../pods';
import type { Placement } from '../platform-api';
import type { BackingContext, BackingOffer, BackingProps } from './backing-contract';
import { BackingCredentials, type BackingCredentialsOptions } from './credentials';
import { editRules, noRotation } from './edits';
import { type DataServiceEngine, ENGINES, type NoFields, type SpecSchema, type StatusSchema } from './engine';
import { composeProber } from './prober';
import { redisFields } from './schema';
import { secretVersionStatus } from './secret-version';

/**
 * One way to build a data service, such as on one cloud. A subclass calls `offer()` with what is particular to its
 * platform. This class adds what every backing shares: the compositions, the status, and the prober, which is a
 * Deployment that is ready only while it can log in.
 */
export abstract class Backing<
  TEngine extends DataServiceEngine,
  TFields extends z.ZodRawShape = NoFields,
  TResources = unknown,
> extends Construct {
  /** The prefix of its compositions' names. */
  readonly name: string;

  private readonly made: Composition[] = [];
  private readonly platform: string;

  /** @param platform - The engine that it runs, and the default of `props.name`. */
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

  /** Creates the backing's compositions. Call it once, in the constructor of a subclass. */
  protected offer({ refuse = {}, local = true, restores = false, compose }: BackingOffer<TEngine, TResources>): void {
    const { xrd } = this.props;
    const placements = xrd._placements.filter((placement) => local || placement !== 'local');
    if (placements.length === 0) {
      throw new Error(
        `${this.node.path}: this backing runs only on a target, and ${xrd.kind} has none. ` +
          'Set targets on its DataServiceXrd.',
      );
    }
    const unrotated: string[] = [];
    for (const placement of placements) {
      const composition = new Composition(this, placement, {
        xrd,
        name: `${this.name}-${placement}`,
        default: this.props.default === true && placement === placements.at(-1),
        labels: { [`${xrd.group}/backing`]: this.platform, [`${xrd.group}/placement`]: placement },
      });
      this.made.push(composition);
      const from = restores ? undefined : xrd._restoreFrom(composition.xr.spec);
      if (from) {
        const message =
          'This backing cannot restore. Create the XR again with another composition, or without restoreFrom.';
        composition.assert(not(isPresent(from)), message);
      }
      if (!this.fill(composition, placement, compose).rotation) unrotated.push(composition.name);
    }
    const names = this.made.map((one) => one.name);
    xrd.addRules(...editRules(xrd.engine === 'postgres' ? refuse : { size: refuse.size }, names));
    if (this.hasRotationField && unrotated.length > 0) xrd.addRules(noRotation(this.platform, unrotated));
    xrd._addBacking(this.platform, this.composition.name);
  }

  private get hasRotationField(): boolean {
    return (this.props.xrd.spec.shape as z.ZodRawShape).passwordRotation === redisFields.passwordRotation;
  }

  private fill(
    composition: Composition<SpecSchema<TEngine, TFields>, StatusSchema>,
    placement: Placement,
    compose: BackingOffer<TEngine, TResources>['compose'],
  ): BackingCredentials {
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
    const { existingSecret } = spec;
    const passwordRotation = () => (this.hasRotationField ? spec.passwordRotation : undefined);
    const site = { scope: base, destination, name, labels, database, existingSecret, passwordRotation };

    const credentials = (options: BackingCredentialsOptions) => new BackingCredentials(site, options);
    const result = compose({ composition, spec, destination, name, credentials } as unknown as BackingContext<TEngine>);
    const { host, port, tls, caCertificate = '', servers } = result;
    if (!(result.credentials instanceof BackingCredentials) || !result.credentials._isIn(base)) {
      throw new Error(`${composition.node.path}: it has no Secret. Call the context's credentials(), and return that.`);
    }
    const { username, secretName, secret, rotation } = result.credentials;

    const prober = composeProber(base, destination, servers, {
      name,
      secretName,
      script: engine.logIn,
      image: this.props.proberImage ?? result.proberImage ?? engine.clientImage,
      env: engine.clientEnv({ host, port, database, username, tls }),
    });
    // A new pod has the new password at once, and the old one may count as logged in for a minute.
    if (rotation) prober.restartOn({ rotation });
    base.status(secretVersionStatus(destination, result.credentials, { name, labels, metadata }));
    base.status({ host, port, database, username, secretName, target: destination.name, tls, caCertificate });
    extend?.({ ...result.resources, composition, xr: composition.xr, destination, credentials: secret, prober });
    return result.credentials;
  }
}
