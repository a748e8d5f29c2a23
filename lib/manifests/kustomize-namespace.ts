import { builtInKind } from '../kubernetes/kinds';
import { groupKind, groupOf, type Manifest } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import type { LoadedManifest } from './origin';

/** Kustomize gives these a namespace too, and the API server drops it. */
const CLUSTER_GROUPS = /^((apiextensions|ops|pkg)\.crossplane\.io)$/;

function isClusterScoped(manifest: Manifest): boolean {
  return builtInKind(manifest)?.scope === 'Cluster' || CLUSTER_GROUPS.test(groupOf(manifest.apiVersion));
}

/** Does what a Kustomization's `namespace` does. A binding follows the accounts that move with it. */
export function inNamespace(sources: readonly LoadedManifest[], namespace: string): LoadedManifest[] {
  const accounts = sources.map(({ manifest }) => manifest).filter(({ kind }) => kind === 'ServiceAccount');
  const moves = (subject: unknown): subject is object =>
    isMapping(subject) &&
    subject.kind === 'ServiceAccount' &&
    (subject.name === 'default' ||
      accounts.some(
        ({ metadata: account }) =>
          account?.name === subject.name &&
          (subject.namespace === undefined || subject.namespace === (account?.namespace ?? 'default')),
      ));

  return sources.map((source) => {
    const { metadata, subjects } = source.manifest;
    if (!metadata) return source;
    const isNamespace = groupKind(source.manifest) === 'Namespace';
    const place = isNamespace ? { name: namespace } : isClusterScoped(source.manifest) ? {} : { namespace };
    const bound = source.manifest.kind.endsWith('RoleBinding') &&
      Array.isArray(subjects) && {
        subjects: subjects.map((one: unknown) => (moves(one) ? { ...one, namespace } : one)),
      };
    return { ...source, manifest: { ...source.manifest, metadata: { ...metadata, ...place }, ...bound } };
  });
}
