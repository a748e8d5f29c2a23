import type { Client } from '../client';
import { type Postgres, queryPostgres } from '../postgres';
import { kinds, label, ref, type Resource } from '../resource';
import { Sandbox } from '../sandbox';
import { Databases } from './databases';
import type { Environment } from './environment';
import { NODE, PodRunner } from './pod-runner';
import { provisionVolumes } from './volumes';

export interface Kubelet {
  /** The environment that a live pod's container started with. By default, its first container's. */
  environmentOf(pod: Resource, container?: string): Environment;
  /** The server of a live pod with a container named `postgres`. Stopping it makes the pod unready. */
  postgresOf(pod: Resource): Postgres;
  /** Runs SQL as the app in a live pod would: with nothing but DB_HOST, DB_PORT, DB_NAME, DB_USER and DB_PASSWORD. */
  queryFrom(pod: Resource, statement: string): Promise<string>;
  stop(): Promise<void>;
}

/** Stands in for the scheduler, one node's kubelet and a volume provisioner. The cluster needs its controllers. */
export async function startKubelet(client: Client): Promise<Kubelet> {
  // The EndpointSlice controller skips a pod whose node does not exist.
  const node = await client.apply(ref(kinds.Node, NODE));
  await client.patch(node, { spec: { taints: null } });
  await client.patchStatus(node, { conditions: [{ type: 'Ready', status: 'True' }] });

  const sandbox = new Sandbox();
  const databases = new Databases(client);
  const host = { client, databases, folder: sandbox.folder };
  const runners = new Map<string, PodRunner>();
  let count = 0;
  // Endpoints may not be loopback addresses. These are only ever written to the API server, never dialled.
  const nextIp = () => `198.18.${Math.floor(count / 250)}.${(count++ % 250) + 1}`;

  const watches = await Promise.all([
    provisionVolumes(client, (claim) => databases.erase(claim.metadata.uid)),
    client.watch(kinds.Pod, {}, (pod, event) => {
      const { uid } = pod.metadata;
      if (event === 'ADDED') runners.set(uid, new PodRunner(host, pod, nextIp()));
      const runner = runners.get(uid);
      if (event === 'DELETED') void runner?.end().then(() => runners.delete(uid));
      else runner?.update(pod);
    }),
  ]);

  const environmentOf = (pod: Resource, container: string = pod.spec.containers[0].name) => {
    const running = runners.get(pod.metadata.uid)?.containers.get(container);
    if (!running) throw new Error(`Container ${container} of ${label(pod)} has not started.`);
    return running.environment;
  };

  return {
    environmentOf,
    postgresOf(pod) {
      const postgres = databases.of(pod);
      if (!postgres) throw new Error(`${label(pod)} runs no container named postgres.`);
      return postgres;
    },
    async queryFrom(pod, statement) {
      const environment = environmentOf(pod);
      const read = (name: string) => {
        if (!environment[name]) throw new Error(`${label(pod)} has no ${name}.`);
        return environment[name];
      };
      const postgres = await databases.behind(read('DB_HOST'), Number(read('DB_PORT')), pod.metadata.namespace);
      if (!postgres) throw new Error(`No ready database is behind ${read('DB_HOST')}:${read('DB_PORT')}.`);
      const login = { user: read('DB_USER'), password: read('DB_PASSWORD'), database: read('DB_NAME') };
      return queryPostgres({ ...login, port: postgres.port }, statement);
    },
    async stop() {
      for (const watch of watches) watch.stop();
      await Promise.all([...runners.values()].map((runner) => runner.end()));
      await databases.eraseAll();
      await sandbox.close();
    },
  };
}
