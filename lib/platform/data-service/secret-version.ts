import { type Expr, isPresent, orElse, str, when } from '../../core';
import type { Destination } from '../destination';
import type { Labels } from '../pods';
import type { BackingCredentials } from './credentials';

interface Owner {
  readonly name: Expr<string>;
  readonly labels: Labels;
  readonly metadata: { readonly namespace: Expr<string> };
}

/**
 * The status fields that tell when the Secret has changed. A Workload cannot look up a Secret on a target.
 *
 * An Object around an `existingSecret` there would copy its annotations into status, and kubectl keeps the password in one.
 * So the provider is asked for the one field, as a connection detail of an Object around an empty Secret.
 */
export function secretVersionStatus(
  destination: Destination,
  { secret, _existingSecret: existingSecret }: BackingCredentials,
  { name, labels, metadata }: Owner,
) {
  const secretVersion = secret.lastSeen.metadata.resourceVersion;
  if (!existingSecret) return { secretVersion, secretVersionFrom: '' };
  if (!destination.isRemote) return { secretVersion, secretVersionFrom: orElse(existingSecret, '') };

  const { namespace } = metadata;
  const copy = str`${name}-secret-version`;
  const ofSecret = { apiVersion: 'v1', kind: 'Secret' };
  const source = { ...ofSecret, name: orElse(existingSecret, ''), namespace };
  destination.object(
    'secret-reader',
    {
      forProvider: { manifest: { ...ofSecret, metadata: { name: str`${name}-secret-reader`, namespace, labels } } },
      connectionDetails: [{ ...source, fieldPath: 'metadata.resourceVersion', toConnectionSecretKey: 'version' }],
      writeConnectionSecretToRef: { name: copy },
    },
    { when: isPresent(existingSecret) },
  );
  return { secretVersion, secretVersionFrom: when(isPresent(existingSecret), copy, '') };
}
