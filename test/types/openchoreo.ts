import { Testing } from 'cdk8s';
import { z } from 'zod';
import { Xrd } from '../../lib/crossplane/xrd';
import { OpenChoreoAgentAccess, OpenChoreoResourceType } from '../../lib/platform/openchoreo';

const chart = Testing.chart();
const xrd = new Xrd(chart, 'postgres', {
  group: 'data.example.org',
  kind: 'Postgres',
  spec: z.object({ database: z.string(), size: z.enum(['small', 'large']).default('small'), target: z.string() }),
  status: z.object({ endpoint: z.object({ host: z.string(), port: z.int() }).optional(), secretName: z.string() }),
});
new OpenChoreoAgentAccess(chart, 'agent', { xrds: [xrd] });

const type = new OpenChoreoResourceType(chart, 'a', {
  xrd,
  perEnvironment: ['size'],
  fixed: { target: 'local' },
  outputs: { port: 'endpoint.port', password: { secretNameFrom: 'secretName', key: 'password' } },
});

// @ts-expect-error an output that the XRD does not declare
new OpenChoreoResourceType(chart, 'b', { xrd, outputs: { host: 'address' } });
// @ts-expect-error an output that is an object
new OpenChoreoResourceType(chart, 'c', { xrd, outputs: { host: 'endpoint' } });
// @ts-expect-error a Secret named by a number
new OpenChoreoResourceType(chart, 'd', { xrd, outputs: { a: { secretNameFrom: 'endpoint.port', key: 'a' } } });
// @ts-expect-error a setting that is not in the spec
new OpenChoreoResourceType(chart, 'e', { xrd, outputs: {}, perEnvironment: ['tier'] });
// @ts-expect-error a fixed value of the wrong type
new OpenChoreoResourceType(chart, 'f', { xrd, outputs: {}, fixed: { size: 'huge' } });
// @ts-expect-error a fixed field that is not in the spec
new OpenChoreoResourceType(chart, 'g', { xrd, outputs: {}, fixed: { tier: 'small' } });

const project = 'shop';
const resource = type.resource(chart, 'h', { project, parameters: { database: 'orders' } });
// @ts-expect-error a per-environment field is not a parameter
type.resource(chart, 'i', { project, parameters: { database: 'orders', size: 'large' } });
// @ts-expect-error a missing parameter
type.resource(chart, 'j', { project, parameters: {} });

type.binding(chart, 'k', { project, resource, environment: 'production', settings: { size: 'large' } });
// @ts-expect-error a parameter is not a setting
type.binding(chart, 'l', { project, resource, environment: 'production', settings: { database: 'orders' } });
