import { activationPolicyKind, isManagedResource, xrdKind } from '../kubernetes/crossplane-kinds';
import { at } from '../kubernetes/fields';
import { groupKind, type ObjectManifest } from '../kubernetes/manifest';

/** When an object works. The CEL, the Lua and kubectl's waits are all printed from this. */
export interface Health {
  /** Conditions that must be True, at the object's current generation. */
  readonly current: readonly string[];
  /** Conditions that must be True, and whose controller does not record a generation. */
  readonly undated?: readonly string[];
  /** Conditions that mean an error when they are False. Any other that is False may only be slow. */
  readonly errors?: readonly string[];
  /** Whether a change of a condition is a sign of progress, which gives the object more time. */
  readonly reportsProgress?: boolean;
}

const PACKAGE: Health = { current: ['Installed', 'Healthy'], errors: ['Installed'] };
// After a failed pass, or an edit, Ready is still True from before.
export const COMPOSITE: Health = { current: ['Synced', 'Ready'], errors: ['Synced'], reportsProgress: true };
const MANAGED: Health = { current: ['Synced'], undated: ['Ready'], errors: ['Synced', 'LastAsyncOperation'] };

const BY_KIND = new Map<string, Health>([
  ['Provider.pkg.crossplane.io', PACKAGE],
  ['Function.pkg.crossplane.io', PACKAGE],
  ['Configuration.pkg.crossplane.io', PACKAGE],
  [xrdKind, { current: ['Established'] }],
  [activationPolicyKind, { current: ['Healthy'] }],
]);

/** Undefined for a kind that a GitOps tool already reads correctly, or that has no status. */
export function healthOf(manifest: ObjectManifest, composites: ReadonlySet<string>): Health | undefined {
  if (composites.has(groupKind(manifest))) return COMPOSITE;
  if (at(manifest, 'spec.crossplane.compositionRef') ?? at(manifest, 'spec.crossplane.compositionSelector')) {
    return COMPOSITE;
  }
  return BY_KIND.get(groupKind(manifest)) ?? (isManagedResource(manifest) ? MANAGED : undefined);
}

/** Flux's `current` expression. It binds each top-level field as a variable, so `status` itself cannot be tested for. */
export function healthCel({ current, undated = [], errors = [] }: Health): string {
  const has = (type: string, status: string, more = '') =>
    `status.conditions.exists(c, c.type == '${type}' && c.status == '${status}'${more})`;
  return [
    'has(status.conditions)',
    ...current.map((type) =>
      has(type, 'True', ' && has(c.observedGeneration) && c.observedGeneration == metadata.generation'),
    ),
    ...undated.map((type) => has(type, 'True')),
    ...errors.filter((type) => !current.includes(type)).map((type) => `!${has(type, 'False')}`),
  ].join(' &&\n');
}
