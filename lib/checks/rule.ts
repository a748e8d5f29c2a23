import { listed } from '../kubernetes/listed';
import type { LoadedManifest } from '../manifests/origin';
import type { FindingLevel } from './finding';
import type { Inventory } from './inventory';
import type { Resource, Run } from './runs';
import type { Site } from './site';

export { listed };

export interface Problem {
  readonly at: Site;
  readonly message: string;
  /** @default - the rule's */
  readonly fix?: string;
  /** @default - the rule's */
  readonly level?: FindingLevel;
  /** The run whose failing, waiting or never settling it explains. */
  readonly run?: Run;
  /** @default - the rule's */
  readonly dependsOnUse?: boolean;
  /** What it would be if nothing put it in doubt. */
  readonly undoubted?: Problem;
}

/** What a rule reads: one control plane. */
export interface Scope {
  readonly inventory: Inventory;
  /** What is written out, what Objects wrap, and what compositions make. */
  readonly resources: readonly Resource[];
  /** The XRs that were rendered. There are none at synth. */
  readonly runs: readonly Run[];
  /** What the rules before this one have found. Absent at synth. */
  readonly found?: readonly { readonly id: string; readonly source: LoadedManifest; readonly run?: Run }[];
  /** Whether the team says that somebody else installs a part: `core`, `rbac`, or a package by its name. */
  isElsewhere(part: string): boolean;
  /** Whether there is a rule with this id. */
  isRule(id: string): boolean;
  /** Whether a construct of this library has checked a manifest already. Only ever so at synth. */
  isChecked(source: LoadedManifest): boolean;
}

interface RuleText {
  /** Users suppress by it, so it never changes. */
  readonly id: string;
  readonly level: FindingLevel;
  /** What it finds, in one sentence. */
  readonly finds: string;
  /** What Crossplane does in that case. */
  readonly because: string;
  readonly fix: string;
  /** Whether all that it finds in one manifest has one cause, and so is shown once. */
  readonly hasOneCause?: true;
  /** Whether what it finds depends on how a file is used: on what is filled in first, or on what is applied with it. */
  readonly dependsOnUse?: true;
}

/** A rule that reads what is there. */
export interface StaticRule extends RuleText {
  check(scope: Scope): Iterable<Problem>;
}

/** A rule that may put XRs through further trials. */
export interface Rule extends RuleText {
  check(scope: Scope): Iterable<Problem> | AsyncIterable<Problem>;
}

/** Reports a rule's TypeError as something that was not checked, so that the other rules still run. */
export function uncheckedProblem(error: unknown, source: LoadedManifest | undefined): Problem {
  // By name, since an error may come from outside jest's sandbox.
  if (!source || (error as Error).name !== 'TypeError') throw error;
  const message = 'A field here, or in another manifest, has an unexpected type.';
  return { at: { source }, level: 'unchecked', message, fix: 'Find it with kubectl apply --dry-run=server.' };
}

/** Ends a finding's message with the other places that have the same fault, if there are any. */
export function sameHoldsFor(places: readonly string[], most: number): string {
  return places.length > 0 ? ` The same holds for ${listed(places, most)}.` : '';
}
