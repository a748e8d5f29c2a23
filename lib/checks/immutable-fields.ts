import { parseQuantity } from '../schema/quantity';
import { changedFields, type FieldChange, valueAt } from '../simulator/field-path';
import { groupKind, type KubeObject, type TypeName } from '../simulator/object';
import { equal } from '../simulator/values';

/** Fields that the API server, or an operator's webhook, refuses to change. */
const REFUSED_AT_ADMISSION: Readonly<Record<string, string>> = {
  'Deployment.apps': 'spec.selector',
  'DaemonSet.apps': 'spec.selector',
  'ReplicaSet.apps': 'spec.selector',
  'StatefulSet.apps': 'spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy',
  'Job.batch': 'spec.template spec.selector spec.completionMode spec.podFailurePolicy',
  'RoleBinding.rbac.authorization.k8s.io': 'roleRef',
  'ClusterRoleBinding.rbac.authorization.k8s.io': 'roleRef',
  'StorageClass.storage.k8s.io': 'provisioner parameters reclaimPolicy volumeBindingMode',
  'PriorityClass.scheduling.k8s.io': 'value preemptionPolicy',
  'IngressClass.networking.k8s.io': 'spec.controller',
  'Cluster.postgresql.cnpg.io': 'spec.postgresUID spec.postgresGID',
  PersistentVolumeClaim: 'spec.accessModes spec.storageClassName spec.volumeMode spec.selector spec.dataSource',
  Secret: 'type',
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
  PersistentVolumeClaim: 'spec.resources.requests.storage',
  'Cluster.postgresql.cnpg.io': 'spec.storage.size',
  'Instance.redis.gcp': 'spec.forProvider.redisVersion',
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

/** The paths of a kind that keep the value they were created with. */
export function immutablePaths(type: TypeName): string[] {
  const kind = kindOf(type);
  return [...words(REFUSED_AT_ADMISSION[kind]), ...refusedByProvider(kind)];
}

/** The differences between two versions of a resource that can never be applied to it. */
export function immutableChanges(before: KubeObject, after: KubeObject): FieldChange[] {
  const kind = kindOf(after);
  const sealed = before.immutable === true && ['Secret', 'ConfigMap'].includes(kind);
  const at = (path: string): FieldChange => ({ path, before: valueAt(before, path), after: valueAt(after, path) });
  const wasSet = ({ before: old, after: now }: FieldChange) => old !== undefined && now !== undefined;

  return [
    ...[...words(REFUSED_AT_ADMISSION[kind]), ...(sealed ? ['data', 'binaryData', 'immutable'] : [])].map(at),
    // A field that is no longer sent keeps the value that it has.
    ...refusedByProvider(kind)
      .map(at)
      .filter((field) => field.after !== undefined),
    ...(kind === 'Service' ? [at('spec.clusterIP')] : []).filter(
      (field) => wasSet(field) || (field.after === 'None' && field.before === undefined),
    ),
    ...words(GROW_ONLY[kind])
      .map(at)
      .filter((field) => magnitude(field.after) < magnitude(field.before)),
  ]
    .filter((field) => !equal(field.before, field.after))
    .flatMap((field) => changedFields(field.before, field.after, field.path));
}
