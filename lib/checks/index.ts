import type { ManifestInput } from '../manifests/load';
import type { AuditOptions, AuditResult } from './audit';
import type { CheckOptions, CheckResult } from './check';
import type { DiffOptions, DiffResult } from './diff';

export type { ManifestInput } from '../manifests/load';
export type { PassedOverFile } from '../manifests/passing-over';
export type {
  AuditAnswer,
  AuditAnswers,
  AuditedApi,
  AuditedComposition,
  AuditedResource,
  AuditResult,
} from './audit/result';
export type { AuditOptions } from './audit';
export type { CheckOptions, CheckResult } from './check';
export type { DiffOptions } from './diff';
export type { DiffResult, Impact, PlannedChange, UncheckedChange } from './diff/result';
export type { Finding, FindingLevel, FindingOrigin } from './finding';
export type { ReferenceOptions } from './load-inventories';
export type { BranchCoverage } from './samples/reach';
export { CrossplaneValidation, type ValidationContext } from './plugin';
export type { SuppressedFinding } from './suppression';

// Importing the library loads neither the simulator nor CEL, so each of these loads its code when it is first called.
/* eslint-disable @typescript-eslint/no-require-imports */

/** Finds what Crossplane would accept and then get wrong in silence, as `cdk8s-crossplane check` does. */
export async function check(input: ManifestInput, options?: CheckOptions): Promise<CheckResult> {
  return await (require('./check') as typeof import('./check')).check(input, options);
}

/** Says how drift is detected and what green means, for each API and resource, as `cdk8s-crossplane audit` does. */
export async function audit(input: ManifestInput, options?: AuditOptions): Promise<AuditResult> {
  return await (require('./audit') as typeof import('./audit')).audit(input, options);
}

/** Plans the change from one set of manifests to another, as `cdk8s-crossplane diff` does. */
export async function diff(before: ManifestInput, after: ManifestInput, options?: DiffOptions): Promise<DiffResult> {
  return await (require('./diff') as typeof import('./diff')).diff(before, after, options);
}
