import {
  type Expr,
  generateSecret,
  get,
  ifPresent,
  type Input,
  isPresent,
  k8s,
  ne,
  not,
  or,
  orElse,
  type SecretText,
  str,
  when,
  type CompositionScope,
} from '../../core';
import type { Destination } from '../destination';
import type { Composed } from '../composed';

export interface BackingCredentialsOptions {
  readonly username: Input<string>;

  /** @default - generated once; or, if the XR names an `existingSecret`, that Secret stands in for this one */
  readonly password?: Expr<SecretText>;

  /**
   * Whether the server takes a new password when `passwordRotation` changes. A generated password is then generated
   * again. If you give `password`, you must change it yourself.
   *
   * @default - false, and the API server refuses a change of `passwordRotation`
   */
  readonly rotates?: boolean;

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
  /** Reads the field, unless the API's field of that name is a team's own. */
  readonly passwordRotation: () => Expr<number | undefined> | undefined;
}

/** Where `renewOn()` records its last value. platform/ sees only the public API, which does not export the name. */
const RENEWED_ON = 'cdk8s-crossplane/renewed-on';

/** The Secret that applications log in with. Only `credentials()` makes one, so it has the same keys on every backing. */
export class BackingCredentials {
  readonly username: Input<string>;
  readonly secretName: Expr<string>;
  readonly secret: Composed<typeof k8s.Secret>;

  /**
   * The Secret that stands in for `secret` where the XR names one, if any can.
   *
   * @internal
   */
  readonly _existingSecret: Expr<string | undefined> | undefined;

  /** With `rotates`, the last `passwordRotation` that has reached the Secret. Give it to a server's `restartOn()`. */
  readonly rotation: Expr<string | undefined> | undefined;

  private readonly scope: CompositionScope;

  /** @internal */
  constructor(site: Site, { username, password, rotates = false, type, labels }: BackingCredentialsOptions) {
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
    this._existingSecret = password === undefined ? existingSecret : undefined;
    this.rotation = rotates ? this.rotate(site.passwordRotation()) : undefined;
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

  private rotate(asked: Expr<number | undefined> | undefined): Expr<string | undefined> | undefined {
    const wanted = asked && ifPresent(asked, (count) => str`${count}`);
    if (!wanted || !this._existingSecret) return wanted;
    this.secret.renewOn(wanted);
    // A pod that started before the Secret had changed would read the old password.
    return when(isPresent(this._existingSecret), wanted, get(this.secret.lastSeen.metadata.annotations, RENEWED_ON));
  }
}
