import { setTimeout as sleep } from 'node:timers/promises';
import {
  conditionOf,
  eventually,
  hasCondition,
  kinds,
  label,
  type Ref,
  ref,
  type Resource,
} from '../../cluster/servers';
import type { Lab, LabCluster } from './lab';

export const BAD_IMAGE = 'registry.test/does-not-exist:1';
export const GOOD_IMAGE = 'registry.test/app:1';

export type Placement = 'local' | 'remote';

/** The platform that a story is told about: the XRs' apiVersion, and the compositions to use. */
export interface Subject {
  readonly apiVersion: string;
  readonly placement: Placement;
  /** By kind. An XR of any other kind gets its default. */
  readonly compositions: Readonly<Record<string, string>>;
  /** The Workload's spec fields that wire it to a DataService. */
  readonly wiring: (dataService: string) => object;
}

/** Ready at the current generation: what `kubectl wait`, Flux and Argo CD take for healthy. */
export function isGreen(xr: Resource): boolean {
  const ready = conditionOf(xr, 'Ready');
  return ready?.status === 'True' && ready.observedGeneration === xr.metadata.generation;
}

function isRed(xr: Resource): boolean {
  const ready = conditionOf(xr, 'Ready');
  return ready?.status !== 'True' && ready?.observedGeneration === xr.metadata.generation;
}

export function messagesOf(xr: Resource): string {
  return (xr.status?.conditions ?? []).flatMap(({ message }: { message?: string }) => message ?? []).join('\n');
}

/** Has Crossplane, or the provider, reconcile a resource now. */
export function poke(lab: Lab, resource: Resource): Promise<Resource> {
  const annotations = { 'crossplane.io/reconcile-requested-at': new Date().toISOString() };
  return lab.controlPlane.client.patch(resource, { metadata: { annotations } });
}

/** How an XR took a fault. */
export interface Reaction {
  /** Milliseconds until it was not Ready. Undefined when it stayed Ready all through the window. */
  readonly redAfter?: number;
  /** Its conditions' messages, at that moment or at the window's end. */
  readonly says: string;
}

/** Many stories wait at once, and their questions compete with Crossplane for the API server. */
const PATIENT = { timeout: 300_000, interval: 500 };

let scenes = 0;

/** A namespace of its own, so that stories run side by side. It finds what was composed by shape, not by name. */
export class Scene {
  readonly namespace: string;
  /** Where the pods run. */
  readonly cluster: LabCluster;

  constructor(
    readonly lab: Lab,
    readonly subject: Subject,
    story: string,
  ) {
    this.namespace = `${story}-${subject.placement}-${++scenes}`;
    this.cluster = subject.placement === 'local' ? lab.controlPlane : lab.target;
  }

  /** Applies an XR, and waits for nothing. */
  async apply(kind: string, name: string, spec: object): Promise<Resource> {
    const { client } = this.lab.controlPlane;
    const composition = this.subject.compositions[kind];
    const crossplane = composition && { compositionRef: { name: composition } };
    const xr = ref({ apiVersion: this.subject.apiVersion, kind }, name, await client.namespace(this.namespace));
    return client.apply({ ...xr, spec: { ...spec, crossplane } });
  }

  /** A Workload that is Ready, and whose pods truly are. */
  async workload(spec: object = {}): Promise<Resource> {
    const xr = await this.apply('Workload', 'api', { image: GOOD_IMAGE, port: 8080, ...spec });
    await this.green(xr);
    await this.rolledOut(GOOD_IMAGE);
    return this.settled(xr);
  }

  /** A DataService that is Ready, and whose server truly is. */
  async dataService(spec: object = {}): Promise<Resource> {
    const xr = await this.apply('DataService', 'db', { database: 'orders', ...spec });
    await this.green(xr);
    await this.readyPod('postgres');
    return this.settled(xr);
  }

  green(xr: Ref): Promise<Resource> {
    return this.lab.controlPlane.client.waitFor(xr, isGreen, PATIENT);
  }

  /** Waits until the XR is not Ready at its current generation, and its conditions say this. */
  red(xr: Ref, saying: RegExp): Promise<Resource> {
    return this.lab.controlPlane.client.waitFor(xr, (live) => isRed(live) && saying.test(messagesOf(live)), PATIENT);
  }

  /** Ready, and unwritten for 2 s. Just after a burst of changes, core may write an older status over a newer one. */
  settled(xr: Ref): Promise<Resource> {
    return eventually(`${label(xr)} to settle`, async () => {
      const before = await this.green(xr);
      await sleep(2000);
      const after = await this.lab.controlPlane.client.get(xr);
      return after.metadata.resourceVersion === before.metadata.resourceVersion && after;
    });
  }

  /** Has Crossplane run passes over an XR, one after another. Only a new generation proves one, so each is an idle edit. */
  async reconcile(xr: Ref, times = 1): Promise<void> {
    const { client } = this.lab.controlPlane;
    for (let pass = 0; pass < times; pass++) {
      const manual = (await client.get(xr)).spec.crossplane.compositionUpdatePolicy === 'Manual';
      await this.edit(xr, { crossplane: { compositionUpdatePolicy: manual ? 'Automatic' : 'Manual' } });
      await client.waitFor(xr, (live) => isGreen(live) || isRed(live), PATIENT);
    }
  }

  /** Gives the XR at its new generation. */
  edit(xr: Ref, spec: object): Promise<Resource> {
    return this.lab.controlPlane.client.patch(xr, { spec });
  }

  /** Watches an XR until it is not Ready at its current generation, for a window of milliseconds at most. */
  async reaction(xr: Ref, window: number): Promise<Reaction> {
    const since = Date.now();
    let seen: Reaction = { says: '' };
    const watch = await this.watch(xr, (live) => {
      if (seen.redAfter !== undefined) return;
      seen = { says: messagesOf(live), redAfter: isRed(live) ? Date.now() - since : undefined };
    });
    const over = () => seen.redAfter !== undefined || Date.now() - since > window;
    await eventually('the window to end', over, { timeout: Infinity });
    watch.stop();
    return seen;
  }

  watch(xr: Ref, listener: (live: Resource) => void) {
    return this.lab.controlPlane.client.watch(xr, { namespace: this.namespace }, (live) => {
      if (live.metadata.name === xr.metadata.name) listener(live);
    });
  }

  /** The Workload's Deployment, if it exists. */
  async deployment(): Promise<Resource | undefined> {
    const all = await this.cluster.client.list(kinds.Deployment, { namespace: this.namespace });
    return all.find(({ spec }) => roleOf(spec.template) === 'app');
  }

  /** Waits until the Workload's Deployment runs this image, and nothing else. */
  rolledOut(image: string): Promise<Resource> {
    return eventually(
      `${image} to roll out in ${this.namespace}`,
      async () => {
        const deployment = await this.deployment();
        if (deployment?.spec.template.spec.containers[0].image !== image) return undefined;
        const { spec, status, metadata } = deployment;
        const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
        return (
          status.observedGeneration === metadata.generation && counts.every((n) => n === spec.replicas) && deployment
        );
      },
      PATIENT,
    );
  }

  /** Waits until a pod is stuck on its image. */
  async pullFails(): Promise<void> {
    const stuck = ({ status }: Resource) => status.containerStatuses?.[0].state.waiting?.reason === 'ImagePullBackOff';
    await eventually(`a pull to fail in ${this.namespace}`, async () => (await this.pods()).some(stuck), PATIENT);
  }

  readyPod(role: 'app' | 'postgres' | 'prober'): Promise<Resource> {
    return eventually(
      `a ready ${role} pod in ${this.namespace}`,
      async () => (await this.pods()).find((pod) => roleOf(pod) === role && hasCondition('Ready')(pod)),
      PATIENT,
    );
  }

  /** Runs SQL with nothing but the environment of one of the Workload's pods. */
  async query(statement: string): Promise<string> {
    return this.cluster.kubelet.queryFrom(await this.readyPod('app'), statement);
  }

  private async pods(): Promise<Resource[]> {
    const pods = await this.cluster.client.list(kinds.Pod, { namespace: this.namespace });
    return pods.filter(({ metadata }) => !metadata.deletionTimestamp);
  }
}

function roleOf({ spec }: Record<string, any>): string {
  return ['postgres', 'prober'].find((role) => spec.containers.some(({ name }: any) => name === role)) ?? 'app';
}
