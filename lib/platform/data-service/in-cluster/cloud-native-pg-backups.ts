import {
  ObjectStore,
  type ObjectStoreSpecConfiguration,
} from '../../../../imports/kinds/barmancloud.cnpg.io/v1/ObjectStore';
import type {
  Cluster,
  ClusterSpec,
  ClusterSpecBootstrapRecovery,
} from '../../../../imports/kinds/postgresql.cnpg.io/v1/Cluster';
import { ScheduledBackup } from '../../../../imports/kinds/postgresql.cnpg.io/v1/ScheduledBackup';
import {
  and,
  eq,
  type Expr,
  find,
  get,
  ifPresent,
  includes,
  type Input,
  isPresent,
  ne,
  not,
  optional,
  orElse,
  Readiness,
  regexFind,
  str,
  when,
} from '../../../core';
import type { Composed } from '../../composed';
import type { BackingContext } from '../backing-contract';
import type { RestoreFrom } from '../restore';

export interface CloudNativePgBackups {
  /**
   * Where backups go, and how to log in there, as in an ObjectStore of the Barman Cloud Plugin. Each namespace gets a
   * folder under `destinationPath`. A Secret that this names must be in the XR's namespace, beside the Cluster.
   */
  readonly store: Omit<ObjectStoreSpecConfiguration, 'serverName'>;

  /**
   * When to take a whole backup, in cron's five fields. Changes are archived in between.
   *
   * @default '0 2 * * *'
   */
  readonly schedule?: string;

  /**
   * How many days back a restore can go.
   *
   * @default 30
   */
  readonly retentionDays?: number;
}

type Context = Pick<BackingContext<'postgres'>, 'composition' | 'destination' | 'spec'>;

const PLUGIN = 'barman-cloud.cloudnative-pg.io';

/** What is wrong with the settings. */
export function checkBackups({ store, schedule, retentionDays = 30 }: CloudNativePgBackups): string | undefined {
  if (schedule !== undefined && schedule.trim().split(/\s+/).length !== 5) {
    return `backups.schedule is "${schedule}". Give cron's five fields, such as '0 2 * * *'.`;
  }
  if (!Number.isInteger(retentionDays) || retentionDays < 1) {
    return `backups.retentionDays is ${retentionDays}. Give a whole number from 1.`;
  }
  if (store.s3Credentials ?? store.azureCredentials ?? store.googleCredentials) return undefined;
  return 'backups.store has no way to log in. Give it s3Credentials, azureCredentials or googleCredentials.';
}

/** The archive of one Cluster, and the store that holds it. */
export class Archive {
  readonly store: Composed<typeof ObjectStore>;

  /** A major upgrade makes a new database system, whose files would overwrite the old one's. So it gets a new name. */
  private readonly name: Expr<string>;

  constructor(
    private readonly context: Context,
    private readonly options: CloudNativePgBackups,
    cluster: { readonly name: Expr<string>; readonly retain: boolean },
  ) {
    const { composition, destination, spec } = context;
    const { store, retentionDays = 30 } = options;
    const destinationPath = str`${store.destinationPath.replace(/\/+$/, '')}/${composition.xr.metadata.namespace}`;
    this.name = str`${cluster.name}.${spec.database}.${spec.version}`;
    this.store = destination.resource(
      'object-store',
      ObjectStore,
      {
        metadata: { name: cluster.name },
        spec: { configuration: { ...store, destinationPath }, retentionPolicy: `${retentionDays}d` },
      },
      { retain: cluster.retain, readiness: Readiness.successfulCreate() },
    );
  }

  get plugins(): Input<ClusterSpec['plugins']> {
    return [{ ...this.reference(this.name), isWALArchiver: true }];
  }

  /** For the `externalClusters` of a Cluster that is restored. */
  source(restoreFrom: Expr<RestoreFrom>): Input<ClusterSpec['externalClusters']> {
    const { composition, spec } = this.context;
    // Under another name, the operator would add an empty database beside the restored one.
    const archived = orElse(regexFind(orElse(restoreFrom.archive, ''), /^[^.]+\.([^.]+)\.\d+$/, 1), spec.database);
    composition.assert(
      eq(archived, spec.database),
      str`That archive holds the database ${archived}. Create the XR again with database: ${archived}.`,
    );
    return ifPresent(restoreFrom, ({ archive }) => [{ name: 'archive', plugin: this.reference(archive) }]);
  }

  /** Composes the schedule, and says on the XR whether backups work. */
  backUp(server: Composed<typeof Cluster>): Composed<typeof ScheduledBackup> {
    const { destination, spec } = this.context;
    const { schedule = '0 2 * * *' } = this.options;
    this.report(server);
    return destination.resource(
      'scheduled-backup',
      ScheduledBackup,
      {
        // A new version replaces it, and so the new archive gets its first backup at once.
        metadata: { name: server.name, labels: { 'app.kubernetes.io/version': spec.version } },
        spec: {
          cluster: { name: server.name },
          schedule: `0 ${schedule.trim()}`,
          immediate: true,
          method: 'plugin',
          pluginConfiguration: { name: PLUGIN },
          // A standby's backup cannot be restored until the primary has archived its next file.
          target: 'primary',
          backupOwnerReference: 'cluster',
        },
      },
      { replaceOnChange: true, updateAfter: [server], readiness: Readiness.successfulCreate() },
    );
  }

  private reference(serverName: Expr<string>) {
    return { name: PLUGIN, parameters: { barmanObjectName: this.store.name, serverName } };
  }

  private report(server: Composed<typeof Cluster>): void {
    const failure = find(optional(server.observed.status.conditions), ({ type, status, reason }) =>
      and(
        includes(['ContinuousArchiving', 'LastBackupSucceeded'], type),
        eq(status, 'False'),
        ne(reason, 'BackupStarted'),
      ),
    );
    const hasBackup = isPresent(
      get(optional(this.store.observed.status.serverRecoveryWindow), this.name).lastSuccessfulBackupTime,
    );
    this.context.composition.condition('BackupsWork', {
      status: and(hasBackup, not(isPresent(failure))),
      reason: when(isPresent(failure), 'BackupFailed', when(hasBackup, 'BackedUp', 'NoBackupYet')),
      message: ifPresent(
        failure,
        ({ message }) => str`Writing to the archive ${this.name} fails: ${message}`,
        str`The archive is ${this.name}.`,
      ),
    });
  }
}

/** How far a restore goes. */
export function recoveryTarget({
  backup,
  time,
}: Expr<NonNullable<RestoreFrom>>): Input<ClusterSpecBootstrapRecovery['recoveryTarget']> {
  return ifPresent(
    backup,
    (backupID) => ({ backupID, targetImmediate: true }),
    ifPresent(time, (targetTime) => ({ targetTime })),
  );
}
