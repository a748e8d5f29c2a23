// Format 1 of the annotations on composed resources.
export const REVISION = 'cdk8s-crossplane/revision';
export const REMEMBERED = 'cdk8s-crossplane/inputs';

/** The fields that were absent when the resource was last rendered, and how often, if its existence rests on them. */
export const ABSENCES = 'cdk8s-crossplane/absences';
