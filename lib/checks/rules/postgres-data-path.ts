import { at, listAt, textAt } from '../fields';
import { containersOf, isPatched, variableOf } from '../resources';
import type { StaticRule } from '../rule';

const [OLD, NEW] = ['/var/lib/postgresql/data', '/var/lib/postgresql'];

export const postgresDataPath: StaticRule = {
  id: 'postgres-data-path',
  level: 'error',
  finds: 'A Postgres volume that is not where that major version keeps its data.',
  because:
    'Up to 17 the official image keeps its data in /var/lib/postgresql/data, and from 18 under ' +
    '/var/lib/postgresql. With the other mount it refuses to start, or loses the data when the pod goes.',
  fix: 'Mount the volume where the version expects it, or set PGDATA to a folder inside the volume.',

  *check({ resources }) {
    for (const resource of resources) {
      for (const { container, path } of containersOf(resource)) {
        const major = /^(?:docker\.io\/)?(?:library\/)?postgres:(\d+)/.exec(textAt(container, 'image') ?? '')?.[1];
        if (major === undefined || isPatched(resource, 'spec.template')) continue;
        if (variableOf(container, 'PGDATA') !== undefined) continue;
        const [right, wrong] = Number(major) >= 18 ? [NEW, OLD] : [OLD, NEW];
        const mounts = listAt(container, 'volumeMounts').map((mount) => textAt(mount, 'mountPath')?.replace(/\/$/, ''));
        if (mounts.includes(right) || !mounts.includes(wrong)) continue;
        const message = `${resource.label} runs Postgres ${major} with its volume at ${wrong}, where it belongs at ${right}.`;
        // PGDATA may be among the variables that come from elsewhere.
        yield {
          at: resource.site([...path, 'volumeMounts']),
          message,
          level: at(container, 'envFrom') ? 'warning' : 'error',
        };
      }
    }
  },
};
