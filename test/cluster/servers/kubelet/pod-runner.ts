import { ApiError } from '../connection';
import type { Resource } from '../resource';
import { type Host, type RunningContainer, startContainer } from './containers';

export const NODE = 'stand-in';
const RETRY = 1000;

interface ContainerState {
  readonly name: string;
  readonly image: string;
  readonly waiting?: { readonly reason: string; readonly message: string };
  readonly fault?: string;
}

/** Takes one pod from Pending to gone. It does one thing at a time, so a deletion waits for a start to end. */
export class PodRunner {
  readonly containers = new Map<string, RunningContainer>();
  private readonly probed = new Map<string, { readonly due: number; readonly fault?: string }>();
  private queue = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private bound = false;
  private published = '';
  private ended = false;

  constructor(
    private readonly host: Host,
    private pod: Resource,
    private readonly ip: string,
  ) {}

  update(pod = this.pod): void {
    this.pod = pod;
    this.queue = this.queue.then(async () => {
      clearTimeout(this.timer);
      if (this.ended) return;
      // A failure here is the API server being down, or the pod having just gone.
      const delay = await this.sync().catch(() => RETRY);
      if (delay < Infinity) this.timer = setTimeout(() => this.update(), delay).unref();
    });
  }

  async end(): Promise<void> {
    this.ended = true;
    await this.queue;
    clearTimeout(this.timer);
    await this.host.databases.release(this.pod);
  }

  /** Gives the time until the pod next needs attention. */
  private async sync(): Promise<number> {
    const { pod, host } = this;
    if (pod.metadata.deletionTimestamp) {
      await host.databases.release(pod);
      await host.client.delete(pod, { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } });
      return Infinity;
    }
    // A test may end a pod itself, as a Job's would.
    if (['Succeeded', 'Failed'].includes(pod.status.phase)) return Infinity;
    if (!pod.spec.nodeName && !this.bound) await this.bind();
    const states = await Promise.all<ContainerState>(pod.spec.containers.map((each: any) => this.stateOf(each)));
    await this.publish(states);
    if (states.some(({ waiting }) => waiting && waiting.reason !== 'ImagePullBackOff')) return RETRY;
    return Math.min(
      ...states.map(({ name, waiting }) => (waiting ? Infinity : this.probed.get(name)!.due - Date.now())),
    );
  }

  private async bind(): Promise<void> {
    const { name, uid } = this.pod.metadata;
    const binding = { metadata: { name, uid }, target: { kind: 'Node', name: NODE } };
    await this.host.client.post(this.pod, 'binding', binding).catch((error) => {
      if (!(error instanceof ApiError && error.code === 409)) throw error;
    });
    this.bound = true;
  }

  private async stateOf(container: any): Promise<ContainerState> {
    const { name, image } = container;
    const needed = [container, ...(this.pod.spec.initContainers ?? [])].map((each) => each.image);
    const unpullable = needed.find((each) => each.includes('does-not-exist'));
    if (unpullable) return { name, image, waiting: { reason: 'ImagePullBackOff', message: `No image ${unpullable}` } };
    try {
      if (!this.containers.has(name)) this.containers.set(name, await startContainer(this.host, this.pod, container));
    } catch (error) {
      return { name, image, waiting: { reason: 'CreateContainerConfigError', message: (error as Error).message } };
    }
    if ((this.probed.get(name)?.due ?? 0) <= Date.now()) {
      const { period = Infinity, fault } = this.containers.get(name) as RunningContainer;
      this.probed.set(name, { due: Date.now() + period, fault: await fault() });
    }
    return { name, image, fault: this.probed.get(name)?.fault };
  }

  private async publish(states: ContainerState[]): Promise<void> {
    const summary = JSON.stringify(states);
    if (summary === this.published) return;
    const now = new Date().toISOString().replace(/\.\d+/, '');
    const faults = states.flatMap(({ waiting, fault }) => waiting?.message ?? fault ?? []);
    const readiness = faults.length
      ? { status: 'False', reason: 'ContainersNotReady', message: faults.join('; ') }
      : { status: 'True' };
    const status = {
      phase: states.some(({ waiting }) => waiting) && this.containers.size === 0 ? 'Pending' : 'Running',
      podIP: this.ip,
      podIPs: [{ ip: this.ip }],
      startTime: this.pod.status.startTime ?? now,
      observedGeneration: this.pod.metadata.generation,
      conditions: [
        ...['PodScheduled', 'Initialized'].map((type) => ({ type, status: 'True', lastTransitionTime: now })),
        ...['ContainersReady', 'Ready'].map((type) => ({ type, ...readiness, lastTransitionTime: now })),
      ],
      containerStatuses: states.map(({ name, image, waiting, fault }) => ({
        ...{ name, image, imageID: '', restartCount: 0, started: !waiting, ready: !waiting && !fault },
        state: waiting ? { waiting } : { running: { startedAt: now } },
      })),
    };
    await this.host.client.patchStatus(this.pod, status);
    this.published = summary;
  }
}
