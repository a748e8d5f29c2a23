import type { Construct } from 'constructs';
import { z } from 'zod';
import { Composition, type ValidationRule, Xrd } from '../../core';
import { Destination } from '../destination';
import { placements, type PlatformApiProps, type TargetField, targetField } from '../targets';
import { composePostgres, type InClusterOptions } from './in-cluster/postgres';
import { dataServiceStatus, postgresFields } from './schema';

type Spec = z.ZodObject<typeof postgresFields & { target: TargetField }>;
type Status = z.ZodObject<typeof dataServiceStatus>;

export interface DataServiceXrdProps extends PlatformApiProps {
  /** @default 'DataService' */
  readonly kind?: string;

  /**
   * Settings of the StatefulSet that runs the database.
   *
   * @default - see each setting
   */
  readonly inCluster?: InClusterOptions;
}

/** An API for databases. Each publishes a host, a port and a Secret, and is Ready only while a login with them works. */
export class DataServiceXrd extends Xrd<Spec, Status> {
  constructor(scope: Construct, id: string, props: DataServiceXrdProps) {
    const where = `${scope.node.path}/${id}`;
    const { kind = 'DataService', targets = [] } = props;
    const compositions = placements(props, kind);

    super(scope, id, {
      ...props,
      kind,
      spec: z.object({ ...postgresFields, ...targetField(props, where) }),
      status: z.object(dataServiceStatus),
      // A change of composition would delete the database.
      immutableComposition: true,
      rules: [...FIXED_IN_CLUSTER, ...(props.rules ?? [])],
      defaultComposition: props.defaultComposition ?? compositions.at(-1)?.name,
      printerColumns: [
        { name: 'TARGET', jsonPath: '.status.target' },
        { name: 'VERSION', jsonPath: '.spec.version' },
        { name: 'SIZE', jsonPath: '.spec.size' },
        ...(props.printerColumns ?? []),
      ],
    });

    for (const { id: placement, name } of compositions) {
      const composition = new Composition(this, placement, { xrd: this, name });
      const { spec } = composition.xr;
      const destination = new Destination(
        composition,
        placement === 'remote' ? { among: targets, name: spec.target } : undefined,
      );
      composition.status(
        composePostgres(composition, destination, spec, props.inCluster ?? {}).status,
      );
    }
  }
}

const FIXED_IN_CLUSTER: ValidationRule[] = [
  {
    rule: 'self.version == oldSelf.version',
    message: 'a new major version cannot start on the old files; create another database and copy the data',
    fieldPath: '.version',
  },
  {
    rule: 'self.size == oldSelf.size',
    message: "a StatefulSet's volume cannot be resized; create another database and copy the data",
    fieldPath: '.size',
  },
];
