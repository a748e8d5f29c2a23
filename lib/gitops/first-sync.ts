import type { Synthesised, SynthFinding } from '../crossplane/plane-output';
import { definedKind, isManagedResource, xrdKind } from '../kubernetes/crossplane-kinds';
import { at } from '../kubernetes/fields';
import { groupKind } from '../kubernetes/manifest';

const BUILT_IN = ['default', 'kube-system', 'kube-public', 'flux-system', 'argocd'];

/** What would stop the first sync into an empty cluster, whatever the order. */
export function firstSyncFaults(
  objects: readonly Synthesised[],
  existingNamespaces: readonly string[],
  needsNamespaces: boolean,
): SynthFinding[] {
  const findings: SynthFinding[] = [];
  const namespaces = new Set([...BUILT_IN, ...existingNamespaces]);
  const namespaced = new Set<string>();
  for (const { manifest } of objects) {
    if (groupKind(manifest) === 'Namespace') namespaces.add(manifest.metadata.name);
    if (groupKind(manifest) === xrdKind && at(manifest, 'spec.scope') === 'Namespaced')
      namespaced.add(definedKind(manifest));
  }

  const owners = new Map<string, string>();
  for (const { path, manifest } of objects) {
    const { name, namespace } = manifest.metadata;
    const identity = `${groupKind(manifest)} ${[namespace, name].filter(Boolean).join('/')}`;
    const first = owners.get(identity);
    owners.set(identity, first ?? path);
    if (first !== undefined) {
      findings.push({ level: 'error', path, message: `${first} also writes ${identity}. Remove one, or rename it.` });
    }

    if (namespace === undefined) {
      const scoped =
        namespaced.has(groupKind(manifest)) || (isManagedResource(manifest) && manifest.apiVersion.includes('.m.'));
      if (!scoped || !needsNamespaces) continue;
      const message = `Flux refuses a ${manifest.kind} with no namespace. Give it, or its chart, a namespace.`;
      findings.push({ level: 'error', path, message });
    } else if (!namespaces.has(namespace)) {
      namespaces.add(namespace);
      const message =
        `Nothing here creates the namespace "${namespace}", so the first sync into an empty cluster would fail. ` +
        "Add a Namespace, or name it in GitOps' existingNamespaces.";
      findings.push({ level: 'warning', path, message });
    }
  }
  return findings;
}
