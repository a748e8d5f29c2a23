import { type CompositionScope, eq, type Expr, gte, ifPresent, optional, str, toInt } from '../../../core';
import { NO_DOWNGRADE } from '../edits';

/** On every cloud, PostgreSQL's version and storage can only go up. */
export function refusingDecreases<TColumn extends string>(storage: TColumn) {
  return {
    refuseVersion: NO_DOWNGRADE,
    refuseResize: (from: Record<TColumn, number>, to: Record<TColumn, number>) =>
      to[storage] < from[storage]
        ? "a server's storage cannot shrink; create another database and copy the data"
        : undefined,
  };
}

// Admission compares an XR with its last spec. These compare it with the server, which may have been adopted, retained
// from an earlier XR, or built from another size table. The pass then fails, and so changes nothing.

export function assertNotLower(scope: CompositionScope, what: string, has: Expr<number>, wanted: Expr<number>): void {
  scope.assert(
    ifPresent(optional(has), (present) => gte(wanted, present), true),
    str`The server's ${what} is ${ifPresent(optional(has), (present) => present, 0)}, and cannot go down to ${wanted}.`,
  );
}

/** @param major - Takes the digits of the major version from the cloud's spelling. */
export function assertNoDowngrade(
  scope: CompositionScope,
  has: Expr<string>,
  wanted: Expr<string>,
  major: (version: Expr<string>) => Expr<string> = (version) => version,
): void {
  const current = ifPresent(optional(has), major, '0');
  scope.assert(
    gte(toInt(wanted), toInt(current)),
    str`The server's version is ${current}, and cannot go down to ${wanted}.`,
  );
}

export function assertUnchanged<T extends string | boolean>(
  scope: CompositionScope,
  what: string,
  has: Expr<T>,
  wanted: Expr<T>,
): void {
  const [current, next] = [has, wanted] as unknown as [Expr<string>, Expr<string>];
  scope.assert(
    ifPresent(optional(current), (present) => eq(present, next), true),
    str`The server's ${what} is fixed at its creation, and cannot become ${next}.`,
  );
}
