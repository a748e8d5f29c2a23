import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { Grants } from '../crossplane/grants';
import { definedKind } from '../kubernetes/crossplane-kinds';
import { at } from '../kubernetes/fields';
import { groupKind, type ObjectManifest } from '../kubernetes/manifest';

/** One entry of the script's `CHECKS`. */
interface SmokeCheck {
  readonly label: string;
  readonly path: string;
  readonly namespace?: string;
  readonly secret: boolean;
}

export interface SmokePlan {
  readonly checks: SmokeCheck[];
  /** By namespace; cluster-scoped kinds are under undefined. */
  readonly grants: Map<string | undefined, Grants>;
}

/** The first XR of each kind, by namespace and name, so that the choice does not depend on the order of the code. */
export function oneOfEachKind(objects: readonly ApiObject[], xrds: readonly ObjectManifest[]): ApiObject[] {
  const kinds = new Set(xrds.map(definedKind));
  const order = (xr: ApiObject) => `${xr.metadata.namespace ?? 'default'} ${xr.name}`;
  const first = new Map<string, ApiObject>();
  for (const xr of objects.filter((object) => kinds.has(groupKind(object)))) {
    const known = first.get(groupKind(xr));
    if (!known || order(xr) < order(known)) first.set(groupKind(xr), xr);
  }
  return [...first.values()];
}

/** What to check of each XR, and the rights that this takes. Every XR must be of a kind in `xrds`. */
export function smokePlan(
  scope: IConstruct,
  xrs: readonly ApiObject[],
  xrds: readonly ObjectManifest[],
  checkSecrets: boolean,
): SmokePlan {
  const grants = new Map<string | undefined, Grants>();
  const checks = xrs.map(({ apiVersion, kind, name, metadata }) => {
    const xrd = xrds.find((one) => definedKind(one) === groupKind({ apiVersion, kind }));
    const plural = String(at(xrd, 'spec.names.plural'));
    const namespace = at(xrd, 'spec.scope') === 'Namespaced' ? (metadata.namespace ?? 'default') : undefined;
    const versions = at(xrd, 'spec.versions') as { name: string }[];
    const version = versions.find((one) => apiVersion.endsWith(`/${one.name}`));
    const status = at(version, 'schema.openAPIV3Schema.properties.status.properties');
    // A cluster-scoped XR does not say which namespace its Secret is in.
    const secret = checkSecrets && namespace !== undefined && at(status, 'secretName') !== undefined;

    const granted = grants.get(namespace) ?? new Grants();
    grants.set(namespace, granted);
    granted.add(scope, { apiVersion, plural }, ['get']);
    if (secret) granted.add(scope, { apiVersion: 'v1', plural: 'secrets' }, ['get']);
    if (secret && at(status, 'target')) {
      granted.add(scope, { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', plural: 'objects' }, ['list']);
    }
    return {
      label: `${kind} ${[namespace, name].filter(Boolean).join('/')}`,
      path: `/apis/${apiVersion}${namespace === undefined ? '' : `/namespaces/${namespace}`}/${plural}/${name}`,
      namespace,
      secret,
    };
  });
  return { checks: checks.sort((a, b) => (a.label < b.label ? -1 : 1)), grants };
}
