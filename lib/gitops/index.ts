export { ConfigurationPackage, type ConfigurationPackageProps } from './configuration-package';
export { CrossplaneInstall, type CrossplaneInstallProps } from './crossplane-install';
export { GitOps, type GitOpsProps } from './gitops';
export { SmokeTest, type SmokeTestProps } from './smoke-test';
export type { Channel } from '../composition/steps/channel';
export { Channels, type ChannelsProps } from './channels';
export type { StageName } from './stages';
