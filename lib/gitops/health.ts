import { activationPolicyKind, isManagedResource, xrdKind } from '../kubernetes/crossplane-kinds';
import { groupKind, type ObjectManifest } from '../kubernetes/manifest';
import { at } from './fields';

/** When an object works. The CEL, the Lua and kubectl's waits are all printed from this. */
export interface Health {
  /** Conditions that must be True, at the object's current generation. */
  readonly current: readonly string[];
  /** Conditions that must be True, and whose controller does not record a generation. */
  readonly undated?: readonly string[];
  /** Conditions that mean an error when they are False. Any other that is False may only be slow. */
  readonly errors?: readonly string[];
}

const PACKAGE: Health = { current: ['Installed', 'Healthy'] };
// After a failed pass, or an edit, Ready is still True from before.
export const COMPOSITE: Health = { current: ['Synced', 'Ready'], errors: ['Synced'] };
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
  if (
    at(manifest, 'spec', 'crossplane', 'compositionRef') ??
    at(manifest, 'spec', 'crossplane', 'compositionSelector')
  ) {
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

/** Argo CD's health script. Its sandbox has no string library. */
export function healthLua({ current, undated = [], errors = [] }: Health): string {
  const list = (types: readonly string[]) => `{ ${types.map((type) => `"${type}"`).join(', ')} }`;
  const dated = `{ ${current.map((type) => `${type} = true`).join(', ')} }`;
  const degraded = `for _, name in ipairs(${list(errors)}) do
  local c = conditions[name]
  if c ~= nil and c.status == "False" then
    return { status = "Degraded", message = name .. ": " .. (c.message or c.reason or "False") }
  end
end
`;
  return `local dated = ${dated}
local conditions = {}
for _, c in ipairs(obj.status and obj.status.conditions or {}) do
  if not dated[c.type] or c.observedGeneration == obj.metadata.generation then
    conditions[c.type] = c
  end
end
${errors.length > 0 ? degraded : ''}for _, name in ipairs(${list([...current, ...undated])}) do
  local c = conditions[name]
  if c == nil then
    return { status = "Progressing", message = "Waiting for " .. name .. " at the current generation" }
  elseif c.status ~= "True" then
    return { status = "Progressing", message = name .. ": " .. (c.message or c.reason or c.status) }
  end
end
return { status = "Healthy" }
`;
}
