import type { Template } from '../../go-template/engine';
import { sortBy } from '../../kubernetes/values';
import type { Choice } from '../reads/analysis';
import { DECIDES, type Flow, type Source, sourcesOf } from '../reads/flow';
import { ANY, KEYS, type Read } from '../reads/read';
import { type Branch, inputsOf, isBookkeeping, pathInXr } from './branches';
import type { Mark, Probe, Prober } from './prober';
import { LONGEST } from './values';
import { isSetting, type Move, movesFor } from './variant';

/** A variant that reaches something, and how it was made. */
export interface Hit {
  readonly probe: Probe;
  readonly moves: readonly Move[];
}

/** The functions whose every outcome the values of `valuesFor` bring about. */
const PLAIN = /^(decides|if|range|not|eq|ne|[lg][te]|len|empty|has|hasKey|toJson|toString|int|int64|float64)$/;

/** Each way to choose one item from `count` of the lists. */
function* combinations<T>(lists: readonly (readonly T[])[], count: number, from = 0): Generator<T[]> {
  if (count === 0) yield [];
  for (let index = from; count > 0 && index <= lists.length - count; index++) {
    for (const rest of combinations(lists, count - 1, index + 1))
      for (const item of lists[index] ?? []) yield [item, ...rest];
  }
}

const isInIndexedList = ({ list }: Read): boolean => list !== undefined && (list.isIndexed || isInIndexedList(list));

/** Looks for variants that take branches. */
export class Search {
  private readonly moves = new WeakMap<Probe['pass'], Map<Read, Move[]>>();

  /** @param isBarred - Whether a variant has been run, and did not do what its render promised. */
  constructor(
    private readonly prober: Prober,
    private readonly isBarred: (probe: Probe) => boolean,
  ) {}

  movesAt(read: Read, { pass }: Probe): Move[] {
    const known = this.moves.get(pass) ?? new Map<Read, Move[]>();
    const [request = {}] = [...pass.values()].slice(-1);
    const moves = known.get(read) ?? movesFor(read, this.prober.sides[0].xrs, request);
    this.moves.set(pass, known.set(read, moves));
    return moves;
  }

  /** A variant of `start` that takes a branch, or `impossible` when it is proved that no valid XR does. */
  seek(branch: Branch, start: Probe, most: number): Hit | 'impossible' | undefined {
    if (branch.outcome === 'else' && this.testsPrintedNumber(branch.choice)) return 'impossible';
    const own = [branch.choice];
    const around = conditionsAround(branch.template, branch.choice);
    let tries = 0;
    for (const choices of around.length > 0 ? [own, [...own, ...around]] : [own]) {
      const inputs = sortBy(new Set(choices.flatMap(inputsOf)), (read) => Number(!isSetting(read)));
      const moves = inputs.map((read) => this.movesAt(read, start)).filter(({ length }) => length > 0);
      let isExhaustive = this.areDecidable(choices, inputs);
      const seen = new Set<Mark>(start.marks);
      const steps: (readonly Move[])[] = [];
      const attempt = (chosen: readonly Move[]): Hit | undefined => {
        tries++;
        const variant = this.prober.moved(start.variant, chosen);
        const trace = variant && this.prober.trace(variant, start.pass, branch.template);
        if (!trace || (!trace.visited.has(branch.choice) && (choices === own || trace.failure))) isExhaustive = false;
        if (!trace) return undefined;
        if (trace.marks.has(branch)) {
          isExhaustive = false;
          const probe = this.prober.probe(variant, start.pass);
          // What fails inside a branch is a hit too, where there is no other side to tell whether it is new.
          const isHit = probe.marks.has(branch) || [...probe.marks].some((mark) => typeof mark === 'string');
          return isHit && !this.isBarred(probe) ? { probe, moves: chosen } : undefined;
        }
        // A condition of several parts is met one part at a time.
        const news = [...trace.marks].filter((mark) => !seen.has(mark));
        for (const mark of news) seen.add(mark);
        if (news.length > 0) steps.push(chosen);
        return undefined;
      };
      const all = function* () {
        yield* combinations(moves, 1);
        for (const step of steps) for (const move of moves.flat()) if (!step.includes(move)) yield [...step, move];
        for (let count = 2; count <= moves.length; count++) yield* combinations(moves, count);
      };
      for (const chosen of all()) {
        if (tries >= most || this.prober.isSpent) return undefined;
        const found = attempt(chosen);
        if (found) return found;
      }
      if (isExhaustive) return 'impossible';
    }
    return undefined;
  }

  /** Whether a condition is the text of a number or a boolean of the XR, which is never empty. */
  private testsPrintedNumber({ name, conditions }: Choice): boolean {
    const isNumber = (source: Source) => {
      const path = source.kind === 'read' ? pathInXr(source) : undefined;
      return (
        path !== undefined && /^(integer|number|boolean)$/.test(this.prober.sides[0].xrs.schemaAt(path)?.type ?? '')
      );
    };
    const isAllOf = (flow: Flow, test: (source: Source) => boolean) => flow.length > 0 && flow.every(test);
    const isPrinted = (source: Source) =>
      source.kind === 'result' &&
      /^(print|toString|toJson)$/.test(source.name) &&
      source.args.some((arg) => isAllOf(arg, isNumber));
    return /^(if|with)$/.test(name) && conditions.every((flow) => isAllOf(flow, isPrinted));
  }

  /** Whether trying each value of each input shows all that some conditions can do. */
  private areDecidable(choices: readonly Choice[], inputs: readonly Read[]): boolean {
    const { xrs } = this.prober.sides[0];
    const paths = inputs.map(pathInXr);
    if (!paths.every((path) => path?.[0] === 'spec' || (path && xrs.schemaAt(path)))) return false;
    // Not every value is tried at every position of a list.
    const isPosition = (path: readonly string[] | undefined) => path?.at(-1) === KEYS && !xrs.schemaAt(path);
    if (paths.some(isPosition) || inputs.some(isInIndexedList)) return false;
    const results = [...sourcesOf(choices.flatMap(({ conditions }): Flow[] => conditions))].filter(
      (one) => one.kind === 'result',
    );
    // What a loop gathers, or a list is searched for, may rest on several items at once.
    if (results.some(({ name }) => name === DECIDES || name === 'has') && paths.some((path) => path?.includes(ANY)))
      return false;
    if (results.some(({ name }) => /^(now|rand|uuid|shuffle|ago|many)/.test(name))) return false;
    const isPlain = results.every(({ name }) => PLAIN.test(name));
    return inputs.every((read, index) => {
      const schema = xrs.schemaAt(paths[index] ?? []);
      if (!schema || schema.enum !== undefined || schema.type === 'boolean') return true;
      const longest = schema.type === 'string' ? (schema.pattern === undefined ? LONGEST.text : 0) : LONGEST.list;
      const isInReach = [...read.lengths].every(
        (length) => length < Math.max(longest, 1) || length > (schema.maxItems ?? Infinity),
      );
      const isOrderedText =
        schema.type === 'string' && results.some(({ name }) => /^[lg][te]$/.test(name)) && read.lengths.size === 0;
      const isRelated = [...read.peers].some((peer) => inputs.includes(peer));
      return isPlain && isInReach && !isRelated && !isOrderedText && !schema.nullable;
    });
  }
}

/** The user's own conditions that a choice is under. */
function conditionsAround(template: Template, { within }: Choice): Choice[] {
  return within.map(({ choice }) => choice).filter((choice) => !isBookkeeping(template, choice));
}
