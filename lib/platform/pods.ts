import type { Input, Xrd } from '../core';

/** No token for the API server, and no variables from Services: one named "db" would define DB_PORT. */
export const SELF_CONTAINED_POD = { automountServiceAccountToken: false, enableServiceLinks: false } as const;

/** With `RESTRICTED_CONTAINER`, this meets the restricted Pod Security Standard. */
export const RESTRICTED_POD = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } } as const;

export const RESTRICTED_CONTAINER = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } as const;

export type Labels = Readonly<Record<string, Input<string>>>;

/**
 * The labels of one part of an XR. The selector names the XRD, so XRs of two kinds never pick each other's pods. It
 * leaves out `app.kubernetes.io/instance`, which Argo CD takes for its own.
 */
export function podLabels(
  xrd: Pick<Xrd, 'group' | 'kind'>,
  name: Input<string>,
  component: string,
): { selector: Labels; labels: Labels } {
  const selector = { [`${xrd.group}/${xrd.kind.toLowerCase()}`]: name, 'app.kubernetes.io/component': component };
  return { selector, labels: { ...selector, 'app.kubernetes.io/name': name } };
}
