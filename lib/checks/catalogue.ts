import type { Rule } from './rule';
import { circuitBreakerBurst } from './rules/circuit-breaker-burst';
import { composedResourceInvalid } from './rules/composed-resource-invalid';
import { definedTwice } from './rules/defined-twice';
import { droppedWhenUnready } from './rules/dropped-when-unready';
import { duplicateKey } from './rules/duplicate-key';
import { editCannotApply } from './rules/edit-cannot-apply';
import { editRenamesResource } from './rules/edit-renames-resource';
import { firstSyncFails } from './rules/first-sync-fails';
import { freshPassword } from './rules/fresh-password';
import { functionInputInvalid } from './rules/function-input-invalid';
import { greenOverBroken } from './rules/green-over-broken';
import { immutableFieldChanges } from './rules/immutable-field-changes';
import { indexBasedKey } from './rules/index-based-key';
import { kustomizationNotBuilt } from './rules/kustomization-not-built';
import { managementPoliciesUnsupported } from './rules/management-policies-unsupported';
import { manifestInvalid } from './rules/manifest-invalid';
import { missingValuePrinted } from './rules/missing-value-printed';
import { nameCollision } from './rules/name-collision';
import { nameTooLong } from './rules/name-too-long';
import { nestedDefaultWhenRendered } from './rules/nested-default-unreachable';
import { neverReady } from './rules/never-ready';
import { neverSettles } from './rules/never-settles';
import { notRendered } from './rules/not-rendered';
import { operationsWithoutFlag } from './rules/operations-without-flag';
import { outputsDiffer } from './rules/outputs-differ';
import { referenceUnresolved } from './rules/reference-unresolved';
import { renderFails } from './rules/render-fails';
import { rewrittenInDelivery } from './rules/rewritten-in-delivery';
import { secretExposed } from './rules/secret-exposed';
import { statusUndeclared } from './rules/status-undeclared';
import { trackingLabelCopied } from './rules/tracking-label-copied';
import { watchWithoutRights } from './rules/watch-without-rights';
import { xrFieldMisspelt } from './rules/xr-field-misspelt';
import { xrMetadataIgnored } from './rules/xr-metadata-ignored';
import { xrNotWorking } from './rules/xr-not-working';
import { xrRefused } from './rules/xr-refused';
import { SYNTH_RULES } from './synth-rules';

/** Every rule. Those added here need rendering, or files, or say what the library's constructs say already at synth. */
export const RULES: readonly Rule[] = [
  ...SYNTH_RULES.map((rule) => (rule.id === nestedDefaultWhenRendered.id ? nestedDefaultWhenRendered : rule)),
  watchWithoutRights,
  operationsWithoutFlag,
  rewrittenInDelivery,
  firstSyncFails,
  definedTwice,
  kustomizationNotBuilt,
  manifestInvalid,
  functionInputInvalid,
  referenceUnresolved,
  managementPoliciesUnsupported,
  xrRefused,
  renderFails,
  composedResourceInvalid,
  missingValuePrinted,
  xrFieldMisspelt,
  statusUndeclared,
  outputsDiffer,
  duplicateKey,
  indexBasedKey,
  nameCollision,
  nameTooLong,
  droppedWhenUnready,
  greenOverBroken,
  neverReady,
  neverSettles,
  freshPassword,
  immutableFieldChanges,
  editRenamesResource,
  editCannotApply,
  xrMetadataIgnored,
  secretExposed,
  trackingLabelCopied,
  circuitBreakerBurst,
  notRendered,
  // It comes last, since it reports the runs that no other rule has explained.
  xrNotWorking,
];

export function isRule(id: string): boolean {
  return RULES.some((rule) => rule.id === id);
}
