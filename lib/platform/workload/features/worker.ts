import { z } from 'zod';
import { not } from '../../../core';
import { defineWorkloadFeature } from '../feature';

const NO_HOST = {
  rule: '!self.worker || !has(self.host)',
  message: 'a worker has no Service, so it cannot have a host',
  fieldPath: '.host',
};

/** Adds the field `worker`, for an app that takes no requests, and so has no port, Service or TCP probe. */
export function worker() {
  return defineWorkloadFeature({
    fields: {
      worker: z
        .boolean()
        .default(false)
        .describe('It takes no requests, so it has no Service. Without a healthPath, it is ready once it runs.'),
    },
    rules: (fields) => (fields.includes('host') ? [NO_HOST] : []),
    pod: ({ xr: { spec } }) => ({ listens: not(spec.worker) }),
  });
}
