import { App, Chart } from 'cdk8s';
import {
  AwsProviders,
  Composition,
  CrossplaneInstall,
  immutable,
  json,
  match,
  ProviderConfigTarget,
  RemoteObject,
  str,
  Xrd,
} from 'cdk8s-crossplane';
import { z } from 'zod';
import { RolePolicy } from '../../imports/kinds/iam.aws.m.upbound.io';
import { Bucket } from '../../imports/kinds/s3.aws.m.upbound.io';

/** An API of a team's own: a bucket, a policy for each reader, and its address on the cluster that runs the apps. */
export function storePlatform(app = new App()) {
  const chart = new Chart(app, 'platform');
  new CrossplaneInstall(chart, 'crossplane', { tool: 'flux' });
  new AwsProviders(chart, 'aws');
  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge-cluster' } });

  const store = new Xrd(chart, 'store', {
    group: 'platform.example.org',
    kind: 'Store',
    spec: z.object({ region: immutable(z.enum(['eu', 'us'])).default('eu'), readers: z.array(z.string()).default([]) }),
    status: z.object({ arn: z.string() }),
  });

  const aws = new Composition(chart, 'store-aws', { xrd: store });
  const { spec, metadata } = aws.xr;

  const region = match(spec.region, { eu: 'eu-west-1', us: 'us-east-1' });
  const bucket = aws.resource('bucket', Bucket, { spec: { forProvider: { region } } }, { retain: true });
  const { arn } = bucket.observed.status.atProvider;

  const policy = json({
    Version: '2012-10-17',
    Statement: [{ Effect: 'Allow', Action: 's3:GetObject', Resource: str`${arn}/*` }],
  });
  aws.forEach(spec.readers, { key: (role) => role }, (each, role) =>
    each.resource('grant', RolePolicy, { spec: { forProvider: { role, policy } } }),
  );

  new RemoteObject(aws, 'settings', {
    target,
    manifest: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: str`${metadata.name}-store` }, data: { arn } },
  });
  aws.status({ arn });
  return { app, store };
}

if (require.main === module) storePlatform().app.synth();
