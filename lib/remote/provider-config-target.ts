import { ApiObject, Lazy } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { ClusterObject } from '../crossplane/manifest-object';
import { Grants, RBAC_GROUP } from '../crossplane/grants';
import type { KindName } from '../crossplane/kind';
import { Needs } from '../crossplane/needs';
import { Plane } from '../crossplane/plane';
import { POLL_INTERVAL, REQUESTS } from '../crossplane/tuning';
import { groupOf, type ObjectManifest } from '../kubernetes/manifest';
import { dnsLabel } from '../kubernetes/names';
import { OBJECT } from './object-kind';
import { type Access, accessFiles, accessObjects, type AccessSpec, VERBS } from './target-access';
import { configSpec } from './target-credentials';
import type { ProviderConfigTargetProps, TargetAccount } from './target-props';

/**
 * A cluster that the control plane sends objects to. It installs provider-kubernetes, and writes the account that the
 * target must have to `<outdir>/targets/<name>/`, with rights to just the kinds that are sent there.
 */
export class ProviderConfigTarget extends Construct {
  /** The name of the provider config, by which XRs choose this target. */
  readonly name: string;
  readonly configKind: 'ClusterProviderConfig' | 'ProviderConfig';
  /** The one namespace whose Objects can use this target, if it is a ProviderConfig. */
  readonly configNamespace?: string;
  /** Whether changes on the target are seen at once. Secrets and Namespaces are polled even so. */
  readonly watch: boolean;
  /** The namespaces that the account is limited to, if it is. */
  readonly namespaces?: readonly string[];
  /** @internal */
  readonly _isInCluster: boolean;

  private readonly account?: TargetAccount;
  private readonly grants = new Grants();

  constructor(scope: Construct, id: string, props: ProviderConfigTargetProps) {
    super(scope, id);
    this.name = dnsLabel(this, 'the name (props.name, or else the id)', props.name ?? id);
    this.configNamespace = props.configNamespace;
    this.configKind = props.configNamespace === undefined ? 'ClusterProviderConfig' : 'ProviderConfig';
    this.account = props.account === false ? undefined : (props.account ?? {});
    this.namespaces = this.account?.namespaces && [...new Set(this.account.namespaces)].sort();
    this.watch = props.watch ?? !this.namespaces;
    this._isInCluster = props.inCluster ?? false;
    const spec = configSpec(this, props);
    this.check(props);

    const plane = Plane.of(this);
    plane.claim(`a target named "${this.name}"`, this, 'Share that one, or give this one another name.');
    const Config = this.configNamespace === undefined ? ClusterObject : ApiObject;
    const metadata = { name: this.name, namespace: this.configNamespace };
    new Config(this, 'Resource', { apiVersion: OBJECT.apiVersion, kind: this.configKind, metadata, spec });

    const needs = Needs.of(this);
    needs.use(this, OBJECT);
    const provider = needs.provider(this, 'provider-kubernetes');
    provider.configure(this, {
      args: [`--poll=${POLL_INTERVAL}`, '--sanitize-secrets', ...(this.watch ? ['--enable-watches'] : [])],
      requests: REQUESTS.providerKubernetes,
      // The account that Crossplane makes is renamed at each upgrade, so no right or cloud identity can be bound to it.
      serviceAccount: this._isInCluster || props.identity ? {} : undefined,
      podLabels:
        props.identity?.type === 'AzureWorkloadIdentityCredentials' ? { 'azure.workload.identity/use': 'true' } : {},
    });

    if (this.account && this._isInCluster) this.grantInCluster(needs, provider.runtime.name);
    else if (this.account) plane.sideFiles.add(this, () => accessFiles(this.name, this.accessManifests()));

    if (this.namespaces && props.watch === undefined) {
      const message =
        'Watches need cluster-wide rights, so with account.namespaces this target is polled, and drift lasts until ' +
        'the next poll. Accept that with watch: false, or remove account.namespaces.';
      plane.checks.add(this, () => [{ level: 'warning', path: this.node.path, message }]);
    }
  }

  /** What synth writes to `targets/<name>/`, for a snapshot. An in-cluster target's rights are in its chart instead. */
  accessManifests(): ObjectManifest[] {
    if (!this.account || this._isInCluster) return [];
    const subject = this.account.subject && { apiGroup: RBAC_GROUP, ...this.account.subject };
    return accessObjects(this.accessSpec(subject));
  }

  /**
   * Records that `scope` sends a kind here. Returns whether its Object is to be watched.
   *
   * @internal
   */
  _send(scope: IConstruct, kind: KindName, access: { readonly verbs: Access; readonly watch: boolean }): boolean {
    const group = groupOf(kind.apiVersion);
    const refuse = (text: string) => new Error(`${scope.node.path}: the target ${this.node.path} ${text}`);
    if (Plane.of(scope) !== Plane.of(this)) {
      throw refuse('belongs to another control plane. Give this one a ProviderConfigTarget of its own.');
    }
    if (this.namespaces && kind.scope === 'Cluster') {
      throw refuse(`is limited to namespaces, and a ${kind.kind} is cluster-scoped. Remove its account.namespaces.`);
    }
    if (group === RBAC_GROUP && this.account && !this.account.manageRbac) {
      throw refuse(
        `may not be sent a ${kind.kind}: that takes "escalate" or "bind", with which its account can give itself any ` +
          `right. Accept that with account: { manageRbac: true }, or apply the ${kind.kind} there by other means.`,
      );
    }

    // A watch is cluster-wide, and would copy every Secret of the target into the provider.
    const watch = access.watch && this.watch && !(group === '' && ['Secret', 'Namespace'].includes(kind.kind));
    this.grants.add(scope, kind, [...VERBS[access.verbs], ...(watch ? (['list', 'watch'] as const) : [])]);
    this.grants.addDelegation(scope, kind);
    if (watch) Needs.of(scope).watchedObjects(scope);
    return watch;
  }

  private accessSpec(subject: AccessSpec['subject']): AccessSpec {
    const name = ['crossplane', Plane.of(this).name, 'target', this.name].filter(Boolean).join('-');
    return { name, rules: this.grants.rules, namespaces: this.namespaces, subject };
  }

  private grantInCluster(needs: Needs, account: string): void {
    const subject = () => ({ kind: 'ServiceAccount', name: account, namespace: needs.namespace });
    const rules: unknown = Lazy.any({ produce: () => this.grants.rules });
    const subjects: unknown = Lazy.any({ produce: () => [subject()] });
    for (const object of accessObjects(this.accessSpec(subject()))) {
      const { namespace } = object.metadata;
      const manifest = object.kind === 'ClusterRole' ? { ...object, rules } : { ...object, subjects };
      new (namespace === undefined ? ClusterObject : ApiObject)(this, `${object.kind}${namespace ?? ''}`, manifest);
    }
  }

  private check(props: ProviderConfigTargetProps): void {
    const problem = (text: string) => new Error(`${this.node.path}: ${text}`);
    if (this.name === 'local')
      throw problem('"local" is what an XR calls the control plane itself. Choose another name.');
    if (this.configNamespace !== undefined) dnsLabel(this, 'configNamespace', this.configNamespace);
    for (const namespace of this.namespaces ?? []) dnsLabel(this, 'one of account.namespaces', namespace);
    if (this.namespaces?.length === 0)
      throw problem('account.namespaces is empty. Name some, or leave it out for all.');
    if (this.namespaces && this.watch) {
      throw problem('watches need cluster-wide rights, and do nothing without. Remove watch or account.namespaces.');
    }
    if (this._isInCluster && this.account?.subject) {
      throw problem("an in-cluster target is reached as the provider's ServiceAccount. Remove account.subject.");
    }
    if (props.identity && this.account && !this.account.subject) {
      throw problem(
        "say who the identity is on the target, with account: { subject: { kind: 'User', name: '...' } }, " +
          'or grant its rights yourself, with account: false.',
      );
    }
  }
}
