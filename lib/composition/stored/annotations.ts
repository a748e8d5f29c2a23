// Format 1 of the annotations on composed resources.
export const REVISION = 'cdk8s-crossplane/revision';
export const REMEMBERED = 'cdk8s-crossplane/inputs';

/** The fields that were absent when the resource was last rendered, and how often, if its existence rests on them. */
export const ABSENCES = 'cdk8s-crossplane/absences';

/** The key and the round that have taken an object whose own key is from a loop that was written by hand. */
export const ROUND_KEY = 'cdk8s-crossplane/round';

/** The external name that a resource has adopted. It keeps that name when the XR stops giving it. */
export const ADOPTED = 'cdk8s-crossplane/adopted';

/** On a pod template: the last value of each thing that `restartOn()` was given, as JSON. */
export const RESTARTED_ON = 'cdk8s-crossplane/restarted-on';

/** On a Secret: the last value that `renewOn()` was given. */
export const RENEWED_ON = 'cdk8s-crossplane/renewed-on';

/** The labels of a composition's channels. They are stored in XRs' selectors, so they never change. */
export const CHANNEL_LABELS = { stable: 'cdk8s-crossplane/stable', canary: 'cdk8s-crossplane/canary' } as const;
