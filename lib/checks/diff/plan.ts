import { sortBy } from '../../kubernetes/values';
import type { LoadedManifest } from '../../manifests/load';
import type { CompositionEntry } from '../inventory';
import { NO_BRANCHES } from '../samples/reach';
import { Secrets } from '../secrets';
import type { Placed } from '../trials/placed';
import type { Trial } from '../trials/trial';
import { matches } from './pattern';
import { type DiffResult, type Draft, needsAcknowledgement, type UncheckedChange } from './result';
import { type Need, needOf } from './rights';

const WORST_FIRST = ['destructive', 'breaking', 'new-objects-only', 'safe'];

/** Of two changes with one id, the worse is shown. If they are equally bad, one that has fields is preferred. */
function tellsMore(draft: Draft, earlier: Draft): boolean {
  if (draft.impact === earlier.impact) return !!draft.fields?.length && !earlier.fields?.length;
  return WORST_FIRST.indexOf(draft.impact) < WORST_FIRST.indexOf(earlier.impact);
}

/** An id without the group of its kind stands for that kind in every group. */
function covers(pattern: string, id: string): boolean {
  return matches(pattern, id) || matches(pattern, id.replace(/(:[A-Z]\w*)\.[a-z\d.-]+(?=\/)/, '$1'));
}

interface Collected {
  readonly drafts: Draft[];
  readonly skips: Parameters<Plan['skip']>[];
}

/** Gathers what the comparisons find. */
export class Plan {
  readonly secrets = new Secrets();
  readonly compared = { xrs: 0, samples: 0 };
  branches = NO_BRANCHES;
  /** What the present control plane's resources need once the change is merged. */
  needs: Need[] = [];
  /** The compositions that change and still give the same results. */
  readonly rewritten: string[] = [];

  private plane: string | undefined;
  private collected: Collected | undefined;
  private readonly drafts = new Map<string, Draft>();
  private readonly skipped = new Map<string, Omit<UncheckedChange, 'acknowledged'>>();

  begin(plane: string | undefined): void {
    [this.plane, this.needs] = [plane, []];
  }

  /** Two samples may show the same change, each with fields of its own. */
  add(draft: Draft): void {
    if (this.collected) return void this.collected.drafts.push(draft);
    const id = this.idOf(draft.type, draft.at);
    const subject = this.plane ? `${draft.subject} (control plane ${this.plane})` : draft.subject;
    const earlier = this.drafts.get(id);
    // An item that goes from a list and one that comes may have the same position.
    const all = [...(draft.fields ?? []), ...(earlier?.fields ?? [])];
    const fields = new Map(all.map((one) => [`${one.path} ${one.after === undefined}`, one]));
    const leads = !earlier || tellsMore(draft, earlier);
    this.drafts.set(id, { ...(leads ? { ...draft, subject } : earlier), fields: [...fields.values()] });
  }

  /** The changes so far in the present control plane. */
  get found(): Draft[] {
    return [...this.drafts].flatMap(([id, draft]) => (id === this.idOf(draft.type, draft.at) ? [draft] : []));
  }

  /** Gives what some work adds and skips to the caller, in place of putting it in the plan. */
  async collect(work: () => Promise<void>): Promise<Collected> {
    const collected: Collected = (this.collected = { drafts: [], skips: [] });
    await work().finally(() => (this.collected = undefined));
    return collected;
  }

  /** The ids of the present control plane's changes so far that must be acknowledged, and that pass a test. */
  gatesThat(test: (draft: Draft) => boolean): string[] {
    return this.found
      .filter((draft) => needsAcknowledgement(draft) && test(draft))
      .map(({ type, at }) => this.idOf(type, at));
  }

  /** The changes so far that a manifest causes. */
  causedBy({ origin }: LoadedManifest): Draft[] {
    return [...this.drafts.values()].filter((draft) => draft.origin === origin);
  }

  /** A composition is listed once, with the first reason that blocks. */
  skip({ name }: Pick<CompositionEntry, 'name'>, message: string, blocking: boolean, kind = 'Composition'): void {
    if (this.collected) return void this.collected.skips.push([{ name }, message, blocking, kind]);
    const id = this.idOf('not-checked', [name]);
    const earlier = this.skipped.get(id);
    if (!earlier || (blocking && !earlier.blocking))
      this.skipped.set(id, { id, subject: `${kind} ${name}`, message, blocking });
  }

  hasSkipped({ name }: CompositionEntry): boolean {
    return this.skipped.has(this.idOf('not-checked', [name]));
  }

  need({ xr }: Trial, kept: readonly Placed[], deleted: readonly Placed[] = []): void {
    const lookedUp = xr.exists ? [...(xr._lastPass?.lookedUp ?? [])] : [];
    this.needs.push(
      ...kept.map((placed) => needOf(placed)),
      ...deleted.map((placed) => needOf(placed, true)),
      ...lookedUp.map((object) => ({ object, verbs: ['get', 'list', 'watch'], why: 'to look up' })),
    );
  }

  finish(acknowledge: readonly string[]): DiffResult {
    const { secrets } = this;
    const isAcknowledged = (id: string) => acknowledge.some((pattern) => covers(pattern, id));
    // Sealing a field may teach a secret that another change has a copy of, so all are sealed before any is hidden.
    const sealed = sortBy(this.drafts, ([id, { impact }]) => `${WORST_FIRST.indexOf(impact)} ${id}`).map(
      ([id, { fields = [], ...draft }]) => ({
        id,
        ...draft,
        fields: draft.isSchemaText ? fields : fields.map((field) => secrets.sealField(field)),
      }),
    );
    const changes = sealed.map(({ at, follows = [], isSchemaText, message, fields, ...change }) => ({
      ...change,
      ...secrets.hide({ message, fields }, isSchemaText),
      acknowledged:
        needsAcknowledgement(change) &&
        (isAcknowledged(change.id) || (follows.length > 0 && follows.every(isAcknowledged))),
    }));
    const notChecked = sortBy(this.skipped.values(), ({ id }) => id).map((one) => ({
      ...one,
      message: secrets.hide(one.message),
      acknowledged: one.blocking && isAcknowledged(one.id),
    }));
    const gates = [...changes.filter(needsAcknowledgement), ...notChecked.filter(({ blocking }) => blocking)];
    return {
      ok: gates.every(({ acknowledged }) => acknowledged),
      changes,
      notChecked,
      ...(this.rewritten.length > 0 && { rewritten: this.rewritten }),
      compared: this.compared,
      ...(this.branches.total > 0 && { branches: this.branches }),
      unusedAcknowledgements: acknowledge.filter((pattern) => !gates.some(({ id }) => covers(pattern, id))),
    };
  }

  /** An id needs no quotes in a shell, and no escapes in Markdown. It escapes with `=`, since a loop's key uses `%` and `+`. */
  private idOf(type: string, at: Draft['at']): string {
    const escape = (character: string) => Buffer.from(character).toString('hex').replace(/../g, '=$&');
    return [type, this.plane, ...at].flatMap((part) => (part ? [part.replace(/[^\w./@%+-]/gu, escape)] : [])).join(':');
  }
}
