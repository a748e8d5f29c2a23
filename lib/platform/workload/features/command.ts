import { defineWorkloadFeature } from '../feature';
import { words } from './fields';

/** Adds the fields `command` and `args`, which replace the image's own. */
export function command() {
  return defineWorkloadFeature({
    fields: {
      command: words().optional().describe("Replaces the image's entry point."),
      args: words().optional().describe("Replaces the image's arguments."),
    },
    extend({ xr: { spec }, deployment }) {
      const container = { name: 'app', command: spec.command, args: spec.args };
      deployment.patch({ spec: { template: { spec: { containers: [container] } } } });
    },
  });
}
