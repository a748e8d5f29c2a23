export { ControlPlane, type ControlPlaneProps } from './control-plane';
export { Provider, type ProviderProps } from './provider';
export { type InstallRequirements, installRequirements, type PackageRequirement } from './requirements';
export type { CrossplaneSettingsProps, PackageName, PackageSettings, ResourceAmounts } from './settings-props';
export { CrossplaneSettings } from './settings';
export { SideFiles, type SideFilesProps } from './side-files';
export type { SecretKeyRef } from './secret-key-ref';
export type { ObjectManifest } from '../kubernetes/manifest';
export { type AwsConfig, AwsProviders, type AwsProvidersProps } from './families/aws';
export { type AzureConfig, AzureProviders, type AzureProvidersProps } from './families/azure';
export { type GcpConfig, GcpProviders, type GcpProvidersProps } from './families/gcp';
export type {
  CloudProviderConfig,
  ProviderConfigRef,
  ProviderFamily,
  ProviderFamilyProps,
} from './families/provider-family';
