import { Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import {
  Composition,
  EnvironmentConfig,
  generateSecret,
  k8s,
  match,
  orElse,
  ProviderConfigTarget,
  Readiness,
  RemoteObject,
  str,
  when,
  WorkloadXrd,
  Xrd,
} from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket } from '../../imports/kinds/s3.aws.m.upbound.io';

const chart = Testing.chart();
const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
const xrd = new Xrd(chart, 'store', {
  group: 'example.org',
  kind: 'Store',
  spec: z.object({
    region: z.enum(['eu', 'us']).default('eu'),
    readers: z.array(z.string()).default([]),
    labels: z.record(z.string(), z.string()).default({}),
    suffix: z.string().optional(),
    replicas: z.int().default(1),
    public: z.boolean().default(false),
    backup: z.object({ days: z.int() }).optional(),
  }),
  status: z.object({ arn: z.string(), note: z.string().optional() }),
});
const aws = new Composition(chart, 'aws', { xrd });
const { spec, metadata } = aws.xr;
const bucket = aws.resource('bucket', Bucket, {
  spec: { forProvider: { region: match(spec.region, { eu: 'eu-west-1', us: 'us-east-1' }) } },
});
const arn: x.Expr<string> = bucket.observed.status.atProvider.arn;
const password = generateSecret();

// A misspelt field
// @ts-expect-error -- of the XR
void spec.regoin;
// @ts-expect-error -- that every function seems to have
void str`${spec.name}`;
// @ts-expect-error -- of observed state
void bucket.observed.status.atProvider.arm;
// @ts-expect-error -- of a manifest
aws.resource('a', k8s.ConfigMap, { dta: {} });
// @ts-expect-error -- deep in a manifest
aws.resource('a', k8s.Service, { spec: { ports: [{ port: 80, nmae: 'http' }] } });
// @ts-expect-error -- inside when()
aws.resource('a', k8s.Service, { spec: { ports: [when(spec.public, { port: 80, nmae: 'http' })] } });
// @ts-expect-error -- inside map()
aws.resource('a', k8s.Service, { spec: { ports: x.map(spec.readers, (name) => ({ port: 80, nmae: name })) } });
// @ts-expect-error -- of a remote manifest
new RemoteObject(aws, 'a', { target, manifest: { apiVersion: 'v1', kind: 'ConfigMap', dta: {} } });
// @ts-expect-error -- of a patch
bucket.patch({ spec: { forProvider: { regoin: 'eu' } } });

// A wrong type
// @ts-expect-error -- a number for a string
aws.resource('a', k8s.ConfigMap, { data: { replicas: spec.replicas } });
// @ts-expect-error -- a string for a number
aws.resource('a', k8s.Service, { spec: { ports: [{ port: spec.region }] } });
// @ts-expect-error -- a required field left out
aws.resource('a', Bucket, { spec: { forProvider: {} } });
// @ts-expect-error -- an optional value for a required field
aws.resource('a', Bucket, { spec: { forProvider: { region: spec.suffix } } });
// @ts-expect-error -- an optional value in a string
void str`a-${spec.suffix}`;
// @ts-expect-error -- a field of an optional object is optional
x.add(spec.backup.days, 1);
// @ts-expect-error -- a value that the enum lacks
x.eq(spec.region, 'asia');
// @ts-expect-error -- another group's apiVersion
new RemoteObject(aws, 'a', { target, manifest: { apiVersion: 'apps/v1', kind: 'ConfigMap' } });
// @ts-expect-error -- a rule for another kind
aws.resource('a', k8s.ConfigMap, {}, { readiness: Readiness.rule<{ status: { up: boolean } }>((o) => o.status.up) });

// An expression as a plain value
// @ts-expect-error -- in a condition
if (spec.public) void 0;
// @ts-expect-error -- in a comparison
void (spec.region === 'eu');
// @ts-expect-error -- as a string
export const plain: string = spec.region;
// @ts-expect-error -- as a list
void (spec.readers.length > 0);

// A match that is not exhaustive
// @ts-expect-error -- an arm is missing
match(spec.region, { eu: 1 });
// @ts-expect-error -- an arm is unknown
match(spec.region, { eu: 1, us: 2, asia: 3 });

// Status
// @ts-expect-error -- an undeclared field
aws.status({ arn, url: 'x' });
// @ts-expect-error -- a secret
aws.status({ arn: password });
// @ts-expect-error -- text made from a secret
aws.status({ note: str`db://${password}` });
// @ts-expect-error -- the hash of a secret
aws.status({ note: x.sha256(password) });
// @ts-expect-error -- JSON with a secret in it
aws.status({ note: x.json({ nested: [password] }) });
// @ts-expect-error -- a connection detail
aws.status({ note: bucket.connectionDetail('key') });

// A secret anywhere but in a Secret
// @ts-expect-error -- a ConfigMap
aws.resource('a', k8s.ConfigMap, { data: { password } });
// @ts-expect-error -- a label
aws.resource('a', k8s.Secret, { metadata: { labels: { password } } });
// @ts-expect-error -- a message
aws.assert(true, password);
// @ts-expect-error -- a Secret's data is not readable as plain text
void aws.lookUp('a', k8s.Secret, { name: 'a' }).observed.data;

// What must compile
aws.status({ arn, note: spec.suffix });
aws.resource('secret', k8s.Secret, {
  stringData: { password, url: str`db://${password}@${metadata.name}`, user: 'app' },
});
aws.resource('labels', k8s.ConfigMap, {
  metadata: { labels: x.merge(spec.labels, { region: spec.region }), annotations: { suffix: spec.suffix } },
  data: x.toMap(spec.readers, (reader) => [reader, orElse(x.get(spec.labels, reader), 'none')]),
});
aws.resource('service', k8s.Service, {
  spec: {
    type: when(spec.public, 'LoadBalancer'),
    ports: [{ port: 80 }, x.ifPresent(spec.backup, ({ days }) => ({ port: days }))],
  },
});
aws.resource('web', k8s.Deployment, {}, { readiness: Readiness.rule((o) => x.gte(o.status.availableReplicas, 1)) });
const remote = new RemoteObject(aws, 'settings', {
  target,
  manifest: { apiVersion: 'v1', kind: 'ConfigMap', data: { arn } },
});
const service = new RemoteObject(aws, 'lb', {
  target,
  observeOnly: true,
  manifest: { kind: 'Service', metadata: { name: 'lb' } },
});
export const clusterIp: x.Expr<string> = service.observed.spec.clusterIP;
export const region: x.Expr<string> = x.waitFor(x.get(remote.observed.data, 'region'));
new RemoteObject(aws, 'imported', { target, manifest: { kind: Bucket, spec: { forProvider: { region: 'eu' } } } });
aws.resource('nested', xrd, { spec: { region: spec.region } });
const loop = aws.forEach(spec.readers, { key: (role) => role }, (each) => each.resource('grant', k8s.ConfigMap, {}));
export const names: x.Expr<string[]> = loop.collect('names', (grant) => grant.name);
aws.forEachEntry(spec.labels, (each, key, value) => each.resource('label', k8s.ConfigMap, { data: { key, value } }));
export const hosts: x.Expr<string[]> = aws.lookUpAll('peers', k8s.Service, {
  labels: { a: 'b' },
  select: (one) => one.spec.clusterIP,
});
const environment = aws.environment(new EnvironmentConfig(chart, 'cloud', { schema: z.object({ zone: z.string() }) }));
export const zone: x.Expr<string> = environment.zone;

new WorkloadXrd(chart, 'workload', {
  group: 'example.org',
  fields: { team: z.string() },
  extend: ({ xr, deployment }) => {
    deployment.patch({ spec: { template: { spec: { containers: [{ name: 'app', args: [xr.spec.team] }] } } } });
    deployment.patch({ spec: { template: { spec: { containers: [{ name: 'app', readinessProbe: null }] } } } });
    deployment.patch({ spec: { template: { spec: { containers: [{ name: 'app', resources: { limits: null } }] } } } });
    // @ts-expect-error -- an item with no name has nothing to remove a field from
    deployment.patch({ spec: { template: { spec: { containers: [{ readinessProbe: null }] } } } });
    // @ts-expect-error -- not a field of a container
    deployment.patch({ spec: { template: { spec: { containers: [{ name: 'app', redinessProbe: null }] } } } });
    // @ts-expect-error -- not among the fields
    void xr.spec.taem;
  },
  // @ts-expect-error -- the team's field is required
}).instance(chart, 'api', { spec: { image: 'api' } });
