import { z } from 'zod';
import { keyedList, quantity, type ValidationRule, withRules } from '../../core';

export const variable = () =>
  z
    .string()
    .max(128)
    .regex(/^[A-Za-z_][A-Za-z0-9_]*$/);
const count = () => z.int().max(10_000);

export const workloadFields = {
  image: z
    .string()
    .max(1024)
    .regex(/^\S+$/)
    .describe('The container image. It must run as a numeric user other than root.'),
  port: z
    .int()
    .min(1)
    .max(65535)
    .default(8080)
    .describe('The port that the container listens on, and the Service offers.'),
  env: z
    .record(variable(), z.string().max(32_768))
    .meta({ maxProperties: 256 })
    .default({})
    .describe('Environment variables. Not for secrets.'),
  cpu: quantity().default('100m').describe('The CPU that each replica requests. There is no limit.'),
  memory: quantity().default('128Mi').describe('The memory that each replica requests, and is limited to.'),
  replicas: count()
    .min(0)
    .optional()
    .describe('A fixed number of replicas. Without this or autoscaling, there is one.'),
  autoscaling: withRules(
    z.object({
      minReplicas: count().min(1).default(1),
      maxReplicas: count().min(1),
      targetCpuPercent: z.int().min(1).max(1000).default(80).describe('The average use to aim for, as a share of cpu.'),
    }),
    { rule: 'self.minReplicas <= self.maxReplicas', message: 'minReplicas must not be above maxReplicas' },
  )
    .optional()
    .describe('Scales on CPU use. The cluster needs a metrics server.'),
  healthPath: z
    .string()
    .max(1024)
    .regex(/^\/\S*$/)
    .optional()
    .describe('An HTTP path that answers when a replica works. Without it, an open port is enough.'),
};

export type WorkloadSpec = z.output<z.ZodObject<typeof workloadFields>>;

export const workloadRules: ValidationRule[] = [
  {
    rule: '!(has(self.replicas) && has(self.autoscaling))',
    message: 'set replicas or autoscaling, not both',
    fieldPath: '.replicas',
  },
];

/** The fields by which a Workload uses data services of some kinds. */
export function dataFields(kinds: readonly string[]) {
  const kind = z.enum(kinds as [string, ...string[]]).default(kinds[0] ?? '');
  const name = z.string().max(63);
  const binding = z.object({
    prefix: variable().describe('Starts the names of the variables: PREFIX_HOST, _PORT, _NAME, _USER and _PASSWORD.'),
    kind,
    name: name.min(1).describe("The data service's name, in this namespace."),
    variables: z
      .object({ host: variable(), port: variable(), database: variable(), username: variable(), password: variable() })
      .partial()
      .optional()
      .describe('Other names for some of the variables.'),
  });
  return {
    dataServiceRef: name
      .optional()
      .describe(`A ${kinds[0] ?? ''} in this namespace. It gives DB_HOST, DB_PORT, DB_NAME, DB_USER and DB_PASSWORD.`),
    bindings: keyedList(z.array(binding).max(16), 'prefix')
      .default([])
      .describe('Further data services, with variables of your choosing.'),
  };
}

export const dataRules: ValidationRule[] = [
  {
    rule: "!has(self.dataServiceRef) || self.dataServiceRef == '' || self.bindings.all(binding, binding.prefix != 'DB')",
    message: 'dataServiceRef has the prefix DB, so choose another',
    fieldPath: '.bindings',
  },
];

export const workloadStatus = {
  connected: z.boolean().describe('Whether it uses a data service, and all that it uses are ready.'),
  target: z.string().describe('The cluster that it runs on: local, or the name of a target.'),
};
