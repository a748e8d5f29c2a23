import { document, script } from './administrator-files';

/** The validated facts that the administrator's documents are made from. */
export interface AwsSetting {
  readonly partition: string;
  readonly accountId: string;
  readonly region: string;
  readonly clusterName: string;
  /** Starts the name of every role and bucket. */
  readonly prefix: string;
  readonly path: string;
  readonly boundaryArn: string;
  readonly services: readonly string[];
  readonly buckets: boolean;
}

/** With any of these a workload could give itself more. */
export const DENIED_SERVICES = ['account', 'iam', 'identitystore', 'organizations', 'sso', 'sts'];

export const BUCKET_ACTIONS = [
  's3:AbortMultipartUpload',
  's3:DeleteObject',
  's3:GetBucketLocation',
  's3:GetObject',
  's3:ListBucket',
  's3:ListMultipartUploadParts',
  's3:PutObject',
];

export function policyOf(Statement: unknown): object {
  return { Version: '2012-10-17', Statement };
}

/** Lets EKS Pod Identity hand a role to one ServiceAccount. */
export function trustPolicy(clusterName: string, namespace: unknown, serviceAccount: unknown): object {
  const StringEquals = {
    'aws:RequestTag/eks-cluster-name': clusterName,
    'aws:RequestTag/kubernetes-namespace': namespace,
    'aws:RequestTag/kubernetes-service-account': serviceAccount,
  };
  const Principal = { Service: 'pods.eks.amazonaws.com' };
  return policyOf([
    { Effect: 'Allow', Principal, Action: ['sts:AssumeRole', 'sts:TagSession'], Condition: { StringEquals } },
  ]);
}

function statement(Sid: string, Effect: string, Action: readonly string[], Resource: unknown, equals?: object) {
  return { Sid, Effect, Action, Resource, Condition: equals && { StringEquals: equals } };
}

function bucketRules({ partition, prefix, buckets }: AwsSetting, actions: readonly string[]) {
  if (!buckets) return [];
  const arn = `arn:${partition}:s3:::${prefix}*`;
  return [statement('Buckets', 'Allow', actions, arn), statement('KeepBuckets', 'Deny', ['s3:DeleteBucket'], arn)];
}

function boundary(setting: AwsSetting): object {
  const all = (services: readonly string[]) => services.map((service) => `${service}:*`);
  return policyOf([
    statement('AllowedServices', 'Allow', all(setting.services), '*'),
    ...bucketRules(setting, BUCKET_ACTIONS),
    statement('NoIdentityServices', 'Deny', all(DENIED_SERVICES), '*'),
  ]);
}

function providerPolicy(setting: AwsSetting): object {
  const { partition, accountId, region, clusterName, prefix, path, boundaryArn } = setting;
  const iam = `arn:${partition}:iam::${accountId}:role`;
  const eks = `arn:${partition}:eks:${region}:${accountId}`;
  const roles = `${iam}${path}*`;
  const of = (service: string, names: string) => names.split(' ').map((name) => `${service}:${name}`);
  const associations = 'CreatePodIdentityAssociation DescribePodIdentityAssociation UpdatePodIdentityAssociation';
  const reads =
    'GetRole GetRolePolicy ListRolePolicies ListAttachedRolePolicies ListInstanceProfilesForRole ListRoleTags';
  return policyOf([
    statement(
      'BoundedRoles',
      'Allow',
      of('iam', 'CreateRole PutRolePermissionsBoundary PutRolePolicy DeleteRolePolicy'),
      roles,
      {
        'iam:PermissionsBoundary': boundaryArn,
      },
    ),
    statement(
      'ManageRoles',
      'Allow',
      of('iam', 'DeleteRole UpdateRole UpdateAssumeRolePolicy TagRole UntagRole'),
      roles,
    ),
    // A role that does not exist yet has no path, and the provider looks for it before creating it.
    statement('ReadRoles', 'Allow', of('iam', reads), [roles, `${iam}/${prefix}*`]),
    statement('PassRolesToPods', 'Allow', ['iam:PassRole'], roles, { 'iam:PassedToService': 'pods.eks.amazonaws.com' }),
    statement('KeepBoundaries', 'Deny', ['iam:DeleteRolePermissionsBoundary'], '*'),
    statement(
      'Associations',
      'Allow',
      of('eks', `${associations} DeletePodIdentityAssociation ListPodIdentityAssociations TagResource UntagResource`),
      [`${eks}:cluster/${clusterName}`, `${eks}:podidentityassociation/${clusterName}/*`],
    ),
    ...bucketRules(
      setting,
      of(
        's3',
        'CreateBucket ListBucket GetBucket* Get*Configuration PutBucketTagging ListTagsForResource TagResource UntagResource',
      ),
    ),
  ]);
}

export function administratorFiles(setting: AwsSetting, namespace: string, account: string): Record<string, string> {
  const { partition, accountId, region, clusterName, prefix, path } = setting;
  // Outside the path, so that the providers cannot change their own role.
  const role = `crossplane-${prefix}provider`;
  return {
    'boundary.json': document(boundary(setting)),
    'provider-policy.json': document(providerPolicy(setting)),
    'provider-trust.json': document(trustPolicy(clusterName, namespace, account)),
    'apply.sh': script(`Run once, as an administrator of the AWS account ${accountId}.`, [
      `aws iam create-policy --path ${path} --policy-name ${prefix}boundary --policy-document file://boundary.json`,
      `aws iam create-role --role-name ${role} --assume-role-policy-document file://provider-trust.json`,
      `aws iam put-role-policy --role-name ${role} --policy-name crossplane --policy-document file://provider-policy.json`,
      `aws eks create-pod-identity-association --region ${region} --cluster-name ${clusterName} \\`,
      `  --namespace ${namespace} --service-account ${account} --role-arn arn:${partition}:iam::${accountId}:role/${role}`,
    ]),
  };
}
