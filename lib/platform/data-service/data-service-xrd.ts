import type { Construct } from 'constructs';
import { z } from 'zod';
import type { ProviderConfigTarget } from '../../core';
import { type PlatformApiProps, targetField, withFields } from '../platform-api';
import { DataServiceApi, IN_CLUSTER } from './data-service-api';
import { type DataServiceEngine, ENGINES, type Fields, type NoFields } from './engine';
import { InClusterPostgres, type InClusterPostgresOptions } from './in-cluster/postgres';
import { InClusterRedis, type InClusterRedisOptions } from './in-cluster/redis';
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
> extends DataServiceApi<TEngine, TFields> {
  // Declared again for the API reference, which lists only what is exported.
  declare readonly engine: TEngine;
  declare readonly targets: readonly ProviderConfigTarget[];

  constructor(scope: Construct, id: string, props: DataServiceXrdProps<TEngine, TFields>) {
    const where = `${scope.node.path}/${id}`;
    const { kind = 'DataService', engine = 'postgres' as TEngine, inCluster = {} } = props;
    if (!Object.hasOwn(ENGINES, engine)) throw new Error(`${where}: engine is "${engine}". Use 'postgres' or 'redis'.`);
    // A team may have had a field of this name before the API did.
    const { passwordRotation, ...fields } = ENGINES[engine].fields;
    const rotation = props.fields && 'passwordRotation' in props.fields ? {} : { passwordRotation };
    const ours = { ...fields, ...rotation, ...targetField(props, where) } as unknown as Fields<TEngine>;

    super(scope, id, {
      ...props,
      engine,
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

    if (inCluster === false) return;
    const InCluster = engine === 'redis' ? InClusterRedis : InClusterPostgres;
    new InCluster(this, IN_CLUSTER, { ...inCluster, xrd: this } as never);
  }
}
