export * from './checks';
export * from './core';
export * from './gitops';
export * from './platform';
export * from './platform/openchoreo';
export * from './platform/cloud-access';
