// Format 1 of the annotations on composed resources.
export const REVISION = 'cdk8s-crossplane/revision';
export const REMEMBERED = 'cdk8s-crossplane/inputs';
