import { z } from 'zod';
import { isPresent, k8s, orElse, when } from '../../../core';
import { defineWorkloadFeature } from '../feature';

export interface ServiceAccountOptions {
  /**
   * Whether every Workload gets one, as cloud access needs. Turning this on rolls the pods of those that had none.
   *
   * @default - only one whose XR has `serviceAccount`
   */
  readonly always?: boolean;
}

/** Adds the field `serviceAccount`: an account with the XR's name, on which all of the Workload's pods run. */
export function serviceAccount({ always = false }: ServiceAccountOptions = {}) {
  const account = z.object({
    annotations: z.record(z.string().max(317), z.string().max(1024)).meta({ maxProperties: 16 }).optional(),
    mountToken: z.boolean().optional().describe('Whether the pods get a token for the Kubernetes API.'),
  });
  return defineWorkloadFeature({
    fields: { serviceAccount: account.optional().describe('A ServiceAccount of its own, with the same name.') },
    pod({ xr: { metadata, spec }, destination }) {
      const isWanted = always || isPresent(spec.serviceAccount);
      const composed = destination.resource(
        'account',
        k8s.ServiceAccount,
        { metadata: { name: metadata.name, annotations: spec.serviceAccount.annotations } },
        { when: isWanted },
      );
      return {
        spec: {
          serviceAccountName: always ? composed.name : when(isWanted, composed.name),
          automountServiceAccountToken: orElse(spec.serviceAccount.mountToken, false),
        },
        dependsOn: [composed],
      };
    },
  });
}
