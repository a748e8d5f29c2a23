// The schemas that several features share. Each has a limit, since the API server estimates the cost of rules by them.
import { z } from 'zod';
import type { ValidationRule } from '../../../core';

/** A program and its arguments, or the arguments alone. No shell reads them. */
export const words = () => z.array(z.string().max(32_768)).max(256);

/** The name of a Secret, a ConfigMap or a host. */
export const dnsName = () =>
  z
    .string()
    .max(253)
    .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/);

export const folder = () =>
  z
    .string()
    .max(256)
    .regex(/^(\/[^/:]+)+$/)
    .describe('A folder in the container.');

/** Rules that keep a field's `path` apart from those of other features, since Kubernetes refuses two mounts in one place. */
export function ownFolder(field: string, others: readonly string[]): ValidationRule[] {
  const isElsewhere = {
    files: `self.files.all(one, one.path != self.${field}.path)`,
    scratch: `self.scratch.path != self.${field}.path`,
  };
  return Object.entries(isElsewhere)
    .filter(([other]) => other !== field && others.includes(other))
    .map(([other, test]) => ({
      rule: `!has(self.${field}) || !has(self.${other}) || ${test}`,
      message: `${other} has that path too, so choose another`,
      fieldPath: `.${field}`,
    }));
}

export const seconds = () => z.int().min(1).max(86_400);

/** An object that names a Secret or a ConfigMap has these fields, and this rule. */
export const sourceFields = () => ({
  secret: dnsName().optional().describe("A Secret in this namespace, on the workload's cluster."),
  configMap: dnsName().optional().describe("A ConfigMap in this namespace, on the workload's cluster."),
});
export const ONE_SOURCE = {
  rule: 'has(self.secret) != has(self.configMap)',
  message: 'set either secret or configMap',
};

/** An object that runs the app's image to its end has these fields, and this rule. */
export const taskFields = (timeoutSeconds: number) => ({
  command: words().optional().describe("Replaces the image's entry point."),
  args: words().optional().describe("Replaces the image's arguments."),
  timeoutSeconds: seconds().default(timeoutSeconds).describe('After this long, with its retries, it has failed.'),
});
export const SOMETHING_TO_RUN = {
  rule: 'has(self.command) || has(self.args)',
  message: 'set command or args, or it would run the app itself',
};
