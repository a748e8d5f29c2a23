import { valueAt, withValueAt } from '../kubernetes/field-path';
import { groupKind, type KubeObject, type Reference } from '../kubernetes/manifest';
import { toBase64 } from '../kubernetes/values';
import { type ApiServer, notFound } from './api-server';
import type { ConnectionDetails } from './connection-secrets';
import { ReconcileError, wrapped } from './reconcile-error';

// An Object's `references` read the control plane. Its `connectionDetails` read the target.

type LooseReference = Partial<Reference> & { readonly name: string; readonly fieldPath?: string };

interface ObjectSpec {
  readonly references?: readonly { dependsOn?: LooseReference; patchesFrom?: LooseReference; toFieldPath?: string }[];
  readonly connectionDetails?: readonly (Reference & { fieldPath: string; toConnectionSecretKey: string })[];
}

function referencesOf(server: ApiServer, object: KubeObject) {
  const { references = [] }: ObjectSpec = object.spec ?? {};
  return references.flatMap(({ dependsOn, patchesFrom, toFieldPath }) => {
    const given = patchesFrom ?? dependsOn;
    if (!given) return [];
    const reference = { apiVersion: object.apiVersion, kind: 'Object', ...given };
    return [{ reference, found: server.get(reference), from: patchesFrom?.fieldPath, toFieldPath }];
  });
}

export function referredBy(server: ApiServer, object: KubeObject): KubeObject[] {
  return referencesOf(server, object).flatMap(({ found }) => found ?? []);
}

export function withPatches(server: ApiServer, object: KubeObject): KubeObject {
  return referencesOf(server, object).reduce((patched, { reference, found, from, toFieldPath }) => {
    if (!found) throw wrapped('cannot get referenced resource', notFound(reference));
    if (!from) return patched;
    const value = valueAt(found, from);
    if (value === undefined) throw new ReconcileError(`cannot patch from referenced resource: ${from}: no such field`);
    return withValueAt(patched, `spec.forProvider.manifest.${toFieldPath ?? from}`, value) as KubeObject;
  }, object);
}

export function detailsOf(target: ApiServer, object: KubeObject): ConnectionDetails {
  const { connectionDetails = [] }: ObjectSpec = object.spec ?? {};
  const entries = connectionDetails.map(({ fieldPath, toConnectionSecretKey, ...reference }) => {
    // The version of an object that the test does not describe is assumed, and its content is not.
    const isAssumed = fieldPath === 'metadata.resourceVersion' && !target.isGone(reference);
    const source = target.get(reference) ?? (isAssumed ? assumed(reference) : undefined);
    if (!source) throw wrapped('cannot get object', notFound(reference));
    const value = valueAt(source, fieldPath);
    if (value === undefined) throw new ReconcileError(`cannot get value at fieldPath: ${fieldPath}: no such field`);
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const encoded = groupKind(source) === 'Secret' && fieldPath.startsWith('data');
    return [toConnectionSecretKey, encoded ? text : toBase64(text)] as const;
  });
  return Object.fromEntries(entries);
}

function assumed({ apiVersion, kind, name }: Reference): KubeObject {
  return { apiVersion, kind, metadata: { name, resourceVersion: '0' } };
}
