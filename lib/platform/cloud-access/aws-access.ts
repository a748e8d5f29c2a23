import type { Construct } from 'constructs';
import { PodIdentityAssociation } from '../../../imports/kinds/eks.aws.m.upbound.io/v1beta1/PodIdentityAssociation';
import { Role } from '../../../imports/kinds/iam.aws.m.upbound.io/v1beta1/Role';
import { Bucket } from '../../../imports/kinds/s3.aws.m.upbound.io/v1beta1/Bucket';
import { type ComposedResource, concat, every, type Expr, type Input, map, or, startsWith, when } from '../../core';
import { checked } from '../checked';
import type { AwsAllowList } from './aws-allow-list';
import { BUCKET_ACTIONS, policyOf, trustPolicy } from './aws-policies';
import { CloudAccess, type CloudAccessProps, NEVER_DELETE } from './cloud-access';
import { hasExpression, isExpression, jsonText, text } from './text';

export interface AwsStatement {
  /** Such as `sqs:SendMessage`. */
  readonly actions: readonly string[];
  /** ARNs, or `*`. */
  readonly resources: readonly string[];
}

export interface AwsAccessProps extends CloudAccessProps {
  readonly allowList: AwsAllowList;

  /**
   * What the workload may do. To let each XR choose, pass the spec field that you made from the allow-list's
   * `statementsField`.
   *
   * @default - nothing
   */
  readonly statements?: Input<readonly AwsStatement[]>;
}

// IAM refuses an empty policy, and the provider leaves the old one in place when there is none. Anyone may do this.
const NOTHING = { Effect: 'Allow', Action: ['sts:GetCallerIdentity'], Resource: ['*'] };

/** An IAM role within the cluster's boundary, and the Pod Identity association that gives it to a ServiceAccount. */
export class AwsAccess extends CloudAccess {
  /** The name that the bucket has, where there is one. */
  readonly bucketName: string | Expr<string>;

  private readonly association:
    Pick<ComposedResource<unknown, { atProvider?: { id?: string } }>, 'observed'> | undefined;

  constructor(scope: Construct, id: string, props: AwsAccessProps) {
    super(scope, id, props, props.statements);
    const { allowList, statements = [], bucket = false } = props;
    const providerConfigRef = props.providerConfig?.ref;
    const { partition, accountId, region, clusterName, prefix, path, boundaryArn, buckets } = allowList._setting;
    const { _namespace: namespace, _serviceAccount: serviceAccount } = this;
    this.check(statements, allowList);
    if (bucket !== false && !buckets) {
      throw new Error(`${this.node.path}: ${allowList.node.path} allows no buckets. Set buckets: true there.`);
    }

    const name = this._cloudName(prefix, accountId);
    this.bucketName = name;

    const onBucket = () => ({
      Effect: 'Allow',
      Action: BUCKET_ACTIONS,
      Resource: [text`arn:${partition}:s3:::${name}`, text`arn:${partition}:s3:::${name}/*`],
    });
    const own = [NOTHING, ...(bucket === false ? [] : [bucket === true ? onBucket() : when(bucket, onBucket())])];
    const allow = (one: Record<keyof AwsStatement, unknown>) => ({
      Effect: 'Allow',
      Action: one.actions,
      Resource: one.resources,
    });
    const all = hasExpression(statements)
      ? concat(own, map(statements as Expr<AwsStatement[]>, allow))
      : [...own, ...(statements as AwsStatement[]).map(allow)];

    if (bucket !== false) {
      const spec = { forProvider: { region }, managementPolicies: NEVER_DELETE, providerConfigRef };
      this._managed('bucket', Bucket, { spec }, { name, externalName: name, when: bucket });
    }
    const forProvider = {
      path,
      permissionsBoundary: boundaryArn,
      assumeRolePolicy: jsonText(trustPolicy(clusterName, namespace, serviceAccount)),
      inlinePolicy: [{ name: 'access', policy: jsonText(policyOf(all)) }],
    };
    const role = this._managed(
      'role',
      Role,
      { spec: { forProvider, providerConfigRef } },
      { name, externalName: name },
    );
    this.association = this._managed(
      'association',
      PodIdentityAssociation,
      {
        spec: {
          forProvider: { region, clusterName, namespace, serviceAccount, roleArnRef: { name } },
          providerConfigRef,
        },
      },
      { name, dependsOn: [role] },
    );
  }

  /**
   * EKS injects credentials only as a pod is admitted, so a new association must bring new pods.
   *
   * @internal
   */
  protected override _podAnnotations(): Record<string, Expr<string>> | undefined {
    return this.association && { 'cdk8s-crossplane/pod-identity': this.association.observed.status.atProvider.id };
  }

  private check(statements: Input<readonly AwsStatement[]>, allowList: AwsAllowList): void {
    const where = this.node.path;
    const { services } = allowList._setting;
    const plain = <T>(list: unknown) =>
      Array.isArray(list) ? (list.filter((one) => one !== undefined && !isExpression(one)) as T[]) : [];
    for (const { actions, resources } of plain<AwsStatement>(statements)) {
      if ([actions, resources].some((list) => Array.isArray(list) && list.length === 0)) {
        throw new Error(`${where}: IAM refuses a statement with no actions or no resources. Give it both.`);
      }
      for (const resource of plain(resources)) checked(where, 'a resource', resource, /^(\*|arn:.+)$/, 'an ARN, or *');
      const outside = plain<string>(actions).find((action) => !allowList._action.test(action));
      if (outside === undefined) continue;
      throw new Error(
        `${where}: "${outside}" is not an action of an allowed service (${services.join(', ')}). Correct it, or add ` +
          `its service to ${allowList.node.path}.`,
      );
    }
    // The boundary would deny it too, but silently, under a role that is Ready.
    if (!hasExpression(statements)) return;
    this._composed?.assert(
      every(statements as Expr<AwsStatement[]>, ({ actions }) =>
        every(actions, (action) => or(...services.map((service) => startsWith(action, `${service}:`)))),
      ),
      `an AWS action is outside the allowed services: ${services.join(', ')}`,
    );
  }
}
