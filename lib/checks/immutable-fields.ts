import { changedFields, type FieldChange, valueAt } from '../kubernetes/field-path';
import { refusedChanges } from '../kubernetes/immutable-fields';
import { builtInKind } from '../kubernetes/kinds';
import { groupKind, type KubeObject, type TypeName } from '../kubernetes/manifest';
import { parseQuantity } from '../kubernetes/quantity';
import { equal } from '../kubernetes/values';

/** Fields that an operator's webhook refuses to change. */
const REFUSED_BY_WEBHOOK: Readonly<Record<string, string>> = {
  'Cluster.postgresql.cnpg.io': 'spec.postgresUID spec.postgresGID',
};

/** Fields of `spec.forProvider`. The API server takes the edit, and then the provider refuses it for good. */
const REFUSED_BY_PROVIDER: Readonly<Record<string, string>> = {
  'ResourceGroup.azure': 'location',
  'FlexibleServer.dbforpostgresql.azure': `location resourceGroupName delegatedSubnetId geoRedundantBackupEnabled
    customerManagedKey sourceServerId pointInTimeRestoreTimeInUtc`,
  'FlexibleServerDatabase.dbforpostgresql.azure': 'serverId charset collation',
  'FlexibleServerFirewallRule.dbforpostgresql.azure': 'serverId',
  'ManagedRedis.cache.azure': 'location resourceGroupName highAvailabilityEnabled defaultDatabase.clusteringPolicy',
  'DatabaseInstance.sql.gcp': 'region project encryptionKeyName settings.collation settings.diskType',
  'Database.sql.gcp': 'instance project',
  'User.sql.gcp': 'instance host type project',
  'ServiceAccount.cloudplatform.gcp': 'project',
  'ProjectIAMMember.cloudplatform.gcp': 'project role member condition',
  'ServiceAccountIAMMember.cloudplatform.gcp': 'serviceAccountId role member condition',
  'Instance.redis.gcp': `tier region locationId alternativeLocationId authorizedNetwork connectMode reservedIpRange
    transitEncryptionMode customerManagedKey project`,
  'Bucket.storage.gcp': 'location project enableObjectRetention hierarchicalNamespace customPlacementConfig',
  'BucketIAMMember.storage.gcp': 'bucket role member condition',
  'Instance.rds.aws': `region engine dbName username storageEncrypted kmsKeyId availabilityZone snapshotIdentifier
    characterSetName timezone backupTarget`,
  'ReplicationGroup.elasticache.aws': `region atRestEncryptionEnabled kmsKeyId subnetGroupName port networkType
    dataTieringEnabled snapshotName snapshotArns globalReplicationGroupId`,
  'Role.iam.aws': 'path',
  'RolePolicy.iam.aws': 'role',
  'RolePolicyAttachment.iam.aws': 'role policyArn',
  'Bucket.s3.aws': 'region objectLockEnabled',
  'PodIdentityAssociation.eks.aws': 'clusterName namespace serviceAccount',
};

/** Fields that may grow and never shrink. */
const GROW_ONLY: Readonly<Record<string, string>> = {
  'Cluster.postgresql.cnpg.io': 'spec.storage.size',
  'Instance.redis.gcp': 'spec.forProvider.redisVersion',
  'Instance.rds.aws': 'spec.forProvider.allocatedStorage',
  'FlexibleServer.dbforpostgresql.azure': 'spec.forProvider.storageMb',
  'DatabaseInstance.sql.gcp': 'spec.forProvider.settings.diskSize',
};

const words = (text = ''): string[] => text.split(/\s+/).filter(Boolean);

function magnitude(value: unknown): number {
  const version = /^REDIS_(\d+)_(\d*)/.exec(String(value));
  if (version) return Number(version[1]) * 100 + Number(version[2]);
  return Number(parseQuantity(String(value)));
}

// The namespaced and the cluster-scoped form of a managed resource are the same thing in the cloud.
const kindOf = (type: TypeName) => groupKind(type).replace(/(\.m)?\.upbound\.io$/, '');

const refusedByProvider = (kind: string) =>
  words(REFUSED_BY_PROVIDER[kind]).map((field) => `spec.forProvider.${field}`);

/** Whether the tables above have a kind, so that its other fields are known to be updated in place. */
export function hasKnownUpdates(type: TypeName): boolean {
  return [REFUSED_BY_WEBHOOK, REFUSED_BY_PROVIDER].some((table) => Object.hasOwn(table, kindOf(type)));
}

/** The paths of a kind that keep the value they were created with. */
export function immutablePaths(type: TypeName): string[] {
  const kind = kindOf(type);
  const builtIn = (builtInKind(type)?.immutable ?? []).map(({ path }) => path);
  return [...builtIn, ...words(REFUSED_BY_WEBHOOK[kind]), ...refusedByProvider(kind)];
}

/** The differences between two versions of a resource that can never be applied to it. */
export function immutableChanges(before: KubeObject, after: KubeObject): FieldChange[] {
  const kind = kindOf(after);
  const at = (path: string): FieldChange => ({ path, before: valueAt(before, path), after: valueAt(after, path) });

  return [
    ...refusedChanges(before, after),
    ...words(REFUSED_BY_WEBHOOK[kind]).map(at),
    // A field that is no longer sent keeps the value that it has.
    ...refusedByProvider(kind)
      .map(at)
      .filter((field) => field.after !== undefined),
    ...words(GROW_ONLY[kind])
      .map(at)
      .filter((field) => magnitude(field.after) < magnitude(field.before)),
  ]
    .filter((field) => !equal(field.before, field.after))
    .flatMap((field) => changedFields(field.before, field.after, field.path));
}
