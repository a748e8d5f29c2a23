export { DataServiceXrd, type DataServiceXrdProps } from './data-service/data-service-xrd';
export type { InClusterOptions, InClusterSize } from './data-service/in-cluster/postgres';
export type { DataServiceSize, DataServiceStatus } from './data-service/schema';
export { Destination } from './destination';
export type { PlatformApiProps } from './targets';
export type { WorkloadResources } from './workload/compose';
export type { DataServiceKind } from './workload/wiring';
export { type WorkloadParts, WorkloadXrd, type WorkloadXrdProps } from './workload/workload-xrd';
