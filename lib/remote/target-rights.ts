import { type ApiObjectProps, Lazy } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { Grants, RBAC_GROUP } from '../crossplane/grants';
import type { KindName } from '../crossplane/kind';
import { Needs } from '../crossplane/needs';
import { Plane } from '../crossplane/plane';
import { POLL_INTERVAL, REQUESTS } from '../crossplane/tuning';
import type { ResourceType } from '../kubernetes/crossplane-kinds';
import { groupOf, type ObjectManifest } from '../kubernetes/manifest';
import { dnsLabel } from '../kubernetes/names';
import { type Sender, sentKindOf } from './object-kind';
import { type Access, accessFiles, accessObjects, type AccessSpec, HELM_VERBS, VERBS } from './target-access';
import type { TargetAccount, TargetIdentity } from './target-props';

interface Reach {
  /** Names the account, and the folder that its manifests are written to. */
  readonly name: string;
  readonly account: TargetAccount | false;
  readonly watch: boolean | undefined;
  readonly identity?: TargetIdentity;
  readonly inCluster?: boolean;
}

/** What a chart may hold, and whether its namespace is to be created. */
export interface ChartContents {
  readonly kinds: readonly KindName[] | 'any';
  readonly createsNamespace: boolean;
}

const EVERY_KIND: ResourceType = { apiVersion: '*/*', plural: '*' };
const NAMESPACES: ResourceType = { apiVersion: 'v1', plural: 'namespaces' };

/** What it takes to reach a target, or any of a fleet: the providers, and the rights to what is sent there. */
export class TargetRights {
  readonly name: string;
  readonly watch: boolean;
  readonly namespaces?: readonly string[];

  private readonly account?: TargetAccount;
  private readonly grants: Readonly<Record<Sender, Grants>>;

  constructor(
    private readonly owner: IConstruct,
    private readonly reach: Reach,
  ) {
    this.name = reach.name;
    this.account = reach.account === false ? undefined : reach.account;
    this.namespaces = this.account?.namespaces && [...new Set(this.account.namespaces)].sort();
    this.watch = reach.watch ?? !this.namespaces;
    // A kubeconfig is one account for both providers. In their own cluster each has its own.
    const grants = new Grants();
    this.grants = { 'provider-kubernetes': grants, 'provider-helm': reach.inCluster ? new Grants() : grants };
    this.check();

    const plane = Plane.of(owner);
    plane.claim(targetClaim(this.name), owner, 'Share that one, or give this one another name.');
    if (this.account && !reach.inCluster) plane.sideFiles.add(owner, () => accessFiles(this.name, this.manifests()));
    if (this.namespaces && reach.watch === undefined) {
      const message =
        'Watches need cluster-wide rights, so with account.namespaces this target is polled, and drift lasts until ' +
        'the next poll. Accept that with watch: false, or remove account.namespaces.';
      plane.checks.add(owner, () => [{ level: 'warning', path: owner.node.path, message }]);
    }
  }

  /** Installs a provider for as long as `scope` is in the app. */
  install(scope: IConstruct, sender: Sender): void {
    const { inCluster = false, identity } = this.reach;
    const needs = Needs.of(scope);
    const isHelm = sender === 'provider-helm';
    const objectArgs = ['--sanitize-secrets', ...(this.watch ? ['--enable-watches'] : [])];
    needs.use(scope, sentKindOf(sender));
    needs.provider(scope, sender).configure(scope, {
      args: [`--poll=${POLL_INTERVAL}`, ...(isHelm ? [] : objectArgs)],
      requests: isHelm ? undefined : REQUESTS.providerKubernetes,
      // The account that Crossplane makes is renamed at each upgrade, so no right or cloud identity can be bound to it.
      serviceAccount: inCluster || identity ? {} : undefined,
      podLabels: identity?.type === 'AzureWorkloadIdentityCredentials' ? { 'azure.workload.identity/use': 'true' } : {},
    });
  }

  /** Records that `scope` sends a kind in an Object. Returns whether the Object is to be watched. */
  send(scope: IConstruct, kind: KindName, access: Access, wantsWatch: boolean): boolean {
    const grants = this.grants['provider-kubernetes'];
    this.admit(scope, kind);
    // A watch is cluster-wide, and would copy every Secret of the target into the provider.
    const isPolled = groupOf(kind.apiVersion) === '' && ['Secret', 'Namespace'].includes(kind.kind);
    const watch = wantsWatch && this.watch && !isPolled;
    grants.add(scope, kind, [...VERBS[access], ...(watch ? (['list', 'watch'] as const) : [])]);
    grants.addDelegation(scope, kind);
    if (watch) Needs.of(scope).watchedObjects(scope);
    return watch;
  }

  /** Records that `scope` installs a chart. */
  release(scope: IConstruct, { kinds, createsNamespace }: ChartContents): void {
    const grants = this.grants['provider-helm'];
    if (kinds === 'any') {
      this.requireRbacConsent(scope, 'a chart of any kinds');
      grants.add(scope, EVERY_KIND, [...HELM_VERBS, 'escalate', 'bind']);
    }
    for (const kind of kinds === 'any' ? [] : kinds) {
      this.admit(scope, kind);
      grants.add(scope, kind, HELM_VERBS);
      grants.addDelegation(scope, kind);
    }
    if (!createsNamespace) return;
    if (this.namespaces) this.refuse(scope, 'is limited to namespaces, and cannot create one. Remove createNamespace.');
    grants.add(scope, NAMESPACES, ['create']);
  }

  requireSamePlane(scope: IConstruct): void {
    if (Plane.of(scope) === Plane.of(this.owner)) return;
    this.refuse(scope, 'belongs to another control plane. Give this one a ProviderConfigTarget of its own.');
  }

  /** The account, as it is applied to a target that a kubeconfig reaches. */
  manifests(): ObjectManifest[] {
    if (!this.account || this.reach.inCluster) return [];
    const subject = this.account.subject && { apiGroup: RBAC_GROUP, ...this.account.subject };
    return accessObjects(this.accessSpec('provider-kubernetes', subject));
  }

  /** The role and the bindings of a provider whose target is its own cluster. */
  inClusterManifests(sender: Sender): (ApiObjectProps & Pick<ObjectManifest, 'metadata'>)[] {
    if (!this.account || !this.reach.inCluster) return [];
    const subject = () => ({ kind: 'ServiceAccount', name: sender, namespace: Needs.of(this.owner).namespace });
    const rules: unknown = Lazy.any({ produce: () => this.grants[sender].rules });
    const subjects: unknown = Lazy.any({ produce: () => [subject()] });
    return accessObjects(this.accessSpec(sender, subject())).map((object) =>
      object.kind === 'ClusterRole' ? { ...object, rules } : { ...object, subjects },
    );
  }

  private accessSpec(sender: Sender, subject: AccessSpec['subject']): AccessSpec {
    const purpose = sender === 'provider-helm' ? 'helm' : 'target';
    const name = ['crossplane', Plane.of(this.owner).name, purpose, this.name].filter(Boolean).join('-');
    return { name, rules: this.grants[sender].rules, namespaces: this.namespaces, subject };
  }

  private admit(scope: IConstruct, { apiVersion, kind, scope: kindScope }: KindName): void {
    if (this.namespaces && kindScope === 'Cluster') {
      this.refuse(scope, `is limited to namespaces, and a ${kind} is cluster-scoped. Remove its account.namespaces.`);
    }
    if (groupOf(apiVersion) === RBAC_GROUP) this.requireRbacConsent(scope, `a ${kind}`, `the ${kind}`);
  }

  private requireRbacConsent(scope: IConstruct, what: string, it = 'it'): void {
    if (!this.account || this.account.manageRbac) return;
    this.refuse(
      scope,
      `may not be sent ${what}: that takes "escalate" or "bind", with which its account can give itself any ` +
        `right. Accept that with account: { manageRbac: true }, or apply ${it} there by other means.`,
    );
  }

  private refuse(scope: IConstruct, text: string): never {
    throw new Error(`${scope.node.path}: the target ${this.owner.node.path} ${text}`);
  }

  private check(): void {
    const { owner, account, namespaces } = this;
    const problem = (text: string) => new Error(`${owner.node.path}: ${text}`);
    if (this.name === 'local')
      throw problem('"local" is what an XR calls the control plane itself. Choose another name.');
    for (const namespace of namespaces ?? []) dnsLabel(owner, 'one of account.namespaces', namespace);
    if (namespaces?.length === 0) throw problem('account.namespaces is empty. Name some, or leave it out for all.');
    if (namespaces && this.watch) {
      throw problem(
        'watches need cluster-wide rights, which an account that is limited to namespaces lacks. ' +
          'Remove watch or account.namespaces.',
      );
    }
    if (this.reach.inCluster && account?.subject) {
      throw problem("an in-cluster target is reached as the provider's ServiceAccount. Remove account.subject.");
    }
    if (this.reach.identity && account && !account.subject) {
      throw problem(
        'the target has an identity, and its account has no subject. ' +
          "Say who the identity is on the target, with account: { subject: { kind: 'User', name: '...' } }, " +
          'or grant its rights yourself, with account: false.',
      );
    }
  }
}

/** What a target or a fleet claims of its control plane. */
export const targetClaim = (name: string) => `a target named "${name}"`;
