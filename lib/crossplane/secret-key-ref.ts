import { Lazy } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { dnsLabel, isDnsSubdomain } from '../kubernetes/names';
import { Needs } from './needs';

/** One key of a Secret on the control plane. Its content never enters the output. */
export interface SecretKeyRef {
  readonly secretName: string;

  /**
   * The Secret's namespace. Keep it out of tenants' namespaces: a managed resource cannot be deleted once its
   * credentials are gone.
   *
   * @default - Crossplane's namespace
   */
  readonly namespace?: string;

  /** @default - `kubeconfig` for a kubeconfig, and otherwise `credentials` */
  readonly key?: string;
}

/** No error repeats the value, which may be the credential itself. */
export function checkSecretKey(scope: IConstruct, prop: string, { secretName, namespace, key }: SecretKeyRef): void {
  if (typeof secretName !== 'string' || !isDnsSubdomain(secretName)) {
    throw new Error(
      `${scope.node.path}: ${prop} must name a Secret, as in { secretName: 'my-secret' }. ` +
        'Create the Secret apart from this app, so that its content stays out of Git.',
    );
  }
  if (key !== undefined && !/^[-._a-zA-Z0-9]{1,253}$/.test(key)) {
    throw new Error(
      `${scope.node.path}: ${prop}.key is not a valid key for a Secret. Use letters, digits, "-", "_" and ".".`,
    );
  }
  if (namespace !== undefined) dnsLabel(scope, `${prop}.namespace`, namespace);
}

/** A provider config's `source` and `secretRef`. */
export function secretSource(scope: IConstruct, prop: string, secret: SecretKeyRef, defaultKey = 'credentials') {
  checkSecretKey(scope, prop, secret);
  const namespace: unknown = secret.namespace ?? Lazy.any({ produce: () => Needs.of(scope).namespace });
  return { source: 'Secret', secretRef: { namespace, name: secret.secretName, key: secret.key ?? defaultKey } };
}
