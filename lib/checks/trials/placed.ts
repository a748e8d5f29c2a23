import { findCondition } from '../../kubernetes/conditions';
import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import { describe, groupKind, type KubeObject, referenceTo } from '../../kubernetes/manifest';
import { withBuiltInDefaults } from '../../simulator/built-in-kinds';
import { attempt } from '../../simulator/reconcile-error';
import { wrappedManifest } from '../../simulator/targets';
import { SimulatedXr } from '../../testing/xr';
import { textAt } from '../fields';

/** A resource where it ends up. An Object and what it sends to a target are one of these. */
export interface Placed {
  /** Its key under the XR, with the keys of nested XRs before it. Empty for the XR itself. */
  readonly key: string;
  readonly object: KubeObject;
  /** What was asked for. It is ahead of `object` where an update is refused or not allowed. */
  readonly wanted: KubeObject;
  readonly target?: string;
  /** The Object that sends it. */
  readonly carrier?: KubeObject;
  readonly isXr?: boolean;
}

export function idOf({ object, target = '' }: Placed): string {
  return [target, groupKind(object), object.metadata.namespace ?? '', object.metadata.name].join('/');
}

/** Such as `Deployment shop/orders on target edge`. */
export function describePlaced({ object, target }: Pick<Placed, 'object' | 'target'>): string {
  return describe(referenceTo(object)) + (target ? ` on target ${target}` : '');
}

/** What the resources that are not Synced say. */
export function unsyncedIn(placed: readonly Placed[]): string[] {
  return placed.flatMap((one) => {
    const synced = findCondition((one.carrier ?? one.object).status, 'Synced');
    return synced?.status === 'False' ? [`${describePlaced(one)}: ${synced.message ?? ''}`] : [];
  });
}

function carried(carrier: KubeObject): KubeObject | undefined {
  let manifest: KubeObject | undefined;
  if (isProviderObject(carrier)) attempt(() => (manifest = withBuiltInDefaults(wrappedManifest(carrier))));
  return manifest;
}

/** A manifest that is applied as it is written. */
export function placedAsWritten(key: string, manifest: KubeObject): Placed {
  const object = withBuiltInDefaults(manifest);
  const remote = carried(object);
  if (!remote) return { key, object, wanted: object };
  return {
    key,
    object: remote,
    wanted: remote,
    carrier: object,
    target: textAt(object, 'spec.providerConfigRef.name'),
  };
}

/** An XR and all that it composes, as they are now. */
export function placedUnder(xr: SimulatedXr, key = '', wantedXr?: KubeObject): Placed[] {
  if (!xr.exists) return [];
  const children = [...xr._composed].flatMap(([own, object]): Placed[] => {
    const path = key ? `${key}/${own}` : own;
    const wanted = withBuiltInDefaults(xr._lastPass?.desired?.get(own) ?? object);
    const resource = xr.resource(own);
    if (resource instanceof SimulatedXr) return placedUnder(resource, path, wanted);
    const manifest = carried(object);
    if (!manifest) return [{ key: path, object, wanted }];
    const server = xr._plane.targets.of(object);
    const live = server.get(referenceTo(manifest)) ?? manifest;
    return [{ key: path, object: live, wanted: manifest, carrier: object, target: server.target }];
  });
  return [{ key, object: xr._object, wanted: wantedXr ?? xr._object, isXr: true }, ...children];
}
