import type { ObjectManifest } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';

/** The kind that a field refers to, where the reference does not say. */
const KIND_BY_FIELD = new Map([
  ['configMap', 'ConfigMap'],
  ['configMapRef', 'ConfigMap'],
  ['configMapKeyRef', 'ConfigMap'],
  ['secret', 'Secret'],
  ['secretRef', 'Secret'],
  ['secretKeyRef', 'Secret'],
  ['imagePullSecrets', 'Secret'],
  ['packagePullSecrets', 'Secret'],
  ['pullSecretRef', 'Secret'],
  ['runtimeConfigRef', 'DeploymentRuntimeConfig'],
]);

/** These describe objects that are made later, so what they refer to is not needed yet. */
const TEMPLATES = new Set(['schema', 'input', 'values', 'valuesObject']);

export function referenceKey(kind: string, namespace: string | undefined, name: string): string {
  return `${kind}/${namespace ?? ''}/${name}`;
}

/** The objects that a manifest refers to. What a cluster-scoped one refers to is in Crossplane's namespace. */
export function referencesOf(manifest: ObjectManifest, crossplaneNamespace: string): string[] {
  const found: string[] = [];
  const add = (kind: unknown, name: unknown, namespace: unknown) => {
    if (typeof kind !== 'string' || typeof name !== 'string') return;
    const where = typeof namespace === 'string' ? namespace : (manifest.metadata.namespace ?? crossplaneNamespace);
    found.push(referenceKey(kind, where, name), referenceKey(kind, undefined, name));
  };
  const visit = (value: unknown, field: string): void => {
    if (Array.isArray(value)) for (const item of value) visit(item, field);
    if (!isMapping(value) || TEMPLATES.has(field)) return;
    add(KIND_BY_FIELD.get(field) ?? value.kind, value.name ?? value.secretName, value.namespace);
    add('ServiceAccount', value.serviceAccountName, undefined);
    for (const [key, child] of Object.entries(value)) visit(child, key);
  };
  visit(manifest.spec, 'spec');
  return found;
}
