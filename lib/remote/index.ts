export { Fleet, type FleetProps, FleetTarget, type FleetTargetProps } from './fleet';
export { HelmRelease, type HelmReleaseStatus } from './helm-release';
export type * from './helm-release-props';
export { ProviderConfigTarget } from './provider-config-target';
export { RemoteObject } from './remote-object';
export type { RemoteKind, RemoteManifest, RemoteObjectProps, TargetChoice } from './remote-object-props';
export type * from './target-props';
