import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, kinds, type Resource } from '../../cluster/servers';
import type { Scene } from './scene';

export const OBJECT = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' };
export const USAGE = { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage' };

export const CLUSTERS = ['local', 'target'];

const { ConfigMap, Secret, Service, Deployment, StatefulSet, Job, PersistentVolumeClaim } = kinds;
const NATIVE = [ConfigMap, Secret, Service, Deployment, StatefulSet, Job, PersistentVolumeClaim];

/** What a scene's namespace holds on both clusters, by names such as `target Deployment api`. It leaves out the XRs. */
export async function inventory({ lab, namespace }: Scene, clusters = CLUSTERS): Promise<Record<string, Resource>> {
  const lists = [
    ...[...NATIVE, OBJECT, USAGE].map((kind) => ({ where: 'local', client: lab.controlPlane.client, kind })),
    ...NATIVE.map((kind) => ({ where: 'target', client: lab.target.client, kind })),
  ]
    .filter(({ where }) => clusters.includes(where))
    .map(async ({ where, client, kind }) =>
      (await client.list(kind, { namespace }))
        .filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt')
        .map((found) => [`${where} ${found.kind} ${found.metadata.name}`, found]),
    );
  return Object.fromEntries((await Promise.all(lists)).flat());
}

/** One field of the metadata of everything in the inventory, and of some XRs. */
export async function census(scene: Scene, field: 'uid' | 'resourceVersion', ...xrs: Resource[]) {
  const live = await Promise.all(xrs.map((xr) => scene.lab.controlPlane.client.get(xr)));
  const all = [...Object.entries(await inventory(scene)), ...live.map((xr) => [`XR ${xr.metadata.name}`, xr] as const)];
  return Object.fromEntries(all.map(([name, { metadata }]) => [name, metadata[field] as string]));
}

/** Waits until nothing has been written for 2 s, and gives every resourceVersion. */
export function quiet(scene: Scene, ...xrs: Resource[]): Promise<Record<string, string>> {
  return eventually(`${scene.namespace} to be quiet`, async () => {
    const before = await census(scene, 'resourceVersion', ...xrs);
    await sleep(2000);
    expect(await census(scene, 'resourceVersion', ...xrs)).toEqual(before);
    return before;
  });
}

/** Waits until the inventory has just these names. */
export function holdsOnly(scene: Scene, names: string[]): Promise<unknown> {
  const check = async () => {
    expect(Object.keys(await inventory(scene)).sort()).toEqual(names.toSorted());
    return true;
  };
  return eventually(`${scene.namespace} to hold only what it should`, check, { interval: 2000 });
}
