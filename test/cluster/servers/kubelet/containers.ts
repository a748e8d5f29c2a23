import { join } from 'node:path';
import type { Client } from '../client';
import { run } from '../command';
import type { Resource } from '../resource';
import type { Databases } from './databases';
import { type Environment, expand, mountSecrets, resolveEnvironment } from './environment';

/** What the stand-in's containers run on. */
export interface Host {
  readonly client: Client;
  readonly databases: Databases;
  readonly folder: string;
}

export interface RunningContainer {
  readonly environment: Environment;
  /** How often to ask again, in milliseconds. Absent when the answer never changes. */
  readonly period?: number;
  /** Why it is not ready, or undefined when it is. */
  fault(): Promise<string | undefined>;
}

/** Starts the stand-in for one container. It fails, as a kubelet does, while something that it needs is missing. */
export async function startContainer(host: Host, pod: Resource, container: any): Promise<RunningContainer> {
  const environment = await resolveEnvironment(host.client, pod, container);
  const folder = join(host.folder, pod.metadata.uid, container.name);

  /** Runs a command of the container's on this machine, with its Secret mounts at their current content. */
  const exec: Exec = async (command, overrides, timeout) => {
    const mounts = [...(await mountSecrets(host.client, pod, container, folder))];
    const local = (text: string) => mounts.reduce((done, [path, standIn]) => done.replaceAll(path, standIn), text);
    const isMounted = (value: string) => mounts.some(([path]) => `${value}/`.startsWith(join(path, '/')));
    const mapped = Object.entries(environment).map(([name, value]) => [name, isMounted(value) ? local(value) : value]);
    // PGHOSTADDR would win over PGHOST, and lead away from our own servers.
    const { PGHOSTADDR, ...env } = { ...Object.fromEntries(mapped), ...overrides };
    return run(command.map(local), { env, timeout, cwd: host.folder });
  };

  await mountSecrets(host.client, pod, container, folder);
  if (container.name === 'postgres') {
    const { server } = await host.databases.start(pod, container, environment);
    return { environment, period: 500, fault: async () => (server.pid ? undefined : 'PostgreSQL is not running') };
  }
  if (container.name === 'prober') return startProber(host, pod, container, environment, exec);
  return { environment, fault: async () => undefined };
}

type Exec = (command: string[], overrides: Environment, timeout: number) => Promise<string>;

function startProber(host: Host, pod: Resource, container: any, environment: Environment, exec: Exec) {
  const { PGHOST, PGPORT = '5432' } = environment;
  const probe = container.readinessProbe;
  if (!probe?.exec || !PGHOST) throw new Error('A container named prober needs PGHOST and an exec readinessProbe.');
  // A kubelet expands only literal variables in a probe's command.
  const literals = (container.env ?? []).map(({ name, value = '' }: any) => [name, value]);
  const command = probe.exec.command.map((word: string) => expand(word, Object.fromEntries(literals)));
  // A busy test machine says nothing about the database, so the probe gets longer than it asks for.
  const timeout = Math.max(probe.timeoutSeconds, 20) * 1000;
  const notBefore = Date.now() + (probe.initialDelaySeconds ?? 0) * 1000;

  const probeOnce = async (): Promise<string | undefined> => {
    const postgres = await host.databases.behind(PGHOST, Number(PGPORT), pod.metadata.namespace);
    // With no endpoint the command still runs, at a socket folder of ours where nothing listens.
    const address = postgres ? { PGHOST: postgres.host, PGPORT: `${postgres.port}` } : { PGHOST: host.folder, PGPORT };
    return exec(command, address, timeout).then(
      () => undefined,
      (error) => `Readiness probe failed: ${error.message}`,
    );
  };

  let verdict: string | undefined = 'The readiness probe has not passed yet';
  let [passes, failures] = [0, 0];
  const fault = async () => {
    if (Date.now() < notBefore) return verdict;
    const failure = await probeOnce();
    [passes, failures] = failure ? [0, failures + 1] : [passes + 1, 0];
    if (passes >= probe.successThreshold || failures >= probe.failureThreshold) verdict = failure;
    return verdict;
  };
  return { environment, period: probe.periodSeconds * 1000, fault };
}
