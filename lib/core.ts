// The public API below the ready-made constructs. platform/ sees the rest of the library only through this file.
export * from './composed-chart';
export * from './composition';
export * from './crossplane';
export { EnvironmentConfig, type EnvironmentConfigProps } from './crossplane/environment-config';
export type { Kind, KindName } from './crossplane/kind';
export * from './crossplane/xrd';
export * from './expr';
export { Readiness } from './readiness/readiness';
export * from './remote';
export * from './schema';
