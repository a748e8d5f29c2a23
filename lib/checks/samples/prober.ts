import type { Template } from '../../go-template/engine';
import type { OnChoice } from '../../go-template/engine/choices';
import type { RunFunctionRequest } from '../../simulator/functions/protocol';
import type { Choice } from '../reads/analysis';
import { type Branch, isAssertion } from './branches';
import { differencesOf, type Render, render, requestFor } from './render';
import type { ValidXrs } from './valid-xrs';
import type { Move, Variant } from './variant';

/** A version of a composition. */
export interface Side {
  readonly templates: readonly Template[];
  readonly xrs: ValidXrs;
}

/** The request that each template got in one pass of a run. */
export type Pass = ReadonlyMap<Template, RunFunctionRequest>;

/** What makes a variant worth running: a branch that it takes, or the words for a value, a difference or a failure. */
export type Mark = Branch | string;

/** Where a render went. */
export interface Trace {
  readonly marks: Set<Mark>;
  readonly visited: Set<Choice>;
}

/** A variant, and what came of rendering it in a pass of some run. */
export interface Probe extends Trace {
  readonly variant: Variant;
  readonly pass: Pass;
  /** How the first side failed. */
  readonly failure?: Render['failure'];
}

/** How many variants are tried for one composition. */
const MAX_PROBES = 2000;
/** How many more documents than its template has a variant may print. A number may be a loop's count. */
const MAX_DOCUMENTS = 200;

const documentsIn = (text: string) => text.split('---').length;

/** Tells what variants would reach, at the cost of one render each. */
export class Prober {
  private readonly branches = new Map<Template, Map<number, Branch[]>>();
  private readonly renders = new WeakMap<RunFunctionRequest, Map<string, Render & Trace>>();
  private probes = 0;

  /** @param sides - The first is the one on which an XR must work. */
  constructor(
    readonly sides: readonly [Side, ...Side[]],
    branches: readonly Branch[],
  ) {
    for (const branch of branches) {
      const own = this.branches.get(branch.template) ?? new Map<number, Branch[]>();
      const { offset } = branch.choice;
      this.branches.set(branch.template, own.set(offset, [...(own.get(offset) ?? []), branch]));
    }
  }

  get isSpent(): boolean {
    return this.probes >= MAX_PROBES;
  }

  /** What records a template's choices in a trace. */
  recorder(template: Template, { marks, visited }: Trace): OnChoice | undefined {
    const byOffset = this.branches.get(template);
    if (!byOffset) return undefined;
    return (offset, outcome) => {
      const branch = byOffset.get(offset)?.find((one) => one.outcome === outcome);
      if (!branch) return;
      marks.add(branch);
      visited.add(branch.choice);
    };
  }

  /** Absent where no XR that every side admits has what the moves set. */
  moved(variant: Variant, moves: readonly Move[]): Variant | undefined {
    const next = moves.reduce((one, { apply }) => apply(one), variant);
    const [{ xrs }, ...others] = this.sides;
    const fields = moves.flatMap(({ field }) => (field ? [field] : []));
    const xr = xrs.repaired(next.xr, fields);
    if (xr && others.every((side) => side.xrs.admits(side.xrs.converted(xr)))) return { ...next, xr };
    this.probes++;
    return undefined;
  }

  /** Renders one template, on the last side that has it. */
  trace(variant: Variant, pass: Pass, template: Template, side?: Side): (Render & Trace) | undefined {
    const request = pass.get(template);
    const { xrs } = side ?? this.sides.findLast(({ templates }) => templates.includes(template)) ?? this.sides[0];
    if (!request) return undefined;
    const known = this.renders.get(request) ?? new Map<string, Render & Trace>();
    const id = JSON.stringify([xrs === this.sides[0].xrs, variant]);
    if (!known.has(id)) {
      this.probes++;
      const trace: Trace = { marks: new Set(), visited: new Set() };
      const [adapted, onChoice] = [requestFor(request, variant, xrs), this.recorder(template, trace)];
      let result = render(template, adapted, onChoice);
      // The observed resources are another XR's. An assertion may forbid only the edit from that XR to this one, so
      // this one is also tried as a new XR.
      if (result.failure === 'assertion' && variant.state.length === 0 && adapted.observed?.resources) {
        result = render(template, { ...adapted, observed: { composite: adapted.observed.composite } }, onChoice);
      }
      const isHuge = documentsIn(result.text) > 3 * documentsIn(template.source) + MAX_DOCUMENTS;
      this.renders.set(request, known.set(id, { ...trace, ...(isHuge ? { text: '', failure: 'limit' } : result) }));
    }
    return known.get(id);
  }

  /** Renders every template of every side. */
  probe(variant: Variant, pass: Pass): Probe {
    const [first = [], second] = this.sides.map((side) =>
      side.templates.flatMap((template) => this.trace(variant, pass, template, side) ?? []),
    );
    const all = [...first, ...(second ?? [])];
    const marks = new Set(all.flatMap((one) => [...one.marks]));
    const visited = new Set(all.flatMap((one) => [...one.visited]));
    const failureOf = (renders: readonly Render[] = []) => renders.find((one) => one.failure)?.failure;
    const textOf = (renders: readonly Render[]) => renders.map(({ text }) => text).join('\n---\n');
    const failure = failureOf(second) === 'limit' ? 'limit' : failureOf(first);
    if (failure && variant.state.length === 0) {
      // An XR that the first side fails for has nothing to compare, and reaches only what makes it fail.
      for (const mark of marks) if (failure !== 'assertion' || !isAssertion(mark as Branch)) marks.delete(mark);
      if (!second && failure.startsWith('line') && variant.assumed.length === 0) marks.add(`fails at ${failure}`);
    } else if (second && variant.state.length === 0) {
      const fails = failureOf(second);
      for (const mark of fails ? [`fails at ${fails}`] : differencesOf(textOf(first), textOf(second))) marks.add(mark);
    }
    return { variant, pass, marks, visited, failure };
  }

  /** A variant of a probe, in the same pass. */
  probeMoved({ variant, pass }: Probe, moves: readonly Move[]): Probe | undefined {
    const moved = this.moved(variant, moves);
    return moved && this.probe(moved, pass);
  }
}
