import { App, Chart } from 'cdk8s';
import {
  AwsAccess,
  AwsAllowList,
  AwsProviders,
  GitOps,
  k8s,
  StaticResource,
  when,
  WorkloadXrd,
} from 'cdk8s-crossplane';
import { z } from 'zod';

/** Workloads that ask for their own AWS role and bucket, and a role for an add-on that is written once. */
export function awsAccess(app = new App()): App {
  const platform = new Chart(app, 'platform');
  const allowList = new AwsAllowList(platform, 'allow-list', {
    providers: new AwsProviders(platform, 'aws'),
    accountId: '123456789012',
    region: 'eu-west-1',
    clusterName: 'prod',
    services: ['route53', 'sqs'],
    buckets: true,
  });

  const workload = new WorkloadXrd(platform, 'workload', {
    group: 'platform.example.org',
    fields: { aws: allowList.statementsField, bucket: z.boolean().default(false) },
    extend: ({ composition, xr: { metadata, spec }, destination, deployment }) => {
      deployment.addDependency(
        destination.resource('account', k8s.ServiceAccount, { metadata: { name: metadata.name } }),
      );
      const access = new AwsAccess(composition, 'aws', {
        allowList,
        serviceAccount: metadata.name,
        statements: spec.aws,
        bucket: spec.bucket,
      });
      access.attach(deployment);
      const env = [when(spec.bucket, { name: 'BUCKET', value: access.bucketName })];
      deployment.patch({ spec: { template: { spec: { containers: [{ name: 'app', env }] } } } });
    },
  });

  const apps = new Chart(app, 'apps', { namespace: 'default' });
  workload.instance(apps, 'invoices', {
    spec: {
      image: 'registry.example.org/invoices:1.4.0',
      aws: [{ actions: ['sqs:SendMessage'], resources: ['arn:aws:sqs:eu-west-1:123456789012:invoices'] }],
      bucket: true,
    },
  });

  const account = new StaticResource(apps, 'external-dns', { kind: k8s.ServiceAccount, manifest: {} });
  new AwsAccess(apps, 'external-dns-access', {
    allowList,
    serviceAccount: account.name,
    statements: [
      { actions: ['route53:ChangeResourceRecordSets'], resources: ['arn:aws:route53:::hostedzone/*'] },
      { actions: ['route53:ListHostedZones', 'route53:ListResourceRecordSets'], resources: ['*'] },
    ],
  });

  new GitOps(app, 'gitops', { tool: 'flux' });
  return app;
}

if (require.main === module) awsAccess().synth();
