import type { Fields } from './values';

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid?: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
}

export interface Metadata {
  readonly name: string;
  readonly namespace?: string;
  readonly generateName?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly ownerReferences?: readonly OwnerReference[];
  readonly finalizers?: readonly string[];
  readonly uid?: string;
  readonly generation?: number;
  readonly resourceVersion?: string;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
}

/** An object in a simulated cluster. */
export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Metadata;
  readonly spec?: Fields;
  readonly status?: Fields;
  readonly [field: string]: unknown;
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

export const xrdKind = 'CompositeResourceDefinition.apiextensions.crossplane.io';
export const crdKind = 'CustomResourceDefinition.apiextensions.k8s.io';
export const compositionKind = 'Composition.apiextensions.crossplane.io';

export const keyAnnotation = 'crossplane.io/composition-resource-name';
export const externalNameAnnotation = 'crossplane.io/external-name';
export const compositeLabel = 'crossplane.io/composite';

export function apiGroup({ apiVersion }: TypeName): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

// Every read of a cluster asks for this, and a string that is built anew must be hashed anew.
const groupKinds = new Map<string, Map<string, string>>();

/** Such as `Deployment.apps`, or `Secret` in the core group. */
export function groupKind(type: TypeName): string {
  const known = groupKinds.get(type.apiVersion)?.get(type.kind);
  if (known) return known;
  const group = apiGroup(type);
  const name = group ? `${type.kind}.${group}` : type.kind;
  groupKinds.set(type.apiVersion, (groupKinds.get(type.apiVersion) ?? new Map<string, string>()).set(type.kind, name));
  return name;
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

export function isPaused(object: KubeObject): boolean {
  return object.metadata.annotations?.['crossplane.io/paused'] === 'true';
}

/** An object without its status, or the metadata that only an API server writes. */
export function contentOf({ status: _status, ...object }: KubeObject): KubeObject {
  const { uid, generation, resourceVersion, creationTimestamp, deletionTimestamp, managedFields, ...metadata } =
    object.metadata as Metadata & { managedFields?: unknown };
  return { ...object, metadata };
}

export function matchesLabels(object: KubeObject, labels: Readonly<Record<string, string>>): boolean {
  return Object.entries(labels).every(([key, value]) => object.metadata.labels?.[key] === value);
}

/** What a controller reports in a condition or an event. Any other error is a fault in the test, and is thrown to it. */
export class ReconcileError extends Error {
  constructor(
    message: string,
    /** Whether an API server answered 422, after which Crossplane carries on with the other resources. */
    readonly invalid = false,
  ) {
    super(message);
  }
}

/** Puts Go's `context: ` before a ReconcileError, and leaves other errors as they are. */
export function wrapped(context: string, error: unknown): unknown {
  return error instanceof ReconcileError ? new ReconcileError(`${context}: ${error.message}`, error.invalid) : error;
}

export function wrapping<T>(context: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw wrapped(context, error);
  }
}

/** Runs an action, and returns its ReconcileError if it has one. */
export function attempt(action: () => unknown): ReconcileError | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof ReconcileError) return error;
    throw error;
  }
}
