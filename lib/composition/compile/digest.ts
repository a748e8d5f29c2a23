import { createHash } from 'node:crypto';
import type { Node } from '../../expr/node';

/** It covers what was written and nothing of how it is printed, since a new digest runs a Job again. */
export function digest(trees: readonly Node[]): string {
  const text = JSON.stringify(trees, (key, value: unknown) => {
    if (['shape', 'built', 'absence'].includes(key)) return undefined;
    return value instanceof Map
      ? [...(value as Map<string, Node>)]
          .filter(([, node]) => node.kind !== 'absent')
          .sort(([a], [b]) => (a < b ? -1 : 1))
      : value;
  });
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
