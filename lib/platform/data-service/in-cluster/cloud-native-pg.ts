import type { Construct } from 'constructs';
import type { z } from 'zod';
import { Cluster } from '../../../../imports/kinds/postgresql.cnpg.io/v1/Cluster';
import { dnsLabel, gte, type LiveObject, match, orElse, Readiness, str } from '../../../core';
import { Backing } from '../backing';
import type { BackingProps } from '../backing-contract';
import { NO_DOWNGRADE } from '../edits';
import type { NoFields } from '../engine';
import { type SizeChanges, sizeTable, type SizeTable } from '../sizes';
import type { Composed } from '../../composed';

export interface CloudNativePgSize {
  /** More than one gives a standby that takes over. */
  readonly instances: number;
  readonly cpu: string;
  readonly memory: string;
  readonly storageGb: number;
}

const SIZES: SizeTable<CloudNativePgSize> = {
  small: { instances: 1, cpu: '250m', memory: '512Mi', storageGb: 5 },
  medium: { instances: 2, cpu: '1', memory: '2Gi', storageGb: 20 },
  large: { instances: 3, cpu: '2', memory: '8Gi', storageGb: 100 },
};

export interface CloudNativePgResources {
  readonly server: Composed<typeof Cluster>;
}

export interface CloudNativePgProps<TFields extends z.ZodRawShape = NoFields> extends BackingProps<
  'postgres',
  TFields,
  CloudNativePgResources
> {
  /** @default - 1, 2 and 3 instances, each the size of the in-cluster backing's */
  readonly sizes?: SizeChanges<CloudNativePgSize>;

  /** @default - the cluster's default */
  readonly storageClassName?: string;

  /**
   * The repository of the operator's images, or of a mirror. Its tags are such as `17-standard-bookworm`.
   *
   * @default 'ghcr.io/cloudnative-pg/postgresql'
   */
  readonly imageRepository?: string;

  /**
   * Leaves the Cluster, and so its volumes, when the XR is deleted. Only a Cluster on a target can be left, so while
   * this is true there is no local composition.
   *
   * @default true
   */
  readonly retain?: boolean;
}

type Types = NonNullable<typeof Cluster.types>;

// Ready stays True while a standby is down.
const HAS_ALL_INSTANCES = Readiness.rule<LiveObject<Types['body'], Types['status']>>(
  ({ spec, status }) => gte(orElse(status.readyInstances, spec.instances), spec.instances),
  'not all of its instances are ready',
);

/** PostgreSQL as a Cluster of CloudNativePG. The operator must be installed where it runs. */
export class CloudNativePg<TFields extends z.ZodRawShape = NoFields> extends Backing<
  'postgres',
  TFields,
  CloudNativePgResources
> {
  constructor(scope: Construct, id: string, props: CloudNativePgProps<TFields>) {
    super(scope, id, props, { engine: 'postgres', name: 'cnpg' });
    const { retain = true, storageClassName, imageRepository = 'ghcr.io/cloudnative-pg/postgresql' } = props;
    if (retain && props.xrd.targets.length === 0) {
      throw new Error(
        `${this.node.path}: in the control plane, deleting an XR deletes its Cluster and the data. Accept that with ` +
          `retain: false, or give ${props.xrd.kind} a target, which may be an in-cluster one.`,
      );
    }
    const sizes = sizeTable(SIZES, props.sizes);

    this.offer({
      local: !retain,
      refuse: {
        version: NO_DOWNGRADE,
        size: (from, to) => (sizes[to].storageGb < sizes[from].storageGb ? 'its volumes cannot shrink' : undefined),
      },
      compose: ({ composition, destination, spec, name, credentials: composeCredentials }) => {
        const size = match(spec.size, sizes);
        const credentials = composeCredentials({
          username: spec.database,
          rotates: true,
          type: 'kubernetes.io/basic-auth',
          labels: { 'cnpg.io/reload': 'true' },
        });
        const secret = { name: credentials.secretName };
        const server = destination.resource(
          'cluster',
          Cluster,
          {
            metadata: { name: dnsLabel(name, 50) },
            spec: {
              instances: size.instances,
              imageName: str`${imageRepository}:${spec.version}-standard-bookworm`,
              bootstrap: { initdb: { database: spec.database, owner: spec.database, secret } },
              // A managed role follows the Secret, also in a Cluster that has outlived its first one.
              managed: { roles: [{ name: spec.database, login: true, passwordSecret: secret }] },
              storage: { size: str`${size.storageGb}Gi`, storageClass: storageClassName },
              resources: { requests: { cpu: size.cpu, memory: size.memory }, limits: { memory: size.memory } },
            },
          },
          {
            retain,
            dependsOn: [credentials.secret],
            readiness: Readiness.all(Readiness.condition(), HAS_ALL_INSTANCES),
          },
        );
        const host = str`${server.name}-rw.${composition.xr.metadata.namespace}.svc`;
        return { host, port: 5432, tls: true, credentials, servers: [server], resources: { server } };
      },
    });
  }
}
