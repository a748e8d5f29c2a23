import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from './connection';
import type { KindRef, Resource } from './resource';

export type Listener = (resource: Resource, event: 'ADDED' | 'MODIFIED' | 'DELETED') => void;

export interface Watch {
  stop(): void;
}

/** Reports what exists, then every change. After a broken connection it lists again, and reports the difference. */
export async function watchCollection(
  connection: Connection,
  path: string,
  kind: KindRef,
  labelSelector: string | undefined,
  listener: Listener,
): Promise<Watch> {
  const stopper = new AbortController();
  const { signal } = stopper;
  const known = new Map<string, Resource>();

  const report = (resource: Resource, deleted: boolean) => {
    const { uid, resourceVersion } = resource.metadata;
    const before = known.get(uid);
    if (deleted) known.delete(uid);
    else known.set(uid, resource);
    if (signal.aborted || (!deleted && before?.metadata.resourceVersion === resourceVersion)) return;
    // Outside the retry loop below, which would swallow a listener's own error.
    queueMicrotask(() => listener(resource, deleted ? 'DELETED' : before ? 'MODIFIED' : 'ADDED'));
  };

  const list = async (): Promise<string> => {
    const { items, metadata } = await connection.json('GET', path, { query: { labelSelector }, signal });
    const present = new Set(items.map((item: Resource) => item.metadata.uid));
    for (const [uid, resource] of known) if (!present.has(uid)) report(resource, true);
    for (const item of items) report({ apiVersion: kind.apiVersion, kind: kind.kind, ...item }, false);
    return metadata.resourceVersion;
  };

  const follow = async (resourceVersion: string) => {
    const query = { watch: 'true', resourceVersion, labelSelector };
    const response = await connection.open('GET', path, { query, signal });
    response.socket.unref();
    try {
      for await (const line of createInterface({ input: response })) {
        const { type, object } = JSON.parse(line);
        if (type === 'ERROR') return;
        report(object, type === 'DELETED');
      }
    } finally {
      response.destroy();
    }
  };

  const keepFollowing = async (first: string) => {
    for (let from: string | undefined = first; !signal.aborted; from = undefined) {
      try {
        await follow(from ?? (await list()));
      } catch {
        // The API server is down, or the watch was stopped.
      }
      if (!signal.aborted) await sleep(250, undefined, { ref: false });
    }
  };

  void keepFollowing(await list());
  return { stop: () => stopper.abort() };
}
