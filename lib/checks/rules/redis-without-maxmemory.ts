import { at, textAt, textsAt } from '../fields';
import { containersOf, isPatched } from '../resources';
import type { StaticRule } from '../rule';

export const redisWithoutMaxmemory: StaticRule = {
  id: 'redis-without-maxmemory',
  level: 'warning',
  finds: 'Redis with a memory limit and no `maxmemory`.',
  because: "Redis does not know its container's limit, so it is killed before it evicts anything.",
  fix: 'Pass --maxmemory at about three quarters of the limit, and choose a --maxmemory-policy.',

  *check({ resources }) {
    for (const resource of resources) {
      for (const { container, path } of containersOf(resource)) {
        const isRedis = /^(docker\.io\/)?(library\/redis|redis|valkey\/valkey)([:@]|$)/.test(
          textAt(container, 'image') ?? '',
        );
        if (!isRedis || at(container, 'resources.limits.memory') === undefined || isPatched(resource, 'spec.template'))
          continue;
        const command = textsAt(container, 'command').join(' ');
        // A client, a script or a configuration file is not judged.
        if (command !== '' && !/(redis|valkey)-server/.test(command)) continue;
        if (/maxmemory(?!-)|\.conf\b|redis-cli|sentinel/i.test(JSON.stringify(container))) continue;
        yield {
          at: resource.site([...path, 'image']),
          message: `${resource.label} limits the memory of Redis, and does not tell Redis.`,
        };
      }
    }
  },
};
