export { AwsAccess, type AwsAccessProps, type AwsStatement } from './aws-access';
export { AwsAllowList, type AwsAllowListProps } from './aws-allow-list';
export type { CloudAccess, CloudAccessProps } from './cloud-access';
export { GcpAccess, type GcpAccessProps, type GcpConditionalRole } from './gcp-access';
export { GcpAllowList, type GcpAllowListProps } from './gcp-allow-list';
