import type { IConstruct } from 'constructs';
import { type SecretKeyRef, secretSource } from '../crossplane/secret-key-ref';

/** Whether provider-kubernetes takes each identity from a Secret. It finds out only when it connects. */
const SECRET: Readonly<Record<string, 'never' | 'optional' | 'required'>> = {
  AWSWebIdentityCredentials: 'never',
  GoogleApplicationCredentials: 'optional',
  AzureServicePrincipalCredentials: 'required',
  AzureWorkloadIdentityCredentials: 'required',
  UpboundTokens: 'required',
};

/** The props as JavaScript may pass them. */
interface Connection {
  readonly kubeconfig?: SecretKeyRef;
  readonly inCluster?: boolean;
  readonly identity?: { readonly type: string; readonly credentials?: SecretKeyRef };
}

/** The spec of a target's provider config. */
export function configSpec(scope: IConstruct, { kubeconfig, inCluster = false, identity }: Connection): object {
  if (inCluster === (kubeconfig !== undefined) || (inCluster && identity)) {
    throw new Error(
      `${scope.node.path}: give either kubeconfig: { secretName: '...' }, with an identity if it needs one, or inCluster: true.`,
    );
  }
  if (kubeconfig === undefined) return { credentials: { source: 'InjectedIdentity' } };

  const credentials = secretSource(scope, 'kubeconfig', kubeconfig, 'kubeconfig');
  return { credentials, identity: identitySpec(scope, identity) };
}

/** The `identity` of a provider config. */
export function identitySpec(scope: IConstruct, identity: Connection['identity']): object | undefined {
  if (!identity) return undefined;
  const problem = (text: string) => new Error(`${scope.node.path}: ${text}`);
  const { type, credentials: secret } = identity;
  if (!Object.hasOwn(SECRET, type)) {
    throw problem(`identity.type is "${type}". Choose from ${Object.keys(SECRET).join(', ')}.`);
  }
  if (SECRET[type] === 'required' && !secret)
    throw problem(`${type} needs identity.credentials: { secretName: '...' }.`);
  if (SECRET[type] === 'never' && secret)
    throw problem(`${type} is always the pod's own identity, so it takes no Secret. Remove identity.credentials.`);
  return { type, ...(secret ? secretSource(scope, 'identity.credentials', secret) : { source: 'InjectedIdentity' }) };
}
