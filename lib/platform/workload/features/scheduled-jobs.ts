import { z } from 'zod';
import { k8s, keyedList, str, withRules } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { SOMETHING_TO_RUN, taskFields } from './fields';

const job = z.object({
  name: z
    .string()
    .max(30)
    .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/),
  schedule: z
    .string()
    .max(128)
    .regex(/^(@(yearly|monthly|weekly|daily|hourly)|[-*,/\w]+( [-*?,/\w]+){4})$/)
    .meta({ examples: ['0 3 * * *'] })
    .describe("In cron's five fields, or a word such as @daily."),
  timeZone: z.string().max(64).default('Etc/UTC'),
  suspend: z.boolean().default(false),
  ...taskFields(3600),
});

/** `scheduledJobs`: CronJobs with the app's image and variables. */
export function scheduledJobs() {
  return defineWorkloadFeature({
    fields: {
      scheduledJobs: keyedList(z.array(withRules(job, SOMETHING_TO_RUN)).max(16), 'name')
        .optional()
        .describe("Commands that run on a schedule, with the app's image and variables."),
    },
    extend({ composition, xr: { metadata, spec }, destination, pod, release }) {
      const labels = pod.labels('scheduled-job');
      composition.forEach(spec.scheduledJobs, { key: ({ name }) => name }, (scope, one) => {
        const container = { ...pod.container, command: one.command, args: one.args };
        const cronJob = destination.resource(
          'scheduled-job',
          k8s.CronJob,
          {
            metadata: { name: str`${metadata.name}-${one.name}`, labels },
            spec: {
              schedule: one.schedule,
              timeZone: one.timeZone,
              suspend: one.suspend,
              concurrencyPolicy: 'Forbid',
              jobTemplate: {
                spec: {
                  activeDeadlineSeconds: one.timeoutSeconds,
                  backoffLimit: 2,
                  template: {
                    metadata: { labels },
                    spec: { ...pod.spec, restartPolicy: 'Never', containers: [container] },
                  },
                },
              },
            },
          },
          { scope, dependsOn: pod.dependsOn },
        );
        release.add(cronJob);
      });
    },
  });
}
