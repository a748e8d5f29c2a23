import { own } from '../../kubernetes/values';
import { DECIDES, type Flow, numbersIn, readsIn, type Source, sourcesOf, textsIn } from './flow';
import { ANY, type Read, type Scalar, type TextTest } from './read';

type Result = Extract<Source, { kind: 'result' }>;

const MAX_DEPTH = 8;

/** For `a + b` and the like: the `a` that gives a result, and the `b`. */
const INVERSES: Readonly<Record<string, readonly ((result: number, other: number) => number)[]>> = {
  add: [(result, b) => result - b, (result, a) => result - a],
  sub: [(result, b) => result + b, (result, a) => a - result],
  mul: [(result, b) => result / b, (result, a) => result / a],
  div: [(result, b) => result * b, (result, a) => a / result],
  mod: [(result, b) => result + b],
};

const KINDS: Readonly<Record<string, Read['type']>> = {
  string: 'text',
  bool: 'boolean',
  int64: 'number',
  slice: 'list',
  map: 'map',
};

/** Notes that a value is tested for a Go kind. */
export function expectKind(flow: Flow, kind: Scalar | undefined): undefined {
  for (const read of readsIn(flow)) read.type ??= own(KINDS, String(kind));
}

function parsed(json: string): Scalar {
  if (/^(true|false)$/.test(json)) return json === 'true';
  return /^-?\d/.test(json) ? Number(json) : json.replace(/^"|"$/g, '');
}

/** The arguments of a call, each with a value that may make the call give `value`. */
function causesOf({ name, args }: Result, value: Scalar): (readonly [Flow, Scalar])[] {
  const [first = [], second = []] = args;
  const inverses = own(INVERSES, name.replace(/f$/, ''));
  if (inverses && typeof value === 'number') {
    return inverses.flatMap((inverse, index) => {
      const [unknown, other] = index === 0 ? [first, second] : [second, first];
      return [...numbersIn(other), 1].slice(0, 1).map((number) => [unknown, inverse(value, number)] as const);
    });
  }
  const [text = ''] = textsIn(first);
  if (name === 'trimPrefix') return [[second, text + String(value)] as const, [second, value]];
  if (name === 'trimSuffix') return [[second, String(value) + text] as const, [second, value]];
  if (name === 'printf') {
    const pattern = text.split(/%[-+.\d]*[a-z]/).map((part) => part.replace(/\W/g, '\\$&'));
    const parts =
      pattern.length > 5 ? null : new RegExp(`^${pattern.join('(.*?)')}$`).exec(String(value).slice(0, 100));
    return args.slice(1).map((arg, index) => [arg, parts?.[index + 1] ?? value]);
  }
  if (name === 'toJson' && typeof value === 'string') return [[first, parsed(value)]];
  if (name === 'upper' && typeof value === 'string') return [[first, value.toLowerCase()] as const, [first, value]];
  return /^(decides|not|eq|ne|[lg][te]|has\w*|contains|regexMatch|empty|kind\w+)$/.test(name)
    ? []
    : args.map((arg) => [arg, value]);
}

/** Notes, on the reads that a value is made from, that it is compared with a constant. */
export function compare(flow: Flow, value: Scalar, isOrdered = false, depth = 0, isChanged = false): void {
  for (const source of depth > MAX_DEPTH ? [] : flow) {
    if (source.kind === 'read') {
      if (depth === 0 && value !== '') source.type ??= typeof value === 'string' ? 'text' : (typeof value as 'number');
      if (isOrdered && typeof value === 'number') source.bounds.add(value);
      else source.values.add(value);
      if (!isOrdered && !isChanged) source.equals.add(value);
    } else if (source.kind !== 'result') continue;
    else if (source.name === 'kindOf') expectKind(source.args[0] ?? [], value);
    else if (source.name === 'len' && typeof value === 'number') measure(source.args[0] ?? [], value);
    // A value that was made in many ways would otherwise be followed along each of them.
    else if (source.name !== 'many' && (depth < 3 || flow.length < 4)) {
      const changes = isChanged || !/^(toJson|toString|print|lower|trim)$/.test(source.name);
      for (const [arg, cause] of causesOf(source, value)) compare(arg, cause, isOrdered, depth + 1, changes);
    }
  }
}

/** The reads that a value is made from, apart from those that only decide among others. */
export function madeFrom(flow: Flow): Read[] {
  const all = new Set(flow);
  for (const source of all) {
    if (all.size > 200) break;
    const parts = source.kind === 'list' ? source.items : source.kind === 'result' ? source.args : [];
    if (source.kind !== 'result' || source.name !== DECIDES) for (const next of parts.flat()) all.add(next);
  }
  return readsIn([...all]);
}

/** Notes that a value's length matters. That of a list which was built in a loop is the length of the loop's list. */
export function measure(flow: Flow, length: number): void {
  for (const read of madeFrom(flow)) read.lengths.add(length);
  const built = flow.filter(({ kind }) => kind === 'list' || kind === 'map');
  for (const read of readsIn([...sourcesOf([built])])) if (!read.path.at(-1)?.startsWith(ANY)) read.lengths.add(length);
}

export function noteTextTest(flow: Flow, kind: TextTest['test'], texts: Flow, isExpected = false): undefined {
  for (const read of madeFrom(flow)) {
    for (const text of textsIn(texts)) {
      if (!read.tests.some((one) => one.test === kind && one.text === text))
        read.tests.push({ test: kind, text, isExpected });
    }
  }
}
