export type { Composed } from './composed';
export type { CloudNativePgBackups } from './data-service/in-cluster/cloud-native-pg-backups';
export { Backing } from './data-service/backing';
export type {
  BackingContext,
  BackingOffer,
  BackingParts,
  BackingProps,
  BackingResult,
} from './data-service/backing-contract';
export {
  AwsPostgres,
  type AwsPostgresProps,
  type AwsPostgresSize,
  type AwsPostgresResources,
} from './data-service/cloud/aws-postgres';
export {
  AwsRedis,
  type AwsRedisProps,
  type AwsRedisSize,
  type AwsRedisResources,
} from './data-service/cloud/aws-redis';
export {
  AzurePostgres,
  type AzurePostgresProps,
  type AzurePostgresSize,
  type AzurePostgresResources,
} from './data-service/cloud/azure-postgres';
export {
  AzureRedis,
  type AzureRedisProps,
  type AzureRedisSize,
  type AzureRedisResources,
} from './data-service/cloud/azure-redis';
export {
  GcpPostgres,
  type GcpPostgresProps,
  type GcpPostgresSize,
  type GcpPostgresResources,
} from './data-service/cloud/gcp-postgres';
export {
  GcpRedis,
  type GcpRedisProps,
  type GcpRedisSize,
  type GcpRedisResources,
} from './data-service/cloud/gcp-redis';
export type { BackingCredentials, BackingCredentialsOptions } from './data-service/credentials';
export type { RefusedEdits } from './data-service/edits';
export type { InClusterResources } from './data-service/in-cluster/server';
export { DataServiceXrd, type DataServiceXrdProps } from './data-service/data-service-xrd';
export type { DataServiceEngine } from './data-service/engine';
export {
  CloudNativePg,
  type CloudNativePgProps,
  type CloudNativePgSize,
  type CloudNativePgResources,
} from './data-service/in-cluster/cloud-native-pg';
export type { InClusterPostgresOptions, InClusterPostgresSize } from './data-service/in-cluster/postgres';
export type { InClusterRedisOptions, InClusterRedisSize } from './data-service/in-cluster/redis';
export type { DataServiceStatus } from './data-service/schema';
export type { DataServiceSize } from './data-service/sizes';
export { Destination } from './destination';
export type { PlatformApiProps } from './platform-api';
export type { WorkloadResources } from './workload/compose';
export type { DataServiceKind } from './workload/wiring';
export { defineWorkloadFeature, type WorkloadFeature, type WorkloadParts } from './workload/feature';
export * as workloadFeatures from './workload/features';
export type { WorkloadPod, WorkloadPodAdditions } from './workload/pod';
export type { WorkloadRelease } from './workload/release';
export { WorkloadXrd, type WorkloadXrdProps } from './workload/workload-xrd';
