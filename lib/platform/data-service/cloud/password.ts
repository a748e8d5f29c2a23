import {
  type Dependable,
  type Expr,
  generateSecret,
  isPresent,
  k8s,
  not,
  orElse,
  type ComposedResource,
  type Input,
  str,
  when,
  type Composition,
} from '../../../core';
import type { BackingCredentials, BackingCredentialsOptions } from '../credentials';

const ROTATED = 'cdk8s-crossplane/password-version';

interface Context {
  readonly composition: Composition;
  readonly name: Expr<string>;
  readonly spec: { readonly existingSecret: Expr<string | undefined> };
  readonly credentials: (options: BackingCredentialsOptions) => BackingCredentials;
}

interface ChosenPassword {
  readonly secretRef: { readonly name: Expr<string>; readonly key: string };
  /** For the resource's `firstValues`, so that a server that outlived an earlier XR is sent the new password. */
  readonly firstSecretRef: { readonly name: Expr<string> };
  readonly sources: readonly Dependable[];
  /** Composes the Secret for applications. `holder` is the managed resource that has `secretRef`. */
  credentials(username: Input<string>, holder: Pick<ComposedResource<object>, 'patch'>): BackingCredentials;
}

/** A password that the provider sets. It reads Secrets in the control plane only, wherever the service is used. */
export function chosenPassword({ composition, name, spec, credentials }: Context): ChosenPassword {
  const isGiven = isPresent(spec.existingSecret);
  const generated = composition.resource(
    'password',
    k8s.Secret,
    { metadata: { name: str`${name}-password` }, stringData: { password: generateSecret() } },
    { when: not(isGiven) },
  );
  const first = composition.resource(
    'first-password',
    k8s.Secret,
    { stringData: { password: generateSecret() } },
    { when: not(isGiven) },
  );
  const given = composition.lookUp('existingSecret', k8s.Secret, { name: spec.existingSecret });
  return {
    secretRef: { name: orElse(spec.existingSecret, generated.name), key: 'password' },
    firstSecretRef: { name: orElse(spec.existingSecret, first.name) },
    sources: [generated, first, given],
    credentials(username, holder) {
      const password = when(isGiven, given.secretValue('password'), generated.secretValue('password'));
      const made = credentials({ username, password, rotates: true });
      if (!made.rotation) return made;
      generated.renewOn(made.rotation);
      // The provider watches no Secret. A new annotation makes it read this one now, and not at its next poll.
      const version = when(isGiven, made.rotation, generated.lastSeen.metadata.resourceVersion);
      holder.patch({ metadata: { annotations: { [ROTATED]: when(isPresent(made.rotation), version) } } });
      return made;
    },
  };
}

/** For a cloud that makes the password itself: where the provider is to write it. */
export function cloudMadePassword({ composition, name, spec }: Context, cloud: string): { name: Expr<string> } {
  composition.assert(
    not(isPresent(spec.existingSecret)),
    `${cloud} makes the password itself. Create the XR again without existingSecret.`,
  );
  return { name: str`${name}-connection` };
}
