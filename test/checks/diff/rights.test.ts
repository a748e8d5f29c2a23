import { diff } from '../../../lib/checks/diff';
import { scratchFolder } from '../../manifests/scratch-folder';
import { asYaml, deployment, lines, object, platform, providerBinding, role } from './platform';

const ALL = ['get', 'list', 'watch', 'create', 'patch', 'delete'];
const withdrawn = ({ changes }) => changes.filter(({ type }) => type === 'right-withdrawn');

describe("Crossplane's own rights", () => {
  const labels = { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' };
  const set = { set: { ...deployment(), kind: 'StatefulSet' } };
  const granted = role(['statefulsets', 'daemonsets'], ALL, { labels });

  test('are needed for what it composes', async () => {
    const result = await diff(platform(set, granted), platform(set, role(['daemonsets'], ALL, { labels })));
    expect(lines(result)).toContain('breaking right-withdrawn:crossplane:statefulsets.apps');
  });

  test('are needed to delete what the same change removes', async () => {
    expect(withdrawn(await diff(platform(set, granted), platform({})))[0].message).toContain('to delete StatefulSet');
  });

  test('are found for a kind whose name is a plural already', async () => {
    const resources = { addresses: { apiVersion: 'v1', kind: 'Endpoints', metadata: { name: 'web' } } };
    const result = await diff(platform(resources, role(['endpoints'], ALL, { labels }, [''])), platform(resources));
    expect(lines(result)).toContain('breaking right-withdrawn:crossplane:endpoints');
  });

  test('may go where nothing needs them', async () => {
    expect((await diff(platform(set, granted), platform(set, role(['statefulsets'], ALL, { labels })))).ok).toBe(true);
  });
});

test('the account on a target needs list and watch only for a watched Object', async () => {
  const run = (watch) => {
    const side = (verbs) =>
      scratchFolder({
        'platform.yaml': asYaml(...platform({ web: object(deployment(), { watch }) })),
        'targets/edge/access.yml': asYaml(role(['deployments'], verbs), providerBinding),
      });
    return diff(side(ALL), side(['get', 'create', 'patch', 'delete']));
  };
  expect(withdrawn(await run(true))).toMatchObject([
    { id: 'right-withdrawn:edge:deployments.apps', message: expect.stringContaining('loses list, watch') },
  ]);
  expect(withdrawn(await run(false))).toEqual([]);
});

test('moving the provider to cluster-admin withdraws nothing', async () => {
  const web = { web: object(deployment()) };
  const admin = {
    ...providerBinding,
    metadata: { name: 'admin' },
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
  };
  const before = platform(web, role(['deployments'], ALL), providerBinding);
  expect(withdrawn(await diff(before, platform(web, admin)))).toEqual([]);
  expect(withdrawn(await diff(before, platform(web)))).toHaveLength(1);
});

describe('a cloud allow-list', () => {
  const allow = (...Action) => JSON.stringify({ Statement: [{ Effect: 'Allow', Action, Resource: '*' }] });
  const arn = 'arn:aws:iam::123456789012:policy/prod-boundary';
  const aws = (...services) =>
    scratchFolder({
      'role.yaml': asYaml({
        ...{ apiVersion: 'iam.aws.m.upbound.io/v1beta1', kind: 'Role', metadata: { name: 'orders' } },
        spec: { forProvider: { permissionsBoundary: arn, inlinePolicy: [{ policy: allow('sqs:SendMessage') }] } },
      }),
      'administrator/aws-prod/boundary.json': allow(...services),
      'administrator/aws-prod/provider-policy.json': JSON.stringify({ boundary: arn }),
    });

  test('may not drop an AWS service that a role uses', async () => {
    expect(lines(await diff(aws('sqs:*', 'sns:*'), aws('sns:*')))).toEqual([
      'breaking right-withdrawn:aws-prod:sqs:SendMessage',
      'safe changed:aws-prod',
    ]);
    expect(lines(await diff(aws('sqs:*', 'sns:*'), aws('sqs:*')))).toEqual(['safe changed:aws-prod']);
  });

  test('may not drop a GCP role in the change that removes its last grant', async () => {
    const member = {
      ...{ apiVersion: 'cloudplatform.gcp.m.upbound.io/v1beta1', kind: 'ProjectIAMMember' },
      spec: { forProvider: { role: 'roles/pubsub.publisher' } },
    };
    const gcp = (resources, ...roles) =>
      scratchFolder({
        'platform.yaml': asYaml(...platform(resources)),
        'administrator/gcp-prod/grant-condition-1.json': JSON.stringify({
          expression: `hasOnly(${JSON.stringify(roles)})`,
        }),
      });
    const result = await diff(gcp({ member }, 'roles/pubsub.publisher', 'roles/viewer'), gcp({}, 'roles/viewer'));
    expect(lines(result)).toContain('breaking right-withdrawn:gcp-prod:roles/pubsub.publisher');
  });
});
