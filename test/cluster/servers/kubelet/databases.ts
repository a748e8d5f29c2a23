import type { Client } from '../client';
import { type Postgres, startPostgres } from '../postgres';
import { kinds, ref, type Resource } from '../resource';
import { type Environment, expand, resolveEnvironment } from './environment';

const POSTGRES_PORT = 5432;

/** The real PostgreSQL servers behind one cluster's pods. */
export class Databases {
  /** By the uid of the claim that holds the data, or of the pod when it has none. */
  private readonly byOwner = new Map<string, Promise<Postgres>>();
  private readonly byPod = new Map<string, Postgres>();

  constructor(private readonly client: Client) {}

  /** As in the official image, the environment counts only when the data folder is new. */
  async start(pod: Resource, container: any, environment: Environment): Promise<Postgres> {
    const { POSTGRES_USER: user, POSTGRES_PASSWORD: password, POSTGRES_DB: database } = environment;
    const owner = (await this.claimOf(pod, container)) ?? pod;
    const { uid } = owner.metadata;
    if (!this.byOwner.has(uid)) {
      if (!password) throw new Error('POSTGRES_PASSWORD is not set, so the database cannot be initialised.');
      const starting = startPostgres({ user, password, database });
      this.byOwner.set(uid, starting);
      starting.catch(() => this.byOwner.delete(uid));
    }
    const postgres = (await this.byOwner.get(uid)) as Postgres;
    if (!postgres.server.pid) {
      await this.runInitContainers(pod, postgres);
      await postgres.server.start();
    }
    this.byPod.set(pod.metadata.uid, postgres);
    return postgres;
  }

  of(pod: Resource): Postgres | undefined {
    return this.byPod.get(pod.metadata.uid);
  }

  /** Stops a pod's server. Data on a claim stays. */
  async release(pod: Resource): Promise<void> {
    const postgres = this.of(pod);
    this.byPod.delete(pod.metadata.uid);
    if (![...this.byPod.values()].includes(postgres as Postgres)) await postgres?.server.stop();
    await this.erase(pod.metadata.uid);
  }

  async erase(ownerUid: string): Promise<void> {
    const starting = this.byOwner.get(ownerUid);
    this.byOwner.delete(ownerUid);
    await (await starting)?.stop();
  }

  async eraseAll(): Promise<void> {
    await Promise.allSettled([...this.byOwner.keys()].map((uid) => this.erase(uid)));
  }

  /** Where a pod of this namespace would arrive by a Service's DNS name and port, going by the real EndpointSlices. */
  async behind(host: string, port: number, from: string | undefined): Promise<Postgres | undefined> {
    const [, name, namespace = from] = /^([^.]+)(?:\.([^.]+)(?:\.svc(?:\.cluster\.local\.?)?)?)?$/.exec(host) ?? [];
    const service = name ? await this.client.find(ref(kinds.Service, name, namespace)) : undefined;
    const served = service?.spec.ports?.find((each: { port: number }) => each.port === port);
    if (!name || !served) return undefined;
    const labels = { 'kubernetes.io/service-name': name };
    return (await this.client.list(kinds.EndpointSlice, { namespace, labels }))
      .filter(({ ports }) =>
        ports?.some((each: any) => each.name === (served.name ?? '') && each.port === POSTGRES_PORT),
      )
      .flatMap(({ endpoints }) => endpoints ?? [])
      .filter(({ conditions }) => conditions.ready)
      .map(({ targetRef }) => this.byPod.get(targetRef?.uid))
      .find(Boolean);
  }

  /** Only those that work on the data folder, which they show by setting PGDATA. */
  private async runInitContainers(pod: Resource, postgres: Postgres): Promise<void> {
    for (const container of pod.spec.initContainers ?? []) {
      const environment = await resolveEnvironment(this.client, pod, container);
      if (!environment.PGDATA || !container.command) continue;
      const words: string[] = [...container.command, ...(container.args ?? [])];
      await postgres.runOnData(
        words.map((word) => expand(word, environment)),
        environment,
      );
    }
  }

  private async claimOf(pod: Resource, container: any): Promise<Resource | undefined> {
    const mounted = (container.volumeMounts ?? []).map(({ name }: { name: string }) => name);
    const volume = pod.spec.volumes?.find((each: any) => each.persistentVolumeClaim && mounted.includes(each.name));
    const name = volume?.persistentVolumeClaim.claimName;
    return name && this.client.get(ref(kinds.PersistentVolumeClaim, name, pod.metadata.namespace));
  }
}
