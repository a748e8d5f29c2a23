import type { Dependable } from '../composition/dependable';
import type { SecretKeyRef } from '../crossplane/secret-key-ref';
import type { Operand } from '../expr/types';

/**
 * A cloud identity that signs in to the cluster which the kubeconfig names. Without a Secret, it is the identity of the
 * provider's pod.
 */
export type TargetIdentity =
  | { readonly type: 'AWSWebIdentityCredentials'; readonly credentials?: never }
  | { readonly type: 'GoogleApplicationCredentials'; readonly credentials?: SecretKeyRef }
  | {
      readonly type: 'AzureServicePrincipalCredentials' | 'AzureWorkloadIdentityCredentials' | 'UpboundTokens';
      readonly credentials: SecretKeyRef;
    };

/** The account that the control plane uses on the target, and the limits of its rights. */
export interface TargetAccount {
  /**
   * Limits the account to these namespaces, which must exist. Watches need cluster-wide rights, so the target is then
   * polled.
   *
   * @default - every namespace
   */
  readonly namespaces?: readonly string[];

  /**
   * Who gets the rights. A cloud identity needs it, since only you know what the target calls that identity.
   *
   * @default - a ServiceAccount that is created with them
   */
  readonly subject?: { readonly kind: 'User' | 'Group'; readonly name: string };

  /**
   * Allows sending roles and bindings. That takes `escalate` and `bind`, with which the account can give itself any
   * right.
   *
   * @default false
   */
  readonly manageRbac?: boolean;
}

interface CommonTargetProps {
  /**
   * The name of the provider config, by which XRs choose this target.
   *
   * @default - the construct's id
   */
  readonly name?: string;

  /**
   * Makes a ProviderConfig in this namespace, which only Objects in the same namespace can use.
   *
   * @default - a ClusterProviderConfig, for Objects in any namespace
   */
  readonly configNamespace?: string;

  /**
   * Whether changes on the target are seen at once, rather than at the next poll.
   *
   * @default - true, unless the account is limited to namespaces
   */
  readonly watch?: boolean;

  /**
   * The account that the control plane uses on the target. Give `false` if you grant its rights yourself.
   *
   * @default - a ServiceAccount with cluster-wide rights to just the kinds that are sent
   */
  readonly account?: TargetAccount | false;

  /**
   * Gives the target a config for provider-helm even when no `HelmRelease` here is sent to it: for releases that reach
   * it through a `Fleet`, and while its last release is being uninstalled.
   *
   * @default - only while a `HelmRelease` names this target
   */
  readonly helm?: boolean;
}

interface RemoteTargetProps extends CommonTargetProps {
  readonly kubeconfig: SecretKeyRef;
  /** @default - the kubeconfig's own user */
  readonly identity?: TargetIdentity;
  readonly inCluster?: false;
}

interface InClusterTargetProps extends CommonTargetProps {
  /** The target is the control plane's own cluster, reached as the provider's ServiceAccount. */
  readonly inCluster: true;
  readonly kubeconfig?: never;
  readonly identity?: never;
}

export type ProviderConfigTargetProps = RemoteTargetProps | InClusterTargetProps;

/** The props of a `ProviderConfigTarget` in a Composition. */
export interface ComposedTargetProps extends Pick<CommonTargetProps, 'watch' | 'helm'> {
  /** The Secret that reaches the cluster, such as the cluster's connection Secret. */
  readonly kubeconfig: {
    readonly secretName: Operand<string>;

    /**
     * Only for a cluster-scoped XR.
     *
     * @default - the XR's namespace, or else that of the resource which writes the Secret
     */
    readonly namespace?: Operand<string>;

    /** @default 'kubeconfig' */
    readonly key?: string;
  };

  /**
   * The name of the provider config.
   *
   * @default - made from the XR's name, the id and a hash
   */
  readonly name?: Operand<string>;

  /**
   * What else must be ready before anything is sent, such as the cluster's nodes. These dependencies are deleted only
   * after everything that was sent to the target.
   *
   * @default - only the Secret, and the resource that writes it
   */
  readonly dependsOn?: readonly Dependable[];

  /**
   * The ids that the target had before, the oldest first. An XR that already has its provider configs under one of them
   * keeps those configs.
   *
   * @default - none
   */
  readonly previousKeys?: readonly string[];

  /** @default - the kubeconfig's own user */
  readonly identity?: TargetIdentity;

  /**
   * The account whose rights are written to `targets/`. You need them if the kubeconfig is not an administrator's.
   *
   * @default - a ServiceAccount with `manageRbac`; none if `identity` is set
   */
  readonly account?: TargetAccount | false;

  readonly inCluster?: never;
  readonly configNamespace?: never;
}
