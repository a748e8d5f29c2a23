import { z } from 'zod';
import { keyedList, map } from '../../../core';
import { defineWorkloadFeature } from '../feature';

/** Adds the field `ports`: more ports on the container and the Service. */
export function ports() {
  const port = z.object({
    name: z
      .string()
      .max(15)
      .regex(/^[a-z](-?[a-z0-9])*$/),
    port: z.int().min(1).max(65535),
    protocol: z.enum(['TCP', 'UDP']).default('TCP'),
  });
  return defineWorkloadFeature({
    fields: {
      ports: keyedList(z.array(port).max(16), 'port', 'protocol')
        .optional()
        .describe('Further ports that the container listens on, and the Service offers.'),
    },
    rules: () => [
      {
        rule: "!has(self.ports) || self.ports.all(one, one.name != 'http' && (one.port != self.port || one.protocol != 'TCP'))",
        message: 'the main port is there already, with the name http, so list only the others',
        fieldPath: '.ports',
      },
      {
        rule: '!has(self.ports) || self.ports.all(one, self.ports.exists_one(other, other.name == one.name))',
        message: 'give each port a name of its own',
        fieldPath: '.ports',
      },
    ],
    extend({ xr: { spec }, deployment, service }) {
      const opened = map(spec.ports, ({ name, port, protocol }) => ({ name, containerPort: port, protocol }));
      deployment.patch({ spec: { template: { spec: { containers: [{ name: 'app', ports: opened }] } } } });
      const offered = map(spec.ports, ({ name, port, protocol }) => ({ name, port, targetPort: name, protocol }));
      service.patch({ spec: { ports: offered } });
    },
  });
}
