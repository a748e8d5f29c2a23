import { expr } from '../expr/facade';
import { ref } from '../expr/node';
import type { Expr } from '../expr/types';
import { type Dependency, labelOf, type Model, rootFor } from './model';

/** A resource, a look-up or a loop: something that others can wait for. */
export interface Dependable {
  /** Whether it is working now. It can go into status and conditions. To make a resource wait, use `dependsOn`. */
  readonly ready: Expr<boolean>;
}

const entries = new WeakMap<Dependable, Dependency>();

export function register(handle: Dependable, entry: Dependency): void {
  entries.set(handle, entry);
}

export function entryOf(handle: Dependable, where: string): Dependency {
  const entry = entries.get(handle);
  if (entry) return entry;
  throw new Error(`${where}: only a resource, a look-up or a loop of the same Composition can be depended on.`);
}

export function readyOf(entry: Dependency, model: Model): Expr<boolean> {
  const root = rootFor(
    { part: 'ready', entry },
    { kind: 'state', label: `${labelOf(entry)}.ready`, built: model.xr.built },
  );
  return expr(ref(root, [], 'never', { type: 'boolean' }));
}
