import type { Mark, Probe, Prober } from './prober';
import type { Hit } from './search';
import type { Move } from './variant';

/** A sample that is yet to be run. It combines several hits in one variant. */
export interface Candidate {
  probe: Probe;
  readonly parts: Hit[];
  /** What it reaches that nothing else does. */
  readonly gains: Set<Mark>;
}

/** How many candidates a hit is tried with before it becomes one of its own. */
const MAX_MERGE_TRIES = 4;

/** Whether one move's field is the other's, or is in it. */
export function overlap({ field: one }: Move, { field: other }: Move): boolean {
  return !!one && !!other && one.every((step, index) => step === (other[index] ?? step));
}

const isPlain = ({ variant, failure }: Probe) => variant.state.length === 0 && !failure;

/** The samples that are to be run next. */
export class Candidates {
  readonly all: Candidate[] = [];

  /** @param isUseless - Whether a variant has been run already and reached nothing new. */
  constructor(
    private readonly prober: Prober,
    private readonly reached: ReadonlySet<Mark>,
    private readonly isUseless: (probe: Probe) => boolean,
  ) {}

  /** Whether a run has reached a mark, or a candidate is expected to. */
  cover(mark: Mark): boolean {
    return this.reached.has(mark) || this.all.some(({ gains }) => gains.has(mark));
  }

  /** Adds a hit to the first candidate that then still reaches all that both did, or else as a candidate of its own. */
  pack(hit: Hit): void {
    const gains = this.marksOf(hit).filter((mark) => !this.cover(mark));
    if (gains.length === 0) return;
    const fits = ({ probe, parts }: Candidate) =>
      isPlain(probe) && !parts.some(({ moves }) => moves.some((one) => hit.moves.some((other) => overlap(one, other))));
    for (const candidate of isPlain(hit.probe) ? this.all.filter(fits).slice(0, MAX_MERGE_TRIES) : []) {
      const probe = this.prober.probeMoved(candidate.probe, hit.moves);
      if (!probe || !isPlain(probe) || this.isUseless(probe)) continue;
      const marks = this.marksOf({ probe, moves: [...candidate.parts, hit].flatMap(({ moves }) => moves) });
      const held = new Set(marks);
      if (![...candidate.gains, ...gains].every((mark) => held.has(mark))) continue;
      candidate.probe = probe;
      candidate.parts.push(hit);
      for (const mark of marks) if (!this.cover(mark)) candidate.gains.add(mark);
      return;
    }
    this.all.push({ probe: hit.probe, parts: [hit], gains: new Set(gains) });
  }

  /** Adds each hit of a candidate as a candidate of its own. */
  split({ parts }: Candidate): void {
    for (const part of parts.length > 1 ? parts : []) {
      this.all.push({ probe: part.probe, parts: [part], gains: new Set(this.marksOf(part)) });
    }
  }

  /** With two sides, a value is worth a run only if it makes a difference. */
  private marksOf({ probe, moves }: Hit): Mark[] {
    const labels = this.prober.sides.length === 1 && !probe.failure ? moves.flatMap(({ label }) => label ?? []) : [];
    return [...probe.marks, ...labels].filter((mark) => typeof mark === 'string' || mark.counts);
  }
}
