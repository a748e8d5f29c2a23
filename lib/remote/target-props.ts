import type { SecretKeyRef } from '../crossplane/secret-key-ref';

/** A cloud identity that signs in to the cluster which the kubeconfig names. Without a Secret, it is the pod's own. */
export type TargetIdentity =
  | { readonly type: 'AWSWebIdentityCredentials'; readonly credentials?: never }
  | { readonly type: 'GoogleApplicationCredentials'; readonly credentials?: SecretKeyRef }
  | {
      readonly type: 'AzureServicePrincipalCredentials' | 'AzureWorkloadIdentityCredentials' | 'UpboundTokens';
      readonly credentials: SecretKeyRef;
    };

/** Who the control plane is on the target, and how far its rights reach. */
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
   * Makes a ProviderConfig, which only Objects in this namespace can use.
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
   * `false` if you grant the rights on the target yourself.
   *
   * @default - a ServiceAccount with cluster-wide rights to just the kinds that are sent
   */
  readonly account?: TargetAccount | false;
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
