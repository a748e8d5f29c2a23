import { z } from 'zod';
import { k8s, keyedList, str, withRules } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { SOMETHING_TO_RUN, taskFields } from './fields';

/** One of cron's fields: a list of values, ranges and steps. */
function cronField(value: string): string {
  const part = `([*?]|(${value})(-(${value}))?)(/[1-9][0-9]?)?`;
  return `${part}(,${part})*`;
}

const inAnyCase = (names: string) => names.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

const [MINUTE, HOUR, DAY] = ['[0-5]?[0-9]', '[01]?[0-9]|2[0-3]', '0?[1-9]|[12][0-9]|3[01]'];
const MONTH = `0?[1-9]|1[0-2]|${inAnyCase('jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec')}`;
const WEEKDAY = `[0-6]|${inAnyCase('sun|mon|tue|wed|thu|fri|sat')}`;
const FIVE_FIELDS = [MINUTE, HOUR, DAY, MONTH, WEEKDAY].map(cronField).join(' ');
const SCHEDULE = new RegExp(`^(@(hourly|daily|weekly|monthly|yearly)|${FIVE_FIELDS})$`);

const job = z.object({
  name: z
    .string()
    .max(30)
    .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/),
  schedule: z.string().max(128).regex(SCHEDULE).describe("In cron's five fields, or a word such as @daily."),
  timeZone: z
    .string()
    .max(64)
    .regex(/^(UTC|GMT|[A-Z]\w+(\/[-+\w]+){1,2})$/)
    .default('UTC')
    .describe('UTC, or a name such as Europe/Paris.'),
  suspend: z.boolean().default(false),
  ...taskFields(3600),
});

/** Adds the field `scheduledJobs`: CronJobs with the app's image and variables. */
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
