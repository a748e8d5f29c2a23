import { connectionSecretType } from '../kubernetes/crossplane-kinds';
import { asController, controllerOf, type KubeObject, type Reference } from '../kubernetes/manifest';
import type { ApiServer } from './api-server';
import { ReconcileError } from './reconcile-error';

/** Base64 values by key. */
export type ConnectionDetails = Readonly<Record<string, string>>;

/** The Secret that a resource's `writeConnectionSecretToRef` names. */
export function secretOf(object: KubeObject): Reference | undefined {
  const to = object.spec?.writeConnectionSecretToRef as { name: string; namespace?: string } | undefined;
  return (
    to && { apiVersion: 'v1', kind: 'Secret', name: to.name, namespace: object.metadata.namespace ?? to.namespace }
  );
}

export function connectionDetailsOf(server: ApiServer, object: KubeObject): ConnectionDetails {
  const secret = secretOf(object);
  return (secret && (server.get(secret)?.data as ConnectionDetails | undefined)) ?? {};
}

/** Adds to the Secret that a resource's `writeConnectionSecretToRef` names, if it names one. */
export function publishConnectionDetails(server: ApiServer, owner: KubeObject, details: ConnectionDetails): void {
  const secret = secretOf(owner);
  if (!secret) return;
  const { apiVersion, kind, ...names } = secret;
  const existing = server.get(secret);
  const controller = existing && controllerOf(existing);
  if (controller && controller.uid !== owner.metadata.uid) {
    throw new ReconcileError(`existing secret is not controlled by UID "${owner.metadata.uid ?? ''}"`);
  }
  const data = { ...connectionDetailsOf(server, owner), ...details };
  server.apply('connection-publisher', {
    apiVersion,
    kind,
    type: connectionSecretType,
    metadata: { ...names, ownerReferences: [asController(owner)] },
    ...(Object.keys(data).length > 0 && { data }),
  });
}
