import type { Construct } from 'constructs';
import type { z } from 'zod';
import type { ObjectStore } from '../../../../imports/kinds/barmancloud.cnpg.io/v1/ObjectStore';
import type { ScheduledBackup } from '../../../../imports/kinds/postgresql.cnpg.io/v1/ScheduledBackup';
import { Cluster } from '../../../../imports/kinds/postgresql.cnpg.io/v1/Cluster';
import {
  dnsLabel,
  eq,
  type Expr,
  gte,
  ifPresent,
  isPresent,
  json,
  type LiveObject,
  match,
  not,
  orElse,
  Readiness,
  sha256,
  startsWith,
  str,
  truncate,
  when,
} from '../../../core';
import { Backing } from '../backing';
import type { BackingProps } from '../backing-contract';
import { NO_DOWNGRADE } from '../edits';
import type { NoFields } from '../engine';
import { type SizeChanges, sizeTable, type SizeTable } from '../sizes';
import type { Composed } from '../../composed';
import { type RestoreFrom, restoreFrom } from '../restore';
import { Archive, checkBackups, type CloudNativePgBackups, recoveryTarget } from './cloud-native-pg-backups';

export interface CloudNativePgSize {
  /** The number of instances. With more than one, a standby takes over if the primary fails. */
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
  /** The store that holds the backups. It and `scheduledBackup` are there only if `backups` is set. */
  readonly objectStore?: Composed<typeof ObjectStore>;
  readonly scheduledBackup?: Composed<typeof ScheduledBackup>;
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
   * The repository of the operator's images, or of a mirror. Its tags look like `17-standard-bookworm`.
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

  /**
   * Backs each database up to an object store. The Barman Cloud Plugin must be installed beside the operator.
   *
   * @default - no backups
   */
  readonly backups?: CloudNativePgBackups;
}

type Types = NonNullable<typeof Cluster.types>;
type Live = LiveObject<Types['body'], Types['status']>;

// Ready records no generation, and stays True while a standby is down. The first rule that fails gives the reason.
const WORKS = Readiness.all(
  Readiness.rule<Live>(
    ({ spec, status }) => eq(orElse(status.pgDataImageInfo.image, spec.imageName), spec.imageName),
    'its data has not been upgraded to the new version',
  ),
  Readiness.condition(),
  Readiness.rule<Live>(
    ({ spec, status }) => gte(orElse(status.readyInstances, spec.instances), spec.instances),
    'not all of its instances are ready',
  ),
  Readiness.rule<Live>(({ status }) => not(isPresent(status.resizingPVC)), 'its volumes are being resized'),
);

/** A restored database gets a name of its own, or it would take over a retained Cluster and restore nothing. */
function clusterName(name: Expr<string>, from: Expr<RestoreFrom> | undefined): Expr<string> {
  const whole = from ? ifPresent(from, (one) => str`${name}-${truncate(sha256(json(one)), 6)}`, name) : name;
  return dnsLabel(whole, 50);
}

/** PostgreSQL as a Cluster of CloudNativePG. The operator must be installed where it runs. */
export class CloudNativePg<TFields extends z.ZodRawShape = NoFields> extends Backing<
  'postgres',
  TFields,
  CloudNativePgResources
> {
  /** Give this to the API as `fields: { restoreFrom: CloudNativePg.restoreFrom }`, and an XR can start from a backup. */
  static readonly restoreFrom = restoreFrom;

  constructor(scope: Construct, id: string, props: CloudNativePgProps<TFields>) {
    super(scope, id, props, { engine: 'postgres', name: 'cnpg' });
    const { retain = true, backups, storageClassName, imageRepository = 'ghcr.io/cloudnative-pg/postgresql' } = props;
    if (retain && props.xrd.targets.length === 0) {
      throw new Error(
        `${this.node.path}: in the control plane, deleting an XR deletes its Cluster and the data. Accept that with ` +
          `retain: false, or give ${props.xrd.kind} a target, which may be an in-cluster one.`,
      );
    }
    const problem = backups && checkBackups(backups);
    if (problem) throw new Error(`${this.node.path}: ${problem}`);
    const sizes = sizeTable(SIZES, props.sizes);

    this.offer({
      local: !retain,
      restores: backups !== undefined,
      refuse: {
        version: NO_DOWNGRADE,
        size: (from, to) => (sizes[to].storageGb < sizes[from].storageGb ? 'its volumes cannot shrink' : undefined),
      },
      compose: (context) => {
        const { composition, destination, spec, credentials: composeCredentials } = context;
        composition.assert(
          not(startsWith(spec.database, 'cnpg_')),
          'CloudNativePG reserves names that start with cnpg_. Create the XR again with another database.',
        );
        const from = backups && props.xrd._restoreFrom(spec);
        const name = clusterName(context.name, from);
        const archive = backups && new Archive(context, backups, { name, retain });
        const size = match(spec.size, sizes);
        const credentials = composeCredentials({
          username: spec.database,
          rotates: true,
          type: 'kubernetes.io/basic-auth',
          labels: { 'cnpg.io/reload': 'true' },
        });
        const secret = { name: credentials.secretName };
        const application = { database: spec.database, owner: spec.database, secret };
        const server = destination.resource(
          'cluster',
          Cluster,
          {
            metadata: { name },
            spec: {
              instances: size.instances,
              imageName: str`${imageRepository}:${spec.version}-standard-bookworm`,
              bootstrap: {
                initdb: from ? when(not(isPresent(from)), application) : application,
                recovery:
                  from &&
                  ifPresent(from, (one) => ({
                    ...application,
                    source: 'archive',
                    recoveryTarget: recoveryTarget(one),
                  })),
              },
              externalClusters: from && archive?.source(from),
              plugins: archive?.plugins,
              // A managed role follows the Secret, also in a Cluster that has outlived its first one.
              managed: { roles: [{ name: spec.database, login: true, passwordSecret: secret }] },
              storage: { size: str`${size.storageGb}Gi`, storageClass: storageClassName },
              resources: { requests: { cpu: size.cpu, memory: size.memory }, limits: { memory: size.memory } },
            },
          },
          {
            retain,
            dependsOn: [credentials.secret, ...(archive ? [archive.store] : [])],
            readiness: WORKS,
          },
        );
        const resources = { server, objectStore: archive?.store, scheduledBackup: archive?.backUp(server) };
        const host = str`${server.name}-rw.${composition.xr.metadata.namespace}.svc`;
        return { host, port: 5432, tls: true, credentials, servers: [server], resources };
      },
    });
  }
}
