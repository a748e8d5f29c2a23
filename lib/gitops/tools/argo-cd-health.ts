import { xrdKind } from '../../kubernetes/crossplane-kinds';
import { at } from '../../kubernetes/fields';
import { groupKind, groupOf } from '../../kubernetes/manifest';
import { COMPOSITE, type Health } from '../health';
import type { Stage } from '../stages';

/** Argo CD's Lua has its libraries only as modules. */
const luaModule = (name: string) => `require("${name}")`;
const OS = luaModule('os');

/** It has no string library, but times in UTC compare as text. */
const secondsAgo = (seconds: number) => `${OS}.date("!%Y-%m-%dT%H:%M:%SZ", ${OS}.time() - ${seconds})`;

/**
 * A wave ends only on Healthy or Degraded, and no commit is synced until it does. So nothing stays Progressing for longer
 * than this after it was last changed.
 */
function deadlineScript(seconds: number): string {
  return `local changed = obj.metadata.creationTimestamp or ""
for _, entry in ipairs(obj.metadata.managedFields or {}) do
  if entry.subresource == nil and (entry.time or "") > changed then
    changed = entry.time
  end
end
local function unready(message, progressed)
  local deadline = ${secondsAgo(seconds)}
  local late = changed < deadline and (progressed or "") < deadline
  return { status = late and "Degraded" or "Progressing", message = message }
end
`;
}

function conditionScript({ current, undated = [], errors = [], reportsProgress }: Health): string {
  const list = (types: readonly string[]) => `{ ${types.map((type) => `"${type}"`).join(', ')} }`;
  const dated = `{ ${current.map((type) => `${type} = true`).join(', ')} }`;
  const degraded = `for _, name in ipairs(${list(errors)}) do
  local c = conditions[name]
  if c ~= nil and c.status == "False" then
    return { status = "Degraded", message = name .. ": " .. (c.message or c.reason or "False") }
  end
end
`;
  // Crossplane's Ready only lists keys. A typed composition's Working says why.
  const unmet = reportsProgress
    ? `local why = conditions.Working ~= nil and conditions.Working.message or c.message or c.reason or c.status
    return unready(name .. ": " .. why, c.lastTransitionTime)`
    : 'return unready(name .. ": " .. (c.message or c.reason or c.status))';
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
    return unready("Waiting for " .. name .. " at the current generation")
  elseif c.status ~= "True" then
    ${unmet}
  end
end
return { status = "Healthy" }
`;
}

/** Argo CD's health script for a kind that has conditions. */
function healthLua(health: Health, seconds: number): string {
  return deadlineScript(seconds) + conditionScript(health);
}

// Argo CD gives an Application no health of its own, so the packages' wave would not wait for Crossplane's chart.
// Its controller writes its status with no subresource, so its age is that of its health.
function applicationLua(seconds: number): string {
  return `local status = obj.status or {}
local health = status.health or {}
if status.sync ~= nil and status.sync.status == "Synced" and health.status ~= nil and health.status ~= "Progressing" then
  return { status = health.status, message = health.message }
end
local since = health.lastTransitionTime or obj.metadata.creationTimestamp or ""
local late = health.status ~= "Healthy" and since < ${secondsAgo(seconds)}
local fault = (status.conditions or {})[1]
local operation = status.operationState or {}
if fault ~= nil or (operation.phase ~= "Succeeded" and operation.retryCount ~= nil) then
  return { status = "Degraded", message = (fault or operation).message }
end
return { status = late and "Degraded" or "Progressing", message = "Waiting for the application to be synced and healthy" }
`;
}

// A catch-all script for Crossplane's groups can wait for ever on a kind that has no conditions.
const EXISTS = 'return { status = "Healthy" }\n';
const WITHOUT_CONDITIONS =
  /^(Composition|EnvironmentConfig|DeploymentRuntimeConfig|ImageConfig|(Cluster)?ProviderConfig)$/;

/** The entries of argocd-cm for the kinds in the stages. */
export function healthScripts(stages: readonly Stage[], seconds: number): Record<string, string> {
  const byKind = new Map<string, string>();
  for (const { manifest, health } of stages.flatMap(({ objects }) => objects)) {
    const key = `${groupOf(manifest.apiVersion)}_${manifest.kind}`;
    if (groupKind(manifest) === xrdKind) {
      const kind = `${String(at(manifest, 'spec.group'))}_${String(at(manifest, 'spec.names.kind'))}`;
      byKind.set(kind, healthLua(COMPOSITE, seconds));
    }
    if (byKind.has(key)) continue;
    if (health) byKind.set(key, healthLua(health, seconds));
    else if (key === 'argoproj.io_Application') byKind.set(key, applicationLua(seconds));
    else if (WITHOUT_CONDITIONS.test(manifest.kind)) byKind.set(key, EXISTS);
  }
  const sorted = [...byKind].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([key, script]) => [`resource.customizations.health.${key}`, script]));
}
