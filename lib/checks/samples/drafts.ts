import type { Mark, Probe, Prober } from './prober';
import type { Find } from './search';
import type { Move } from './variant';

/** Several finds in one variant. */
export interface Draft {
  probe: Probe;
  readonly parts: Find[];
  /** What it reaches that nothing else does. */
  readonly gains: Set<Mark>;
}

/** In how many drafts a find is tried. */
const MAX_HOSTS = 4;

/** Whether one move's field is the other's, or is in it. */
export function overlap({ field: one }: Move, { field: other }: Move): boolean {
  return !!one && !!other && one.every((step, index) => step === (other[index] ?? step));
}

const isPlain = ({ variant, failure }: Probe) => variant.state.length === 0 && !failure;

/** The samples that are to be run next. */
export class Drafts {
  readonly all: Draft[] = [];

  /** @param isUseless - Whether a variant has been run in vain. */
  constructor(
    private readonly prober: Prober,
    private readonly reached: ReadonlySet<Mark>,
    private readonly isUseless: (probe: Probe) => boolean,
  ) {}

  /** Whether a run has reached a mark, or a draft is to. */
  cover(mark: Mark): boolean {
    return this.reached.has(mark) || this.all.some(({ gains }) => gains.has(mark));
  }

  /** Adds a find to the first draft that then still reaches all that both did, or else as a draft of its own. */
  pack(find: Find): void {
    const gains = this.marksOf(find).filter((mark) => !this.cover(mark));
    if (gains.length === 0) return;
    const fits = ({ probe, parts }: Draft) =>
      isPlain(probe) &&
      !parts.some(({ moves }) => moves.some((one) => find.moves.some((other) => overlap(one, other))));
    for (const draft of isPlain(find.probe) ? this.all.filter(fits).slice(0, MAX_HOSTS) : []) {
      const probe = this.prober.probeMoved(draft.probe, find.moves);
      if (!probe || !isPlain(probe) || this.isUseless(probe)) continue;
      const marks = this.marksOf({ probe, moves: [...draft.parts, find].flatMap(({ moves }) => moves) });
      const held = new Set(marks);
      if (![...draft.gains, ...gains].every((mark) => held.has(mark))) continue;
      draft.probe = probe;
      draft.parts.push(find);
      for (const mark of marks) if (!this.cover(mark)) draft.gains.add(mark);
      return;
    }
    this.all.push({ probe: find.probe, parts: [find], gains: new Set(gains) });
  }

  /** Adds each find of a draft as a draft of its own. */
  split({ parts }: Draft): void {
    for (const part of parts.length > 1 ? parts : []) {
      this.all.push({ probe: part.probe, parts: [part], gains: new Set(this.marksOf(part)) });
    }
  }

  /** With two sides, a value is worth a run only if it makes a difference. */
  private marksOf({ probe, moves }: Find): Mark[] {
    const labels = this.prober.sides.length === 1 && !probe.failure ? moves.flatMap(({ label }) => label ?? []) : [];
    return [...probe.marks, ...labels].filter((mark) => typeof mark === 'string' || mark.counts);
  }
}
