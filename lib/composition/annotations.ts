// What a template writes to speak to function-go-templating, which reads and removes it.
export const RESOURCE_KEY = 'gotemplating.fn.crossplane.io/composition-resource-name';
export const READY = 'gotemplating.fn.crossplane.io/ready';
export const META_API = 'meta.gotemplating.fn.crossplane.io/v1alpha1';
