import { App, Chart } from 'cdk8s';
import { Composition, GcpAccess, GcpAllowList, GcpProviders, GitOps, k8s, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';

/** An API that grants roles to the Google account behind a ServiceAccount, and access for add-ons that is written once. */
export function gcpAccess(app = new App()): App {
  const platform = new Chart(app, 'platform');
  const allowList = new GcpAllowList(platform, 'allow-list', {
    providers: new GcpProviders(platform, 'gcp', { projectId: 'shop-prod' }),
    projectNumber: '123456789012',
    clusterName: 'prod',
    roles: ['roles/cloudsql.client', 'roles/pubsub.publisher', 'roles/secretmanager.secretAccessor'],
    dnsRecords: true,
    buckets: { location: 'EU' },
  });

  const grant = new Xrd(platform, 'project-grant', {
    group: 'platform.example.org',
    kind: 'ProjectGrant',
    spec: z.object({ serviceAccount: z.string().max(253), roles: allowList.rolesField }),
  });
  const composition = new Composition(platform, 'project-grant-gcp', { xrd: grant });
  const { serviceAccount, roles } = composition.xr.spec;
  const account = composition.lookUp('account', k8s.ServiceAccount, { name: serviceAccount });
  new GcpAccess(composition, 'gcp', { allowList, serviceAccount, roles, googleAccountOf: account });

  const apps = new Chart(app, 'apps', { namespace: 'default' });
  grant.instance(apps, 'orders', { spec: { serviceAccount: 'orders', roles: ['roles/cloudsql.client'] } });
  new GcpAccess(apps, 'external-dns', { allowList, serviceAccount: 'external-dns', roles: [allowList.dnsRecordsRole] });
  new GcpAccess(apps, 'backups', {
    allowList,
    serviceAccount: 'backups',
    bucket: true,
    conditionalRoles: [
      {
        role: 'roles/secretmanager.secretAccessor',
        title: 'Backup keys only',
        expression: 'resource.name.startsWith("projects/123456789012/secrets/backups_")',
      },
    ],
  });

  new GitOps(app, 'gitops', { tool: 'flux' });
  return app;
}

if (require.main === module) gcpAccess().synth();
