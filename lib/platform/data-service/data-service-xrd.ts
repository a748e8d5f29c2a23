import type { Construct } from 'constructs';
import { z } from 'zod';
import { type ProviderConfigTarget, Xrd } from '../../core';
import { type Placement, placements, type PlatformApiProps, targetField, withFields } from '../platform-api';
import {
  type DataServiceEngine,
  ENGINES,
  type Fields,
  type NoFields,
  type SpecSchema,
  type StatusSchema,
} from './engine';
import { InClusterPostgres, type InClusterPostgresOptions } from './in-cluster/postgres';
import { InClusterRedis, type InClusterRedisOptions } from './in-cluster/redis';
import { IN_CLUSTER } from './in-cluster/server';
import { dataServiceStatus } from './schema';

export interface DataServiceXrdProps<
  TEngine extends DataServiceEngine = 'postgres',
  TFields extends z.ZodRawShape = NoFields,
> extends PlatformApiProps {
  /** @default 'postgres' */
  readonly engine?: TEngine;

  /** @default 'DataService' */
  readonly kind?: string;

  /**
   * Your own fields of the spec. A backing reads them in `expose` or `extend`.
   *
   * @default - none
   */
  readonly fields?: TFields;

  /**
   * Settings of the backing that runs the server in a StatefulSet, or `false` to have only the backings that you add.
   *
   * @default - see each setting
   */
  readonly inCluster?:
    false | NoInfer<TEngine extends 'redis' ? InClusterRedisOptions<TFields> : InClusterPostgresOptions<TFields>>;
}

/** An API for databases or caches. Each publishes a host, a port and a Secret, and is Ready only while a login works. */
export class DataServiceXrd<
  TEngine extends DataServiceEngine = 'postgres',
  TFields extends z.ZodRawShape = NoFields,
> extends Xrd<SpecSchema<TEngine, TFields>, StatusSchema> {
  readonly engine: TEngine;
  readonly targets: readonly ProviderConfigTarget[];

  /** @internal */
  readonly _placements: readonly Placement[];

  private readonly prefix: string;
  /** The composition that each backing would have as the default. */
  private readonly backings = new Map<string, string>();

  constructor(scope: Construct, id: string, props: DataServiceXrdProps<TEngine, TFields>) {
    const where = `${scope.node.path}/${id}`;
    const { kind = 'DataService', engine = 'postgres' as TEngine, inCluster = {} } = props;
    if (!Object.hasOwn(ENGINES, engine)) throw new Error(`${where}: engine is "${engine}". Use 'postgres' or 'redis'.`);
    const ours = { ...ENGINES[engine].fields, ...targetField(props, where) } as Fields<TEngine>;

    super(scope, id, {
      ...props,
      kind,
      spec: withFields(ours, props.fields, where),
      status: z.object(dataServiceStatus),
      // A change of composition would delete the database.
      immutableComposition: true,
      printerColumns: [
        { name: 'TARGET', jsonPath: '.status.target' },
        ...(engine === 'postgres' ? [{ name: 'VERSION', jsonPath: '.spec.version' }] : []),
        { name: 'SIZE', jsonPath: '.spec.size' },
        ...(props.printerColumns ?? []),
      ],
    });
    this.engine = engine;
    this.targets = props.targets ?? [];
    this._placements = placements(props, where);
    this.prefix = props.compositionPrefix ?? kind.toLowerCase();

    if (inCluster === false) return;
    const InCluster = engine === 'redis' ? InClusterRedis : InClusterPostgres;
    new InCluster(this, IN_CLUSTER, { ...inCluster, xrd: this } as never);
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
