import { ApiObject } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { findPlacement } from '../composition/placement';
import { refuseExpressions } from '../composition/plain-values';
import { ClusterObject } from '../crossplane/manifest-object';
import { Needs } from '../crossplane/needs';
import { expr } from '../expr/facade';
import { literal } from '../expr/node';
import type { Expr } from '../expr/types';
import type { ObjectManifest } from '../kubernetes/manifest';
import { dnsLabel } from '../kubernetes/names';
import { accountNameOf, ComposedConfigs } from './composed-configs';
import { type Sender, sentKindOf } from './object-kind';
import type { RunTimeConfig } from './run-time-config';
import { configSpec } from './target-credentials';
import type { ComposedTargetProps, ProviderConfigTargetProps } from './target-props';
import { TargetRights } from './target-rights';

/**
 * A cluster that the control plane sends objects to. It installs provider-kubernetes, and writes the account that the
 * target must have to `<outdir>/targets/<name>/`, with rights to just the kinds that are sent there.
 *
 * In a Composition it stands for a cluster that each XR has to itself. Objects that are sent there wait for the
 * cluster, and are deleted before it.
 */
export class ProviderConfigTarget extends Construct {
  /**
   * The name of the provider config, by which XRs choose this target. In a Composition it names only the folder under
   * `targets/`.
   */
  readonly name: string;
  readonly configKind: 'ClusterProviderConfig' | 'ProviderConfig';
  /** The one namespace whose Objects can use this target, if it is a ProviderConfig in a Chart. */
  readonly configNamespace?: string;
  /** Whether changes on the target are seen at once. Secrets and Namespaces are polled even so. */
  readonly watch: boolean;
  /** The namespaces that the account is limited to, if it is. */
  readonly namespaces?: readonly string[];
  /** @internal */
  readonly _isInCluster: boolean;
  /** @internal */
  readonly _rights: TargetRights;

  private readonly composed?: ComposedConfigs;
  private readonly props: ProviderConfigTargetProps;

  constructor(scope: Construct, id: string, props: ProviderConfigTargetProps | ComposedTargetProps) {
    super(scope, id);
    const placement = findPlacement(this);
    this.props = props as ProviderConfigTargetProps;
    const { watch, identity, inCluster = false, configNamespace } = this.props;
    if (!placement) this.checkStatic(props);
    this.name = placement
      ? accountNameOf(this, props as ComposedTargetProps)
      : dnsLabel(this, 'the name (props.name, or else the id)', this.props.name ?? id);
    this.configNamespace = configNamespace;
    this._isInCluster = inCluster;

    // A cluster's own connection Secret is an administrator's, which may write roles already.
    const account = props.account ?? (placement ? identity === undefined && { manageRbac: true } : {});
    this._rights = new TargetRights(this, { name: this.name, account, watch, identity, inCluster });
    this.watch = this._rights.watch;
    this.namespaces = this._rights.namespaces;

    this.composed = placement && new ComposedConfigs(this, placement, props as ComposedTargetProps);
    this.configKind =
      this.composed?.kind ?? (configNamespace === undefined ? 'ClusterProviderConfig' : 'ProviderConfig');
    if (!placement) this.write('Resource', this.configManifest('provider-kubernetes'));
    this._rights.install(this, 'provider-kubernetes');
    for (const object of this._rights.inClusterManifests('provider-kubernetes')) {
      this.write(`${object.kind}${object.metadata.namespace ?? ''}`, object);
    }
    if (props.helm) this._use(this, 'provider-helm');
  }

  /** The name of the provider config, as a Composition reads it. Publish it in the XR's status for a `FleetTarget`. */
  get configName(): Expr<string> {
    return expr(this.composed?.name ?? literal(this.name));
  }

  /**
   * The manifests that synth writes to `targets/<name>/`, for a snapshot test. An in-cluster target's rights are in its
   * chart instead.
   */
  accessManifests(): ObjectManifest[] {
    return this._rights.manifests();
  }

  /**
   * Records that `scope` reaches this through a provider. Returns the provider's config, if it is composed.
   *
   * @internal
   */
  _use(scope: IConstruct, sender: Sender): RunTimeConfig | undefined {
    this._rights.requireSamePlane(scope);
    if (this.composed) {
      // A composed config stays when what asked for it is removed, and so must its provider.
      if (sender === 'provider-helm') this._rights.install(this, sender);
      return this.composed.of(sender);
    }
    if (sender === 'provider-helm') this.addHelm(scope);
    return undefined;
  }

  private addHelm(scope: IConstruct): void {
    const { configNamespace } = this;
    const { kubeconfig } = this.props;
    if (configNamespace !== undefined && kubeconfig && kubeconfig.namespace !== configNamespace) {
      throw new Error(
        `${scope.node.path}: provider-helm reads a ProviderConfig's Secret from the config's own namespace. Set ` +
          `kubeconfig.namespace to "${configNamespace}" in ${this.node.path}, or remove its configNamespace.`,
      );
    }
    this._rights.install(scope, 'provider-helm');
    const manifests = [this.configManifest('provider-helm'), ...this._rights.inClusterManifests('provider-helm')];
    Needs.of(scope).derive(scope, () => manifests.map((manifest) => ({ neededBy: this, manifest })));
  }

  private configManifest(sender: Sender) {
    return {
      apiVersion: sentKindOf(sender).apiVersion,
      kind: this.configKind,
      metadata: { name: this.name, namespace: this.configNamespace },
      spec: configSpec(this, this.props),
    };
  }

  private write(id: string, manifest: Pick<ObjectManifest, 'apiVersion' | 'kind' | 'metadata'>): void {
    new (manifest.metadata.namespace === undefined ? ClusterObject : ApiObject)(this, id, manifest);
  }

  private checkStatic(props: ProviderConfigTargetProps | ComposedTargetProps): void {
    const where = this.node.path;
    refuseExpressions(
      [props.name, props.kubeconfig],
      where,
      'has a value only in a Composition. Pass a Composition as the scope.',
    );
    for (const prop of ['dependsOn', 'previousKeys'] as const) {
      if ((props as ComposedTargetProps)[prop] === undefined) continue;
      throw new Error(`${where}: ${prop} works only in a Composition. Remove it, or pass a Composition as the scope.`);
    }
    if (props.configNamespace !== undefined) dnsLabel(this, 'configNamespace', props.configNamespace);
    configSpec(this, this.props);
  }
}
