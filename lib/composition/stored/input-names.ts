// Format 1 of the names under which a resource remembers its inputs. Its revision hashes them too.
import { isSecretRef } from '../../expr/inspect';
import type { Node, Ref } from '../../expr/node';
import { readsOf } from './reads';
import { exactName, valueName } from './value-names';

/** The XR's spec is never remembered, since changing it is an edit. Nor is a secret. */
export const isRemembered = (read: Ref) => read.root.kind === 'input' && !isSecretRef(read);

/** Names the inputs of one resource: with dots, except where two of them would then have one name. */
export function inputNames(trees: readonly Node[]): (input: Ref) => string {
  const meanings = new Map<string, Set<string>>();
  for (const input of readsOf(trees).filter(isRemembered)) {
    const name = valueName(input);
    meanings.set(name, (meanings.get(name) ?? new Set<string>()).add(exactName(input)));
  }
  return (input) => ((meanings.get(valueName(input))?.size ?? 1) === 1 ? valueName(input) : exactName(input));
}
