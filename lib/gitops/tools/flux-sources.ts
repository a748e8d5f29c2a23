import { KustomizationSpecSourceRefKind } from '../../../imports/kustomization-kustomize.toolkit.fluxcd.io';

export const SOURCE_KINDS = {
  GitRepository: KustomizationSpecSourceRefKind.GIT_REPOSITORY,
  OCIRepository: KustomizationSpecSourceRefKind.OCI_REPOSITORY,
  Bucket: KustomizationSpecSourceRefKind.BUCKET,
};
