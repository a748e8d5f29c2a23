import { z } from 'zod';
import { map, uniqueList } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { dnsName } from './fields';

/** Adds the field `pullSecrets`, for an image in a private registry. */
export function pullSecrets() {
  return defineWorkloadFeature({
    fields: {
      pullSecrets: uniqueList(z.array(dnsName()).max(8))
        .optional()
        .describe("Secrets that log in to the image's registry, in this namespace on the workload's cluster."),
    },
    pod: ({ xr: { spec } }) => ({ spec: { imagePullSecrets: map(spec.pullSecrets, (name) => ({ name })) } }),
  });
}
