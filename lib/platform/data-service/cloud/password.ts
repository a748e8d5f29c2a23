import {
  type Dependable,
  type Expr,
  generateSecret,
  isPresent,
  k8s,
  not,
  orElse,
  type SecretText,
  str,
  when,
  type Composition,
} from '../../../core';

interface Context {
  readonly composition: Composition;
  readonly name: Expr<string>;
  readonly spec: { readonly existingSecret: Expr<string | undefined> };
}

interface ChosenPassword {
  readonly value: Expr<SecretText>;
  readonly secretRef: { readonly name: Expr<string>; readonly key: string };
  /** For the resource's `firstValues`, so that a server that outlived an earlier XR is sent the new password. */
  readonly firstSecretRef: { readonly name: Expr<string> };
  readonly sources: readonly Dependable[];
}

/** A password that the provider sets. It reads Secrets in the control plane only, wherever the service is used. */
export function chosenPassword({ composition, name, spec }: Context): ChosenPassword {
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
    value: when(isGiven, given.secretValue('password'), generated.secretValue('password')),
    secretRef: { name: orElse(spec.existingSecret, generated.name), key: 'password' },
    firstSecretRef: { name: orElse(spec.existingSecret, first.name) },
    sources: [generated, first, given],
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
