import { groupKind } from '../../kubernetes/manifest';
import { at } from '../fields';
import { may } from '../resources';
import type { StaticRule } from '../rule';

export const jobReruns: StaticRule = {
  id: 'job-reruns',
  level: 'warning',
  finds: 'A Job with `ttlSecondsAfterFinished` that Crossplane manages.',
  because:
    'Kubernetes deletes the finished Job, Crossplane finds it missing and creates it again, and so it runs ' +
    'without end.',
  fix:
    'Remove ttlSecondsAfterFinished. To run the Job again after a change, put a hash of its pod template in its ' +
    'name and key.',

  *check({ resources }) {
    const path = ['spec', 'ttlSecondsAfterFinished'];
    for (const resource of resources) {
      const { manifest, carrier, composition } = resource;
      if (groupKind(manifest) !== 'Job.batch' || at(manifest, path) === undefined) continue;
      if (carrier ? !may(carrier.manifest, 'Create') : !composition) continue;
      yield {
        at: resource.site(path),
        message: `${resource.label} is created again each time that its TTL deletes it.`,
      };
    }
  },
};
