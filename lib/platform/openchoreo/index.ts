export { OpenChoreoAgentAccess, type OpenChoreoAgentAccessProps } from './agent-access';
export type { OpenChoreoOutput } from './outputs';
export type { OpenChoreoBindingProps, OpenChoreoResourceProps, OpenChoreoResourceTypeProps } from './props';
export { OpenChoreoResourceType } from './resource-type';
