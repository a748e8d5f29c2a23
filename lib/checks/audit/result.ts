import type { Origin } from '../../manifests/load';
import type { PassedOverFile } from '../../manifests/passing-over';

/** The answer to one of the four questions. */
export interface AuditAnswer<TVerdict extends string = string> {
  /** One word, for programs. */
  readonly verdict: TVerdict;
  readonly text: string;
  /** What to do. Present only where the answer is a gap. */
  readonly fix?: string;
}

export interface AuditAnswers {
  /** Is drift detected, and how fast? */
  readonly drift: AuditAnswer<'watched' | 'polled' | 'never' | 'unknown'>;
  /** Does green mean applied, or working? `exists` is for a kind that has no health. */
  readonly green: AuditAnswer<'working' | 'available' | 'applied' | 'exists' | 'unknown'>;
  /** What happens when it is changed from outside? */
  readonly outsideChange: AuditAnswer<'restored' | 'recreated' | 'reverted' | 'left'>;
  /** How would one know that watching has stopped? */
  readonly stoppedWatching: AuditAnswer<'red' | 'green' | 'local' | 'unknown'>;
}

export interface AuditedResource extends AuditAnswers {
  readonly key: string;
  /** For an Object, the kind that it sends. */
  readonly kind: string;
  /** The provider config of the cluster that it is on. Absent on the control plane. */
  readonly target?: string;
  /** The keys of the resources that it waits for or refers to. */
  readonly dependsOn: readonly string[];
}

export interface AuditedComposition {
  readonly name: string;
  readonly origin: Origin;
  readonly resources: readonly AuditedResource[];
  /** The kinds that it looks up. */
  readonly looksUp: readonly string[];
  /** Why some or all of it could not be audited. */
  readonly notChecked?: string;
}

export interface AuditedApi {
  /** Such as `Store.platform.example.org`. */
  readonly kind: string;
  /** The name of its `ControlPlane`, if it has one. */
  readonly plane?: string;
  /** For each question, the weakest answer among its resources. Absent if none could be audited. */
  readonly answers?: AuditAnswers;
  readonly compositions: readonly AuditedComposition[];
}

export interface AuditResult {
  /** Whether no answer is a gap, and with `failOn: 'unchecked'` whether the verdict is `sound`. */
  readonly ok: boolean;
  /**
   * - `gaps`: some answer is a gap.
   * - `nothing-audited`: no composition could be audited.
   * - `incomplete`: no gap was found, but a composition was not fully checked or an answer is unknown.
   * - `sound`: everything was audited, and there is no gap.
   */
  readonly verdict: 'sound' | 'incomplete' | 'nothing-audited' | 'gaps';
  readonly apis: readonly AuditedApi[];
  /** The files in the folders that were not read. Absent if there are none. */
  readonly passedOver?: readonly PassedOverFile[];
}

/** Each question's verdicts, from the weakest to the strongest. */
export const VERDICTS: { readonly [Q in keyof AuditAnswers]: readonly AuditAnswers[Q]['verdict'][] } = {
  drift: ['never', 'unknown', 'polled', 'watched'],
  green: ['applied', 'available', 'unknown', 'working', 'exists'],
  outsideChange: ['left', 'reverted', 'recreated', 'restored'],
  stoppedWatching: ['green', 'unknown', 'red', 'local'],
};

export const QUESTIONS = Object.keys(VERDICTS) as (keyof AuditAnswers)[];
