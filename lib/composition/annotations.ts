export const EXTERNAL_NAME = 'crossplane.io/external-name';

/** Read and removed by function-go-templating. */
export const RESOURCE_KEY = 'gotemplating.fn.crossplane.io/composition-resource-name';
export const READY = 'gotemplating.fn.crossplane.io/ready';
export const META_API = 'meta.gotemplating.fn.crossplane.io/v1alpha1';
