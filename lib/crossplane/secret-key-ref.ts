import { Lazy } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { dnsLabel } from './dns-label';
import { Needs } from './needs';

/** One key of a Secret on the control plane. Its content never enters the output. */
export interface SecretKeyRef {
  readonly secretName: string;

  /**
   * Keep it out of tenants' namespaces: a managed resource cannot be deleted once its credentials are gone.
   *
   * @default - Crossplane's namespace
   */
  readonly namespace?: string;

  /** @default - `kubeconfig` for a kubeconfig, and otherwise `credentials` */
  readonly key?: string;
}

/** A provider config's `source` and `secretRef`. No error repeats the value, which may be the credential itself. */
export function secretSource(scope: IConstruct, prop: string, secret: SecretKeyRef, defaultKey = 'credentials') {
  const { secretName, namespace, key = defaultKey } = secret;
  if (typeof secretName !== 'string' || !/^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/.test(secretName)) {
    throw new Error(
      `${scope.node.path}: ${prop} must name a Secret, as in { secretName: 'edge-cluster' }. ` +
        'Create the Secret apart from this app, so that its content stays out of Git.',
    );
  }
  if (!/^[-._a-zA-Z0-9]{1,253}$/.test(key)) {
    throw new Error(`${scope.node.path}: ${prop}.key is no key of a Secret. Use letters, digits, "-", "_" and ".".`);
  }
  if (namespace !== undefined) dnsLabel(scope, `${prop}.namespace`, namespace);
  const where: unknown = namespace ?? Lazy.any({ produce: () => Needs.of(scope).namespace });
  return { source: 'Secret', secretRef: { namespace: where, name: secretName, key } };
}
