import { expr } from '../expr/facade';
import { ref } from '../expr/node';
import type { Expr } from '../expr/types';
import { type Dependency, labelOf, type Model, rootFor } from './model';

/** A resource, a look-up or a loop: something that others can wait for. */
export interface Dependable {
  /** Whether it is working now. It can go into status and conditions. To make a resource wait, use `dependsOn`. */
  readonly ready: Expr<boolean>;
}

/** The property under which a handle holds its entry. */
const ENTRY = Symbol('entry');

export function register(handle: Dependable, entry: Dependency): void {
  Object.defineProperty(handle, ENTRY, { value: entry });
}

export function entryOf(handle: Dependable, where: string): Dependency {
  const entry = (handle as { [ENTRY]?: Dependency } | undefined)?.[ENTRY];
  if (entry) return entry;
  throw new Error(
    `${where}: only a resource, a look-up or a loop of the same Composition can be depended on. ` +
      'For a ComposedChart, give its resources, as in dependsOn: app.resources.',
  );
}

/** The property under which a handle holds the other handles that it is ready with. */
const PARTS = Symbol('parts');

/** From now on, whatever waits for a handle also waits for its parts. */
export function addParts(handle: Dependable, parts: readonly Dependable[]): void {
  Object.defineProperty(handle, PARTS, { value: parts });
}

/** All that must be ready for a handle to be: its own entry, and then those of its parts. */
export function entriesOf(handle: Dependable, where: string): Dependency[] {
  const own = entryOf(handle, where);
  const parts = (handle as { [PARTS]?: readonly Dependable[] })[PARTS] ?? [];
  return [own, ...parts.map((part) => entryOf(part, where))];
}

export function readyOf(entry: Dependency, model: Model): Expr<boolean> {
  const root = rootFor(
    { part: 'ready', entry },
    { kind: 'state', label: `${labelOf(entry)}.ready`, ledger: model.xr.ledger },
  );
  return expr(ref(root, [], 'never', { type: 'boolean' }));
}
