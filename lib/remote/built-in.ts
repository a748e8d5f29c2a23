import * as k8s from '../composition/k8s';
import type { Kind } from '../crossplane/kind';
import { groupOf } from '../kubernetes/manifest';

/** The kind of a manifest that names its kind as text. */
export function resolveKind(name: string, apiVersion: string | undefined, known: readonly Kind[], where: string): Kind {
  const isMeant = (one: Kind) => one.kind === name && groupOf(apiVersion ?? one.apiVersion) === groupOf(one.apiVersion);
  const kind = [...known, ...Object.values(k8s)].find(isMeant);
  if (kind) return apiVersion === undefined ? kind : { ...kind, apiVersion };
  throw new Error(
    `${where}: ${name}${apiVersion === undefined ? '' : ` (${apiVersion})`} is not a built-in kind, so its scope and plural ` +
      'are unknown. Run "cdk8s-crossplane import" on its CRD, and give the result as manifest.kind, or in kinds.',
  );
}
