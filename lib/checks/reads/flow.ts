import { ANY, KEYS, type Read, type Scalar } from './read';

/** Where a value in a template may come from. */
export type Source =
  | Read
  | { readonly kind: 'constant'; readonly value: Scalar | null }
  | { readonly kind: 'map'; readonly entries: Map<string, Flow>; keys: Flow }
  | { readonly kind: 'list'; readonly items: readonly Flow[]; readonly isExact: boolean }
  | { readonly kind: 'result'; readonly name: string; readonly args: readonly Flow[] };

/** All the sources that one value may have. */
export type Flow = readonly Source[];

/** The name of a result that only decides which of a flow's other sources gives the value. */
export const DECIDES = 'decides';
const MAX_SOURCES = 64;

export const constant = (value: Scalar | null): Flow => [{ kind: 'constant', value }];
export const resultOf = (name: string, ...args: Flow[]): Flow => [{ kind: 'result', name, args }];
export const listOf = (...items: Flow[]): Flow => [{ kind: 'list', items, isExact: false }];

export function either(...flows: Flow[]): Flow {
  const all = [...new Set(flows.flat())];
  return all.length > MAX_SOURCES ? [...all.slice(0, MAX_SOURCES / 2), ...resultOf('many', all)] : all;
}

export const readsIn = (flow: Flow): Read[] => flow.filter((source) => source.kind === 'read');

export function constantsIn(flow: Flow): Scalar[] {
  return flow.flatMap((source) => (source.kind === 'constant' && source.value !== null ? [source.value] : []));
}

export const textsIn = (flow: Flow): string[] => constantsIn(flow).filter((value) => typeof value === 'string');
export const numbersIn = (flow: Flow): number[] => constantsIn(flow).filter((value) => typeof value === 'number');
export const isConstant = (flow: Flow): boolean => flow.every(({ kind }) => kind === 'constant');

/** The text that a computed key is known to start with, and whether that is all of it. */
function startOf(flow: Flow): [text: string, isWhole: boolean] {
  const [source] = flow;
  if (flow.length === 1 && source?.kind === 'constant') return [String(source.value), true];
  if (flow.length !== 1 || source?.kind !== 'result' || !/^printf?$/.test(source.name)) return ['', false];
  if (source.name === 'printf') return [startOf(source.args[0] ?? [])[0].replace(/%[^]*/, ''), false];
  let start = '';
  for (const [text, isWhole] of source.args.map(startOf)) {
    start += text;
    if (!isWhole) return [start, false];
  }
  return [start, true];
}

/** The steps that a key may stand for. */
export function stepsOf(flow: Flow): string[] {
  const key = flow.filter((source) => source.kind !== 'result' || source.name !== DECIDES);
  if (key.length > 0 && isConstant(key)) return constantsIn(key).map(String);
  const [start, isWhole] = startOf(key);
  return [isWhole ? start : ANY + start];
}

const overlap = (one: string, other: string) =>
  one.startsWith(ANY) && (other.replace(ANY, '').startsWith(one.slice(1)) || one.startsWith(other));

/** What is under a key of a map, or any item of a list. */
export function select(flow: Flow, step: string): Flow {
  return either(
    ...flow.map((source): Flow => {
      switch (source.kind) {
        case 'read':
          if (!step.startsWith(ANY) && step !== KEYS) source.type = 'map';
          // A map whose keys are read has entries.
          if (step === KEYS) source.child(ANY);
          return [source.child(step)];
        case 'map':
          if (step === KEYS) return source.keys;
          return [...source.entries].flatMap(([key, entry]) =>
            key === step || overlap(key, step) || overlap(step, key) ? entry : [],
          );
        case 'list':
          return step.startsWith(ANY) ? source.items.flat() : [];
        case 'result':
          if (/^_\d+$/.test(step)) needParts(source, Number(step.slice(1)));
          return source.name === DECIDES ? [source] : resultOf('part', [source]);
        case 'constant':
          return [];
      }
    }),
  );
}

/** Notes that a text is split, and that the part at a position is taken. */
function needParts(source: Source, position: number): void {
  if (source.kind !== 'result' || !source.name.startsWith('split')) return;
  for (const read of readsIn(source.args.at(-1) ?? [])) read.leastItems = Math.max(read.leastItems, position + 1);
}

/** An item of a list. A negative position counts from the end. */
export function itemAt(flow: Flow, position: number): Flow {
  return either(
    ...flow.map((source) => {
      if (source.kind === 'list' && source.isExact) return source.items.at(position) ?? [];
      if (source.kind === 'read') {
        source.type = 'list';
        source.isIndexed = true;
        source.leastItems = Math.max(source.leastItems, position + 1);
      }
      needParts(source, position);
      return select([source], ANY);
    }),
  );
}

/** Every source that a value rests on, however indirectly. */
export function sourcesOf(flows: readonly Flow[]): Set<Source> {
  const all = new Set(flows.flat());
  for (const source of all) {
    const { kind } = source;
    const parts =
      kind === 'result' ? source.args : kind === 'list' ? source.items : kind === 'map' ? [source.keys] : [];
    for (const part of parts) for (const next of part) all.add(next);
  }
  return all;
}
