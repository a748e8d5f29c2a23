import { Chart, Testing } from 'cdk8s';
import { z } from 'zod';
import { Xrd } from '../../lib/crossplane/xrd';
import { OpenChoreoAgentAccess, OpenChoreoResourceType } from '../../lib/platform/openchoreo';
import { immutable } from '../../lib/schema';

/** A database API on a data plane, offered on an OpenChoreo control plane. */
export function offer(typeProps = {}, xrdProps = {}) {
  const app = Testing.app();
  const dataPlane = new Chart(app, 'data', { namespace: 'platform' });
  const controlPlane = new Chart(app, 'control', { namespace: 'default' });
  const xrd = new Xrd(dataPlane, 'postgres', {
    group: 'data.example.org',
    kind: 'PostgresInstance',
    description: 'A PostgreSQL database.',
    spec: z.object({
      database: immutable(z.string()),
      version: z.enum(['16', '17']).default('17'),
      'time-zone': z.string().optional(),
      size: z.enum(['small', 'large']).default('small'),
      storageGb: z.int().optional(),
      banner: z.string(),
    }),
    status: z.object({
      endpoint: z.object({ host: z.string(), port: z.int() }),
      replica: z.object({ host: z.string() }).optional(),
      secretName: z.string(),
    }),
    ...xrdProps,
  });
  new OpenChoreoAgentAccess(dataPlane, 'agent', { xrds: [xrd] });
  const type = new OpenChoreoResourceType(controlPlane, 'postgres-crossplane', {
    xrd,
    perEnvironment: ['size', 'storageGb'],
    fixed: { banner: 'Hello, "${USER}"' },
    composition: 'postgres-azure',
    outputs: {
      host: 'endpoint.host',
      port: 'endpoint.port',
      replica: 'replica.host',
      password: { secretNameFrom: 'secretName', key: 'password' },
      ca: { secretNameSuffix: '-tls', key: 'ca.crt' },
    },
    ...typeProps,
  });
  const resource = type.resource(controlPlane, 'orders-db', { project: 'shop', parameters: { database: 'orders' } });
  type.binding(controlPlane, 'live', {
    project: 'shop',
    resource,
    environment: 'production',
    settings: { size: 'large' },
  });
  return { xrd, type, dataPlane, controlPlane };
}
