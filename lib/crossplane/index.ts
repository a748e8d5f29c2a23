export { ControlPlane, type ControlPlaneProps } from './control-plane';
export { type InstallRequirements, installRequirements, type PackageRequirement } from './requirements';
export type { ResourceRequests } from './runtime';
export { CrossplaneSettings, type CrossplaneSettingsProps, type PackageName, type PackageSettings } from './settings';
export type { SecretKey } from './secret-key-ref';
export type { ObjectManifest } from './plane';
