import type { Chart } from 'cdk8s';
import { Composition, json, match, ProviderConfigTarget, RemoteObject, str, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';
import { RolePolicy } from '../../imports/kinds/iam.aws.m.upbound.io';
import { Bucket } from '../../imports/kinds/s3.aws.m.upbound.io';

/** A target, an XRD and its composition: a cloud resource, a loop, and a remote Deployment that waits for the first. */
export function addStore(chart: Chart, index: number) {
  const target = new ProviderConfigTarget(chart, `edge-${index}`, { kubeconfig: { secretName: `edge-${index}` } });
  const store = new Xrd(chart, `store-${index}`, {
    group: 'platform.example.org',
    kind: `Store${index}`,
    spec: z.object({
      region: z.enum(['eu', 'us']).default('eu'),
      readers: z.array(z.string().max(64)).max(32).default([]),
      image: z.string().max(256),
      replicas: z.int().min(0).default(1),
    }),
    status: z.object({ arn: z.string() }),
  });

  const aws = new Composition(chart, `store-${index}-aws`, { xrd: store });
  const { spec, metadata } = aws.xr;
  const region = match(spec.region, { eu: 'eu-west-1', us: 'us-east-1' });
  const { arn } = aws.resource('bucket', Bucket, { spec: { forProvider: { region } } }).observed.status.atProvider;
  const policy = json({ Statement: [{ Effect: 'Allow', Action: 's3:GetObject', Resource: str`${arn}/*` }] });
  aws.forEach(spec.readers, { key: (role) => role }, (each, role) =>
    each.resource('grant', RolePolicy, { spec: { forProvider: { role, policy } } }),
  );
  const labels = { app: metadata.name };
  new RemoteObject(aws, 'gateway', {
    target,
    manifest: {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: str`${metadata.name}-store-${index}` },
      spec: {
        replicas: spec.replicas,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: { containers: [{ name: 'gateway', image: spec.image, env: [{ name: 'ARN', value: arn }] }] },
        },
      },
    },
  });
  aws.status({ arn });
  return store;
}
