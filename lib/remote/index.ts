export { ProviderConfigTarget } from './provider-config-target';
export { RemoteObject } from './remote-object';
export type { RemoteKind, RemoteManifest, RemoteObjectProps, TargetChoice } from './remote-object-props';
export type * from './target-props';
