import type { Fields } from './values';

/** The metadata of a manifest. */
export interface ManifestMetadata {
  readonly name?: string;
  readonly namespace?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly [field: string]: unknown;
}

/** A Kubernetes object as plain data. */
export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata?: ManifestMetadata;
  readonly [field: string]: unknown;
}

/** A Kubernetes object as it is written. */
export interface ObjectManifest extends Manifest {
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
  };
}

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid?: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
}

export interface Metadata extends ManifestMetadata {
  readonly name: string;
  readonly generateName?: string;
  readonly ownerReferences?: readonly OwnerReference[];
  readonly finalizers?: readonly string[];
  readonly uid?: string;
  readonly generation?: number;
  readonly resourceVersion?: string;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
}

/** A manifest as a cluster holds it. */
export interface KubeObject extends Manifest {
  readonly metadata: Metadata;
  readonly spec?: Fields;
  readonly status?: Fields;
}

export interface TypeName {
  readonly apiVersion: string;
  readonly kind: string;
}

/** What identifies an object within a cluster. The version in `apiVersion` plays no part. */
export interface Reference extends TypeName {
  readonly name: string;
  readonly namespace?: string;
}

/** The API group of an apiVersion; empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** Such as `Deployment.apps`, or `Secret` in the core group. Names that clusters hold are hashes of this text. */
export function groupKind({ apiVersion, kind }: TypeName): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

/** A type as Go prints a GroupVersionKind. */
export function goTypeName({ apiVersion, kind }: TypeName): string {
  return `${apiVersion.includes('/') ? '' : '/'}${apiVersion}, Kind=${kind}`;
}

export function referenceTo({ apiVersion, kind, metadata: { name, namespace } }: KubeObject): Reference {
  return namespace ? { apiVersion, kind, name, namespace } : { apiVersion, kind, name };
}

/** Such as `Deployment shop/orders`. */
export function describe({ kind, name, namespace }: Reference): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function controllerOf(object: KubeObject): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

/** The reference by which `owner` controls what it makes. */
export function asController({ apiVersion, kind, metadata: { name, uid } }: KubeObject): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

/** An object without its status, or the metadata that only an API server writes. */
export function contentOf({ status: _status, ...object }: KubeObject): KubeObject {
  const { uid, generation, resourceVersion, creationTimestamp, deletionTimestamp, managedFields, ...metadata } =
    object.metadata;
  return { ...object, metadata };
}

export function matchesLabels(object: KubeObject, labels: Readonly<Record<string, string>>): boolean {
  return Object.entries(labels).every(([key, value]) => object.metadata.labels?.[key] === value);
}
