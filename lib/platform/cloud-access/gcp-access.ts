import type { Construct } from 'constructs';
import { ProjectIAMMember } from '../../../imports/kinds/cloudplatform.gcp.m.upbound.io/v1beta1/ProjectIAMMember';
import { BucketIAMMember } from '../../../imports/kinds/storage.gcp.m.upbound.io/v1beta1/BucketIAMMember';
import { Bucket } from '../../../imports/kinds/storage.gcp.m.upbound.io/v1beta2/Bucket';
import {
  type CompositionScope,
  every,
  type Expr,
  filter,
  get,
  includes,
  type Input,
  type LookUp,
  map,
  str,
  waitFor,
} from '../../core';
import { CloudAccess, type CloudAccessProps, NEVER_DELETE } from './cloud-access';
import type { GcpAllowList } from './gcp-allow-list';
import { principalPrefix } from './gcp-grants';
import { hasExpression, type Text, text, uniqueName } from './text';

/** A role that applies only where an IAM condition is true. */
export interface GcpConditionalRole {
  readonly role: string;
  readonly title: string;
  /** Such as `resource.name.startsWith("projects/123/secrets/shop_")`. */
  readonly expression: string;
}

export interface GcpAccessProps extends CloudAccessProps {
  readonly allowList: GcpAllowList;

  /**
   * Roles on the project. To let each XR choose, pass the spec field that you made from the allow-list's `rolesField`.
   *
   * @default - none
   */
  readonly roles?: Input<readonly string[]>;

  /** @default - none */
  readonly conditionalRoles?: readonly GcpConditionalRole[];

  /**
   * In a Composition, a ServiceAccount that is composed or looked up. The roles then go to the Google service account
   * in its `iam.gke.io/gcp-service-account` annotation, once that is there.
   *
   * @default - they go to the ServiceAccount's own principal
   */
  readonly googleAccountOf?: Pick<LookUp<object>, 'observed'>;
}

interface Grant {
  readonly role: Text;
  readonly member: Text;
  readonly condition?: Omit<GcpConditionalRole, 'role'>;
}

const ANNOTATION = 'iam.gke.io/gcp-service-account';
const BUCKET_ROLE = 'roles/storage.objectUser';

/** IAM members for a workload. None of a member's fields can be changed, so each is keyed and named by all of them. */
export class GcpAccess extends CloudAccess {
  private readonly member: Text;
  private name: Text | undefined;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: GcpAccessProps,
  ) {
    super(scope, id, props, [props.roles, props.googleAccountOf?.observed]);
    const { allowList, roles = [], conditionalRoles = [], googleAccountOf, bucket = false } = props;
    this.check(roles, conditionalRoles);
    if (bucket === false && conditionalRoles.length === 0 && Array.isArray(roles) && roles.length === 0) {
      throw new Error(`${this.node.path}: it grants nothing. Give it roles, conditionalRoles or a bucket.`);
    }
    this.member = googleAccountOf
      ? str`serviceAccount:${waitFor(get(googleAccountOf.observed.metadata.annotations, ANNOTATION))}`
      : text`${principalPrefix(allowList._setting)}${this._namespace}/sa/${this._serviceAccount}`;

    const onProject = (key: string, list: Input<readonly string[]>, condition?: Grant['condition']) =>
      this.forEachRole(list, (grant, each) => this.projectMember(key, { ...grant, condition }, each));
    if (!Array.isArray(roles) || roles.length > 0) onProject('role', roles);
    for (const { role, title, expression } of conditionalRoles) {
      onProject(uniqueName('role', JSON.stringify([role, title, expression]), 63) as string, [role], {
        title,
        expression,
      });
    }
    if (bucket !== false) this.addBucket(bucket);
  }

  /** The name that the bucket has, where there is one. */
  get bucketName(): string | Expr<string> {
    const { prefix, projectNumber } = this.props.allowList._setting;
    return (this.name ??= this._cloudName(prefix, projectNumber));
  }

  private forEachRole(roles: Input<readonly string[]>, write: (grant: Grant, each?: CompositionScope) => void): void {
    const { member, _composed: composed } = this;
    if (composed) {
      const grants = map(roles as Expr<string[]>, (role) => ({ role, member }));
      const key = (grant: Expr<{ role: string; member: string }>) => str`${grant.role} ${grant.member}`;
      this._parts.push(
        composed.forEach(grants, { key }, (each, grant) => write({ role: grant.role, member: grant.member }, each)),
      );
    } else for (const role of new Set(roles as string[])) write({ role, member });
  }

  private projectMember(key: string, { role, member, condition }: Grant, each?: CompositionScope): void {
    const { allowList, providerConfig } = this.props;
    const providerConfigRef = providerConfig?.ref;
    const project = allowList._setting.projectId;
    const name = memberName(project, { role, member, condition });
    const spec = { forProvider: { project, role, member, condition }, providerConfigRef };
    this._managed(each ? key : (name as string), ProjectIAMMember, { spec }, { name }, each);
  }

  private addBucket(wanted: boolean | Expr<boolean>): void {
    const { allowList, providerConfig } = this.props;
    const providerConfigRef = providerConfig?.ref;
    const { projectId: project, bucketLocation: location } = allowList._setting;
    if (location === undefined) {
      throw new Error(`${this.node.path}: ${allowList.node.path} allows no buckets. Set buckets there.`);
    }
    const name = this.bucketName;
    const forProvider = { project, location, uniformBucketLevelAccess: true, publicAccessPrevention: 'enforced' };
    const bucket = this._managed(
      'bucket',
      Bucket,
      { spec: { forProvider, managementPolicies: NEVER_DELETE, providerConfigRef } },
      { name, externalName: name, when: wanted },
    );
    this.forEachRole(wanted === true ? [BUCKET_ROLE] : filter([BUCKET_ROLE], () => wanted), (grant, each) => {
      const spec = { forProvider: { bucket: name, role: grant.role, member: grant.member }, providerConfigRef };
      this._managed(
        'bucket-member',
        BucketIAMMember,
        { spec },
        { name: memberName(name, grant), dependsOn: [bucket] },
        each,
      );
    });
  }

  private check(roles: Input<readonly string[]>, conditional: readonly GcpConditionalRole[]): void {
    const where = this.node.path;
    const { allowList } = this.props;
    const allowed = allowList._setting.roles;
    const written: unknown[] = [
      ...(Array.isArray(roles) ? (roles as unknown[]) : []),
      ...conditional.map(({ role }) => role),
    ];
    const outside = written.find((role) => typeof role === 'string' && !allowed.includes(role));
    if (typeof outside === 'string') {
      throw new Error(
        `${where}: "${outside}" is not an allowed role (${allowed.join(', ')}). Correct it, or add it to ${allowList.node.path}.`,
      );
    }
    if (conditional.some(({ title, expression }) => !title || title.length > 100 || !expression)) {
      throw new Error(
        `${where}: IAM wants a condition to have an expression, and a title of 1 to 100 characters. Give it both.`,
      );
    }
    if (!hasExpression(roles)) return;
    this._composed?.assert(
      every(roles as Expr<string[]>, (role) => includes(allowed, role)),
      `a role is outside the allow-list: ${allowed.join(', ')}`,
    );
  }
}

/** Two resources for one binding would revoke it from under each other. With one name, Crossplane refuses the second. */
function memberName(on: Text, { role, member, condition }: Grant): Text {
  return uniqueName('iam-member', text`${on} ${role} ${member} ${JSON.stringify(condition ?? {})}`, 63);
}
