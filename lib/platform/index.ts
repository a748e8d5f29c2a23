export {
  Backing,
  type BackingContext,
  type BackingOffer,
  type BackingParts,
  type BackingProps,
  type BackingResult,
} from './data-service/backing';
export { AwsPostgres, type AwsPostgresProps } from './data-service/cloud/aws-postgres';
export { AwsRedis, type AwsRedisProps } from './data-service/cloud/aws-redis';
export { AzurePostgres, type AzurePostgresProps } from './data-service/cloud/azure-postgres';
export { AzureRedis, type AzureRedisProps } from './data-service/cloud/azure-redis';
export { GcpPostgres, type GcpPostgresProps } from './data-service/cloud/gcp-postgres';
export { GcpRedis, type GcpRedisProps } from './data-service/cloud/gcp-redis';
export { DataServiceXrd, type DataServiceXrdProps } from './data-service/data-service-xrd';
export type { DataServiceEngine } from './data-service/engine';
export { CloudNativePg, type CloudNativePgProps } from './data-service/in-cluster/cloud-native-pg';
export type { InClusterPostgresOptions } from './data-service/in-cluster/postgres';
export type { InClusterRedisOptions } from './data-service/in-cluster/redis';
export type { DataServiceStatus } from './data-service/schema';
export type { DataServiceSize } from './data-service/sizes';
export { Destination } from './destination';
export type { PlatformApiProps } from './targets';
export type { WorkloadResources } from './workload/compose';
export type { DataServiceKind } from './workload/wiring';
export { type WorkloadParts, WorkloadXrd, type WorkloadXrdProps } from './workload/workload-xrd';
