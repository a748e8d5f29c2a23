/** A schema that Kubernetes cannot express. The converter adds the field's path. */
export class Inexpressible extends Error {}
