export type { Channel } from '../composition/steps/channel';
export { ConfigurationPackage, type ConfigurationPackageProps } from './configuration-package';
export { CrossplaneInstall } from './crossplane-install';
export type { ArgoCdInstallProps, CrossplaneInstallProps, FluxInstallProps } from './crossplane-install-props';
export { GitOps } from './gitops';
export type {
  ArgoCdGitOpsProps,
  FluxGitOpsProps,
  GitOpsProps,
  HelmGitOpsProps,
  KubectlGitOpsProps,
} from './gitops-props';
export { ReleaseChannels, type ReleaseChannelsProps } from './release-channels';
export { SmokeTest, type SmokeTestProps } from './smoke-test';
export type { StageName } from './stages';
