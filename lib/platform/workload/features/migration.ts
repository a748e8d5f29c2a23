import { z } from 'zod';
import { isPresent, k8s, present, str, withRules } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { SOMETHING_TO_RUN, taskFields } from './fields';

/** Adds the field `migration`: a Job that must succeed, with the new image and variables, before any pod changes. */
export function migration() {
  return defineWorkloadFeature({
    fields: {
      migration: withRules(z.object(taskFields(900)), SOMETHING_TO_RUN)
        .optional()
        .describe('Runs before the pods take a new image or new variables. If it fails, they stay as they are.'),
    },
    extend({ xr: { metadata, spec }, destination, config, deployment, pod, release }) {
      const labels = pod.labels('migration');
      const { command, args } = spec.migration;
      const migration = destination.resource(
        'migration',
        k8s.Job,
        {
          metadata: { name: str`${metadata.name}-migration`, labels },
          spec: {
            activeDeadlineSeconds: present(spec.migration).timeoutSeconds,
            backoffLimit: 2,
            template: {
              metadata: { labels },
              spec: { ...pod.spec, restartPolicy: 'Never', containers: [{ ...pod.container, command, args }] },
            },
          },
        },
        // A Job that has failed stays so. It must not start while its database is away.
        { when: isPresent(spec.migration), updateAfter: pod.dependsOn, finishFirst: true },
      );
      release.waitFor(migration);
      // Both are released at once, and the new image would otherwise start with the old variables.
      deployment.addUpdateDependency(config);
      return { migration };
    },
  });
}
