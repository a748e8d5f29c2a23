import { z } from 'zod';
import { ifPresent, keyedList, map, withRules } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { variable } from '../schema';
import { ONE_SOURCE, sourceFields } from './fields';

/**
 * Adds the fields `variables` and `envFrom`, which set environment variables from Secrets and ConfigMaps: the first
 * from single keys, and the second from all keys.
 */
export function variables() {
  const key = z
    .string()
    .max(253)
    .regex(/^[-._a-zA-Z0-9]+$/);
  const single = withRules(z.object({ name: variable(), ...sourceFields(), key }), ONE_SOURCE);
  const whole = withRules(z.object({ ...sourceFields(), prefix: variable().optional() }), ONE_SOURCE);
  return defineWorkloadFeature({
    fields: {
      variables: keyedList(z.array(single).max(128), 'name')
        .optional()
        .describe('Variables that are each one key of a Secret or a ConfigMap. They win over env.'),
      envFrom: z
        .array(whole)
        .max(16)
        .optional()
        .describe('Secrets and ConfigMaps whose every key is a variable. env wins over them.'),
    },
    pod: ({ xr: { spec } }) => ({
      env: map(spec.variables, ({ name, secret, configMap, key }) => ({
        name,
        valueFrom: {
          secretKeyRef: ifPresent(secret, (name) => ({ name, key })),
          configMapKeyRef: ifPresent(configMap, (name) => ({ name, key })),
        },
      })),
      envFrom: map(spec.envFrom, ({ secret, configMap, prefix }) => ({
        prefix,
        secretRef: ifPresent(secret, (name) => ({ name })),
        configMapRef: ifPresent(configMap, (name) => ({ name })),
      })),
    }),
  });
}
