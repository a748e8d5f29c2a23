import type { Template } from '../../go-template/engine';
import type { Manifest } from '../../kubernetes/manifest';
import { sortBy } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { RunFunctionRequest } from '../../simulator/functions/protocol';
import type { Read } from '../reads/read';
import type { TrialOptions } from '../trials/trial';
import { type Branch, inputsOf, isAssertion, restsOnState } from './branches';
import { type Candidate, Candidates } from './candidates';
import { type Mark, type Pass, type Probe, Prober, type Side, type Trace } from './prober';
import { type Hit, Search } from './search';
import { sweep } from './sweep';
import { inState, STATES, type Variant } from './variant';

/** An XR to run, with the options for each of its trials. */
export interface Sample {
  readonly xr: Manifest;
  /** False for the two first samples, which are made from the XRD alone. */
  readonly isGrown: boolean;
  readonly options: Required<Pick<TrialOptions, 'assumed' | 'watch'>>;
}

export interface GrowthOptions {
  readonly sides: readonly [Side, ...Side[]];
  readonly branches: readonly Branch[];
  /** The branches that are sought first, and longest. */
  readonly isUrgent?: (branch: Branch) => boolean;
  /** The reads of which each value is tried. */
  readonly reads: readonly Read[];
  /** Runs a sample, and says whether the run counts. */
  readonly run: (sample: Sample) => Promise<boolean>;
  /** Told of each state in which a run's last pass is rendered. */
  readonly onState?: (variant: Variant, pass: Pass) => void;
}

/** One render in a run. */
interface Call extends Trace {
  readonly template: Template;
  readonly request: RunFunctionRequest;
  readonly isBroken: boolean;
}

/** How many grown samples are run for one composition. */
const MAX_SAMPLES = 48;
/** From how many variants one branch is sought, and how many changes of each are tried. */
const EFFORT = { urgent: { starts: 4, tries: 250 }, usual: { starts: 2, tries: 40 } };

const idOf = ({ xr, assumed }: Variant) => JSON.stringify([xr, assumed]);

/**
 * Grows samples until each branch is taken. A change to a sample that has run is first rendered alone, in that run's
 * last pass, which is cheap. The changes that reach something new are packed into few samples, and those are run.
 */
export class Growth {
  /** What runs have reached. */
  readonly reached = new Set<Mark>();
  /** The branches that no valid XR takes. */
  readonly impossible = new Set<Branch>();
  /** The variants that have run, in each pass and state from which others can be grown. */
  readonly starts: Probe[] = [];

  private readonly prober: Prober;
  private readonly search: Search;
  /** The last pass of each run. It is absent for a run that does not count. */
  private readonly runs = new Map<string, Pass | undefined>();
  private readonly tried = new Map<Branch, Set<Probe>>();
  private readonly taken = new Set<string>();
  private readonly unswept: Probe[] = [];
  private readonly swept = new Set<Mark>();
  private samples = 0;

  constructor(private readonly options: GrowthOptions) {
    this.prober = new Prober(options.sides, options.branches);
    this.search = new Search(this.prober, this.isUseless);
  }

  /** Runs an XR to grow from, and says whether the run counts. */
  async seed(xr: Manifest, isGrown: boolean): Promise<boolean> {
    return (await this.run({ xr, assumed: [], state: [] }, isGrown)) !== undefined;
  }

  async grow(): Promise<void> {
    for (let candidates = this.nextCandidates(); candidates.all.length > 0; candidates = this.nextCandidates()) {
      for (const candidate of candidates.all) {
        if (this.samples >= MAX_SAMPLES) return;
        if ([...candidate.gains].every((mark) => this.reached.has(mark))) continue;
        // One value that the composition cannot work with must not hide the others.
        if (!(await this.take(candidate))) candidates.split(candidate);
      }
    }
  }

  private readonly isUseless = ({ variant }: Probe): boolean =>
    this.taken.has(JSON.stringify(variant)) || (this.runs.has(idOf(variant)) && !this.runs.get(idOf(variant)));

  private async take({ probe, gains }: Candidate): Promise<boolean> {
    const { variant } = probe;
    this.taken.add(JSON.stringify(variant));
    // No run can reach an assertion, since the XR fails there. So a render that reaches it is enough.
    for (const mark of probe.marks) if (typeof mark !== 'string' && isAssertion(mark)) this.reached.add(mark);
    if (probe.failure === 'assertion' && variant.state.length === 0) return true;
    const last = await this.run(variant, true);
    if (last && variant.state.length > 0) this.enter(variant, last);
    if (!last && variant.assumed.length > 0) {
      // The XR cannot be created under these assumptions, but it may meet them later. So they are tried as a state.
      const plain = await this.run({ ...variant, assumed: [] }, true);
      if (plain) this.enter({ ...variant, assumed: [], state: [...variant.assumed, ...variant.state] }, plain);
    }
    for (const mark of last ? gains : []) if (typeof mark === 'string') this.reached.add(mark);
    return last !== undefined;
  }

  private async run({ xr, assumed }: Variant, isGrown: boolean): Promise<Pass | undefined> {
    const variant = { xr, assumed, state: [] };
    const id = idOf(variant);
    if (this.runs.has(id)) return this.runs.get(id);
    let calls: Call[] | undefined = [];
    const watch: Sample['options']['watch'] = ({ request, isBroken }, template) => {
      if (!calls || !template) return undefined;
      const call = { template, request, isBroken, marks: new Set<Mark>(), visited: new Set<Branch['choice']>() };
      calls.push(call);
      return this.prober.recorder(template, call);
    };
    if (isGrown) this.samples++;
    const counts = await this.options.run({ xr, isGrown, options: { assumed, watch } });
    const made = calls;
    calls = undefined;
    const finals = [...new Map(made.filter(({ isBroken }) => !isBroken).map((call) => [call.template, call])).values()];
    const last: Pass = new Map(finals.map(({ template, request }) => [template, request]));
    this.runs.set(id, counts ? last : undefined);
    if (!counts) return undefined;

    const marks = new Set(finals.flatMap((call) => [...call.marks]));
    const settled = { variant, pass: last, marks, visited: new Set(finals.flatMap((call) => [...call.visited])) };
    this.starts.push(settled);
    this.unswept.push(settled);
    this.credit(settled);
    for (const { template, request, marks, visited } of made) {
      this.keep({ marks, visited, variant, pass: new Map([...last, [template, request]]) });
    }
    const waitsForState = (branch: Branch) => this.isOpen(branch) && restsOnState(branch);
    if (this.options.onState !== undefined || this.options.branches.some(waitsForState)) {
      for (const { state } of STATES) this.enter(inState(state).apply(variant), last);
    }
    return last;
  }

  private enter(variant: Variant, pass: Pass): void {
    this.keep(this.prober.probe(variant, pass));
    this.options.onState?.(variant, pass);
  }

  private keep(probe: Probe): void {
    if ([...probe.marks].some((mark) => !this.reached.has(mark))) this.starts.push(probe);
    this.credit(probe);
  }

  private credit({ marks }: Probe): void {
    for (const mark of marks) this.reached.add(mark);
  }

  private isOpen(branch: Branch): boolean {
    return branch.counts && !this.reached.has(branch) && !this.impossible.has(branch);
  }

  private nextCandidates(): Candidates {
    const candidates = new Candidates(this.prober, this.reached, this.isUseless);
    try {
      this.fill(candidates);
    } catch (error) {
      // A field too large to make a value of. What lies behind it shows as not reached.
      if (!(error instanceof InputError)) throw error;
    }
    return candidates;
  }

  private fill(candidates: Candidates): void {
    const { prober, search } = this;
    const { branches, isUrgent, reads, sides } = this.options;
    const starts = this.unswept.splice(0).reverse();
    // The differences that a run has shown need no other sample.
    if (reads.length > 0 && sides.length > 1)
      for (const { variant, pass } of starts) this.creditDifferences(prober.probe(variant, pass));
    const open = branches.filter((branch) => this.isOpen(branch));
    for (const branch of sortBy(open, (one) => Number(!isUrgent?.(one)))) {
      const hit = candidates.cover(branch) ? undefined : this.seek(branch, candidates);
      if (hit) candidates.pack(hit);
    }
    if (reads.length === 0 || starts.length === 0) return;
    const controls = branches.filter(({ choice, outcome }) => outcome === 'then' && choice.name !== 'range');
    const switches = new Set(controls.flatMap(({ choice }) => inputsOf(choice)));
    for (const start of starts) {
      // A value has been tried wherever the samples before this one went.
      const isNew = [...start.marks].some((mark) => typeof mark !== 'string' && mark.counts && !this.swept.has(mark));
      if (!isNew && this.samples > 0) continue;
      for (const mark of start.marks) this.swept.add(mark);
      sweep(start, reads, (read) => switches.has(read), { prober, search, candidates });
    }
  }

  private creditDifferences({ marks }: Probe): void {
    for (const mark of marks) if (typeof mark === 'string') this.reached.add(mark);
  }

  private seek(branch: Branch, candidates: Candidates): Hit | undefined {
    const effort = (this.options.isUrgent?.(branch) ?? !branch.isGuard) ? EFFORT.urgent : EFFORT.usual;
    const tried = this.tried.get(branch) ?? new Set<Probe>();
    this.tried.set(branch, tried);
    const starts = [...candidates.all.map(({ probe }) => probe), ...this.starts];
    const useful = starts.filter((start) => start.visited.has(branch.choice) && !start.failure && !tried.has(start));
    for (const start of sortBy(useful, ({ variant }) => variant.state.length)) {
      if (tried.size >= effort.starts) break;
      tried.add(start);
      const result = this.search.seek(branch, start, effort.tries);
      if (result === 'impossible') this.impossible.add(branch);
      if (result) return result === 'impossible' ? undefined : result;
    }
    return undefined;
  }
}
