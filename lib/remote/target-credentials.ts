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
  const problem = (text: string) => new Error(`${scope.node.path}: ${text}`);
  if (inCluster === (kubeconfig !== undefined) || (inCluster && identity)) {
    throw problem(
      "give either kubeconfig: { secretName: '...' }, with an identity if it needs one, or inCluster: true.",
    );
  }
  if (kubeconfig === undefined) return { credentials: { source: 'InjectedIdentity' } };

  const credentials = secretSource(scope, 'kubeconfig', kubeconfig, 'kubeconfig');
  if (!identity) return { credentials };

  const { type, credentials: secret } = identity;
  if (!Object.hasOwn(SECRET, type)) {
    throw problem(`identity.type is "${type}". Choose from ${Object.keys(SECRET).join(', ')}.`);
  }
  if (SECRET[type] === 'required' && !secret)
    throw problem(`${type} needs identity.credentials: { secretName: '...' }.`);
  if (SECRET[type] === 'never' && secret)
    throw problem(`${type} is always the pod's own. Remove identity.credentials.`);
  const source = secret ? secretSource(scope, 'identity.credentials', secret) : { source: 'InjectedIdentity' };
  return { credentials, identity: { type, ...source } };
}
