import { z } from 'zod';
import { ifPresent, quantity, str } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { folder, ownFolder } from './fields';

/** Adds the field `scratch`: an empty folder to write in, which is deleted with its pod. */
export function scratch() {
  return defineWorkloadFeature({
    fields: {
      scratch: z
        .object({ path: folder(), size: quantity().default('1Gi').describe('A pod that writes more is evicted.') })
        .optional()
        .describe('An empty folder to write in. Each pod has its own, which goes with it.'),
    },
    rules: (fields) => ownFolder('scratch', fields),
    pod: ({ xr: { spec } }) => ({
      volumes: [ifPresent(spec.scratch, ({ size }) => ({ name: 'scratch', emptyDir: { sizeLimit: str`${size}` } }))],
      volumeMounts: [ifPresent(spec.scratch, ({ path }) => ({ name: 'scratch', mountPath: path }))],
    }),
  });
}
