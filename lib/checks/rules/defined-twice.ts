import { dirname } from 'node:path';
import { equal } from '../../kubernetes/values';
import { describeOrigin } from '../../manifests/origin';
import { helmChartOf } from '../delivery';
import { isRecord } from '../resources';
import type { StaticRule } from '../rule';

export const definedTwice: StaticRule = {
  id: 'defined-twice',
  level: 'error',
  finds: 'One object that two manifests define. It is a warning where they agree, or lie in different folders.',
  because: 'Whichever is applied last wins, and two GitOps syncs take the object from each other for good.',
  fix: 'Keep one. If they are for different clusters, check each folder on its own, or move them under clusters/.',

  *check({ inventory }) {
    const reported = new Set<string>();
    for (const { source, other } of inventory.surroundings.clashes ?? []) {
      // Kustomize or Helm may yet give them different names.
      if ([source, other].some((one) => isRecord(one) || one.kustomized?.unfinished || helmChartOf(one))) continue;
      const agree = equal(source.manifest, other.manifest);
      // An object that every example's folder repeats is one mistake.
      const repetition = inventory.identityOf(source.manifest);
      if (agree && reported.has(repetition)) continue;
      reported.add(repetition);
      const [here, there] = [source, other].map((one) => one.kustomized?.by[0] ?? dirname(one.origin.file ?? ''));
      yield {
        at: { source, path: ['metadata', 'name'] },
        message: `It is also defined at ${describeOrigin(other)}, ${agree ? 'in the same way' : 'and differently'}.`,
        level: here === there && !agree ? 'error' : 'warning',
      };
    }
  },
};
