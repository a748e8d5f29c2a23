import { z } from 'zod';
import { add, divide, type Expr, ifPresent, withRules } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { seconds, words } from './fields';

const PERIOD = 5;

const probe = (withinSeconds: number, meaning: string) =>
  withRules(
    z.object({
      path: z
        .string()
        .max(1024)
        .regex(/^\/\S*$/)
        .optional()
        .describe("An HTTP path on the app's port."),
      command: words().min(1).optional().describe('A command in the container that exits with 0.'),
      withinSeconds: seconds().default(withinSeconds).describe(meaning),
    }),
    { rule: 'has(self.path) != has(self.command)', message: 'set either path or command' },
  );

/** Adds the fields `startupProbe` and `livenessProbe`, which restart a container that never comes up, or that hangs. */
export function probes() {
  return defineWorkloadFeature({
    fields: {
      startupProbe: probe(300, 'How long it may take to start.')
        .optional()
        .describe('Holds back the other probes until it has passed once.'),
      livenessProbe: probe(30, 'How long it may fail.')
        .optional()
        .describe('Restarts a container that keeps failing it. It should not depend on a database.'),
    },
    extend({ xr: { spec }, deployment }) {
      const probeOf = (given: Expr<z.output<ReturnType<typeof probe>> | undefined>) =>
        ifPresent(given, ({ path, command, withinSeconds }) => ({
          httpGet: ifPresent(path, (path) => ({ path, port: spec.port })),
          exec: ifPresent(command, (command) => ({ command })),
          periodSeconds: PERIOD,
          timeoutSeconds: PERIOD,
          failureThreshold: divide(add(withinSeconds, PERIOD - 1), PERIOD),
        }));
      const [startupProbe, livenessProbe] = [spec.startupProbe, spec.livenessProbe].map(probeOf);
      deployment.patch({
        spec: { template: { spec: { containers: [{ name: 'app', startupProbe, livenessProbe }] } } },
      });
    },
  });
}
