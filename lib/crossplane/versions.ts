/** Where the default packages come from. */
export const REGISTRY = 'xpkg.crossplane.io/crossplane-contrib';

/** The default tag of each package. A family's tag is also that of its service providers. */
export const PACKAGE_VERSIONS = {
  'function-auto-ready': 'v0.7.0',
  'function-environment-configs': 'v0.7.1',
  'function-extra-resources': 'v0.3.0',
  'function-go-templating': 'v0.12.2',
  'function-kcl': 'v0.12.2',
  'function-patch-and-transform': 'v0.10.8',
  'provider-family-aws': 'v2.6.0',
  'provider-family-azure': 'v2.7.0',
  'provider-family-gcp': 'v3.0.0',
  'provider-helm': 'v1.3.0',
  'provider-kubernetes': 'v1.2.1',
};

export type DefaultPackage = keyof typeof PACKAGE_VERSIONS;

export const CROSSPLANE_CHART = { repository: 'https://charts.crossplane.io/stable', version: '2.3.4' } as const;

export const SMOKE_TEST_IMAGE = 'docker.io/library/node:22.20.0-alpine';
