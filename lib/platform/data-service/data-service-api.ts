import type { Construct } from 'constructs';
import type { z } from 'zod';
import { type Expr, type ProviderConfigTarget, Xrd, type XrdProps } from '../../core';
import { type Placement, placements, type PlatformApiProps } from '../platform-api';
import type { DataServiceEngine, SpecSchema, StatusSchema } from './engine';
import { type RestoreFrom, restoreFrom } from './restore';

/** The name of the backing that runs the server in a StatefulSet. */
export const IN_CLUSTER = 'in-cluster';

/** What a backing knows of a `DataServiceXrd`: all of it but the in-cluster backing that it starts with. */
export abstract class DataServiceApi<TEngine extends DataServiceEngine, TFields extends z.ZodRawShape> extends Xrd<
  SpecSchema<TEngine, TFields>,
  StatusSchema
> {
  readonly engine: TEngine;
  readonly targets: readonly ProviderConfigTarget[];

  /** @internal */
  readonly _placements: readonly Placement[];

  private readonly prefix: string;
  private readonly hasRestoreFrom: boolean;
  /** The composition that each backing would have as the default. */
  private readonly backings = new Map<string, string>();

  /** @internal */
  protected constructor(
    scope: Construct,
    id: string,
    props: XrdProps<SpecSchema<TEngine, TFields>, StatusSchema> & PlatformApiProps & { readonly engine: TEngine },
  ) {
    super(scope, id, props);
    this.engine = props.engine;
    this.targets = props.targets ?? [];
    this._placements = placements(props, this.node.path);
    this.prefix = props.compositionPrefix ?? props.kind.toLowerCase();
    this.hasRestoreFrom = (props.spec.shape as z.ZodRawShape).restoreFrom === restoreFrom;
  }

  /**
   * The library's field, if the API has it. A team's own field of that name is left alone.
   * @internal
   */
  _restoreFrom(spec: object): Expr<RestoreFrom> | undefined {
    return this.hasRestoreFrom ? (spec as { restoreFrom: Expr<RestoreFrom> }).restoreFrom : undefined;
  }

  /** @internal */
  _backingName(platform: string): string {
    return platform === IN_CLUSTER ? this.prefix : `${this.prefix}-${platform}`;
  }

  /** @internal */
  _addBacking(platform: string, composition: string): void {
    this.backings.set(platform, composition);
  }

  protected override fallbackComposition(): string | undefined {
    const [only, ...others] = this.backings.values();
    return this.backings.get(IN_CLUSTER) ?? (others.length === 0 ? only : undefined);
  }
}
