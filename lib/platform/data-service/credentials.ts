import {
  type Expr,
  generateSecret,
  type Input,
  isPresent,
  k8s,
  ne,
  not,
  or,
  orElse,
  type SecretText,
  str,
  type CompositionScope,
} from '../../core';
import type { Destination } from '../destination';
import type { Composed } from '../composed';

export interface BackingCredentialsOptions {
  readonly username: Input<string>;

  /** @default - generated once; or, if the XR names an `existingSecret`, that Secret stands in for this one */
  readonly password?: Expr<SecretText>;

  /** @default 'Opaque' */
  readonly type?: string;

  /** @default - only the XR's own */
  readonly labels?: Readonly<Record<string, string>>;
}

/** What the Secret is made from, besides a backing's options. */
interface Site {
  readonly scope: CompositionScope;
  readonly destination: Destination;
  readonly name: Expr<string>;
  readonly labels: Readonly<Record<string, Input<string>>>;
  readonly database: Input<string>;
  readonly existingSecret: Expr<string | undefined>;
}

/** The Secret that applications log in with. Only `credentials()` makes one, so it has the same keys on every backing. */
export class BackingCredentials {
  readonly username: Input<string>;
  readonly secretName: Expr<string>;
  readonly secret: Composed<typeof k8s.Secret>;

  private readonly scope: CompositionScope;

  /** @internal */
  constructor(site: Site, { username, password, type, labels }: BackingCredentialsOptions) {
    const { scope, destination, database, existingSecret } = site;
    const name = str`${site.name}-credentials`;
    this.scope = scope;
    this.username = username;
    this.secret = destination.resource(
      'credentials',
      k8s.Secret,
      {
        metadata: { name, labels: { ...site.labels, ...labels } },
        type,
        stringData: { username, password: password ?? generateSecret(), database },
      },
      { when: password !== undefined || not(isPresent(existingSecret)) },
    );
    this.secretName = password === undefined ? orElse(existingSecret, this.secret.name) : this.secret.name;
    if (password === undefined) return;
    // Crossplane would take that Secret over, and delete it with the XR.
    scope.assert(
      or(not(isPresent(existingSecret)), ne(existingSecret, this.secret.name)),
      str`existingSecret cannot be ${this.secret.name}, which this backing writes. Give your Secret another name.`,
    );
  }

  /** @internal */
  _isIn(scope: CompositionScope): boolean {
    return this.scope === scope;
  }
}
