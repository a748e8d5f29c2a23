import type { Manifest } from '../kubernetes/manifest';
import { textAt } from './fields';
import { type Finding, LEVELS, originOf } from './finding';
import type { Problem, Rule } from './rule';
import type { Site } from './site';

/** With a rule's id after it, the annotation whose value is the reason for suppressing that rule. */
export const SUPPRESS = 'suppress.cdk8s-crossplane/';

/** A finding that was set aside, and why. */
export interface SuppressedFinding extends Finding {
  readonly reason: string;
}

/** Gathers what rules find, each thing once, and sets aside what is suppressed. */
export class Ledger {
  private readonly entries = new Map<unknown, Map<string, Finding | SuppressedFinding>>();

  /** @param everywhere - The reason for each rule that is suppressed for the whole run. */
  constructor(private readonly everywhere: Readonly<Record<string, string>> = {}) {}

  add(rule: Rule, { at, message, fix = rule.fix, level = rule.level }: Problem): void {
    // Each Kustomization that lists a file has its own copy of the manifest.
    const { origin, manifest } = at.source;
    const place =
      origin.file === undefined ? at.source : JSON.stringify([origin, manifest.kind, manifest.metadata?.name]);
    const known = this.entries.get(place) ?? new Map<string, Finding | SuppressedFinding>();
    this.entries.set(place, known);
    const reason = this.reasonFor(rule.id, at);
    const key = JSON.stringify([rule.id, at.path, at.line, at.rendered ? '' : message, reason]);
    // A base of patch-and-transform is met as it is written, and again as it is composed.
    const isRepeat = (one: Finding) => one.id === rule.id && one.message === message && one.level === level;
    if (
      at.inner &&
      [...known.values()].some((one) => isRepeat(one) && ('reason' in one ? one.reason : undefined) === reason)
    )
      return;
    const earlier = known.get(key);
    if (earlier && LEVELS.indexOf(earlier.level) <= LEVELS.indexOf(level)) return;
    const finding = { id: rule.id, level, message, fix, origin: originOf(at.source, at.path, at.line) };
    known.set(key, reason === undefined ? finding : { ...finding, reason });
  }

  get findings(): Finding[] {
    return this.all.filter((finding) => !('reason' in finding));
  }

  get suppressed(): SuppressedFinding[] {
    return this.all.filter((finding): finding is SuppressedFinding => 'reason' in finding);
  }

  private get all(): Finding[] {
    return [...this.entries.values()].flatMap((known) => [...known.values()]);
  }

  private reasonFor(id: string, { source, inner }: Site): string | undefined {
    const on = (manifest?: Manifest) => textAt(manifest, ['metadata', 'annotations', SUPPRESS + id])?.trim();
    return [on(inner), on(source.manifest), textAt(this.everywhere, [id])].find(Boolean);
  }
}
