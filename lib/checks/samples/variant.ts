import { truthy, type Value } from '../../go-template/engine/go/values';
import type { Manifest } from '../../kubernetes/manifest';
import { isMapping } from '../../kubernetes/values';
import type { RunFunctionRequest } from '../../simulator/functions/protocol';
import { ANY, type Assumption, encoded, KEYS, type Read, valuesAt } from '../reads/read';
import { pathInXr } from './branches';
import type { ValidXrs } from './valid-xrs';
import { alikePairs, LONGEST, valuesFor } from './values';

/** An XR, and what it is taken to meet. */
export interface Variant {
  readonly xr: Manifest;
  /** About what it looks up. It is run with these. */
  readonly assumed: readonly Assumption[];
  /** About what is observed. It is run without these, and its last pass is then rendered with them. */
  readonly state: readonly Assumption[];
}

/** One change to a variant. */
export interface Move {
  /** The field of the XR that it sets, or the path that it assumes something of. */
  readonly field?: readonly string[];
  /** Present where the change is worth a sample whatever the template does with it, as an enum's value is. */
  readonly label?: string;
  /** Whether it takes a value away, or makes it false or empty. */
  readonly empties?: boolean;
  readonly apply: (variant: Variant) => Variant;
}

const MAX_ENUM = 8;
const RESOURCES = ['observed', 'resources'];
const STATUS = [...RESOURCES, ANY, 'resource', 'status'];
const unready = (status: readonly string[]): Assumption => ({
  path: [...status, 'conditions', ANY, 'status'],
  value: 'False',
});
const LOOK_UPS = ['requiredResources', 'extraResources'].map((field) => [field, ANY, 'items']);

/** The states that every XR goes through, each with the words for it. */
export const STATES: readonly { readonly words: string; readonly state: readonly Assumption[] }[] = [
  {
    words: 'what it depends on is not ready',
    state: [
      unready(STATUS),
      unready([...STATUS, 'atProvider', 'manifest', 'status']),
      ...LOOK_UPS.map((items) => unready([...items, ANY, 'resource', 'status'])),
    ],
  },
  { words: 'what it depends on reports no status', state: [{ path: STATUS }] },
  { words: 'what is looked up is missing', state: LOOK_UPS.map((path) => ({ path })) },
];

export function describeState(state: readonly Assumption[]): string {
  const usual = STATES.find((one) => one.state[0] === state[0]);
  const own = state.slice(usual?.state.length ?? 0).map(({ path, value }) => {
    const field = path.map((step) => (step.startsWith(ANY) ? `${step.slice(1)}*` : step)).join('.');
    return `${field} is ${value === undefined ? 'missing' : JSON.stringify(value)}`;
  });
  return [...(usual ? [usual.words] : []), ...own].join(' and ');
}

export const inState = (state: readonly Assumption[]): Move => ({
  apply: (variant) => ({ ...variant, state: [...variant.state, ...state] }),
});

/** The values, or for a read of a map's keys the keys, that a read is compared with in a request. */
function knownTo({ peers }: Read, request: RunFunctionRequest): unknown[] {
  const values = [...peers].flatMap(({ path }) => valuesAt(request, path));
  return [...new Set(values.filter((value) => typeof value !== 'object'))].slice(0, 32);
}

/** How many items of a list the template may tell apart by their positions. */
function positionsIn(list: Read | undefined): number {
  if (!list) return 0;
  const compared = list.children.has(KEYS) ? [...list.lengths].map((position) => position + 1) : [];
  return Math.min(Math.max(0, ...compared, ...(list.isIndexed ? [list.leastItems, 2] : [])), LONGEST.list);
}

function movesInXr(read: Read, path: readonly string[], xrs: ValidXrs, request: RunFunctionRequest): Move[] {
  const schema = xrs.schemaAt(path);
  const setting = (values: readonly unknown[], label?: string): Move => ({
    field: path,
    empties: !truthy(values[0] as Value),
    label: label === undefined ? undefined : `${path.join('.')} ${label}`,
    apply: (variant) => ({
      ...variant,
      xr: values.reduce<Manifest>((xr, value, n) => xrs.with(xr, path, value, n), variant.xr),
    }),
  });
  const isListed = (value: unknown) =>
    path[0] === 'spec' &&
    (value === undefined
      ? schema?.default === undefined
      : typeof value === 'boolean' || schema?.enum?.slice(0, MAX_ENUM).includes(value));
  const written = (value: unknown) =>
    typeof value === 'string' || read.encodings.has('json') ? encoded(read, value) : value;
  const values = valuesFor(read, read.encodings.has('json') ? undefined : schema, knownTo(read, request))
    .map(written)
    .filter((value) => xrs.allows(path, value) && (value !== undefined || path.at(-1) !== KEYS));
  const single = values.map((value) => setting([value], isListed(value) ? JSON.stringify([value]) : undefined));
  const length = positionsIn(read.list);
  const throughout = length > 1 ? values.map((value) => setting(Array<unknown>(length).fill(value))) : [];
  const sought = path.at(-1) === ANY ? [...read.values].filter((value) => xrs.allows(path, value)) : [];
  const together = sought.length > 1 ? [setting(sought.slice(0, LONGEST.list))] : [];
  const repeats = read.isSanitised && (path.includes(ANY) || path.includes(KEYS));
  const pairs = repeats ? alikePairs(read).filter((pair) => pair.every((value) => xrs.allows(path, value))) : [];
  return [...single, ...throughout, ...together, ...pairs.map((pair) => setting(pair, pair.join()))];
}

/** Whether a read is of something that people write: a field of the XR, of the environment or of a looked-up object. */
export function isSetting({ path }: Read): boolean {
  const inObject = path.slice(path.indexOf('resource') + 1);
  if (path[0] === 'observed' && path[1] !== 'composite') return false;
  if (inObject[0] === 'metadata')
    return /^(labels|annotations)$/.test(inObject[1] ?? '') || pathInXr({ path }) !== undefined;
  return !path.includes('status') && path[0] !== 'desired';
}

/** The changes to a variant that may change what a template finds at a read. */
export function movesFor(read: Read, xrs: ValidXrs, request: RunFunctionRequest): Move[] {
  const inXr = pathInXr(read);
  if (inXr && xrs.schemaAt(inXr)) return inXr.length > 1 ? movesInXr(read, inXr, xrs, request) : [];
  const { path } = read;
  // The API server drops a field that the XRD lacks.
  const isMachinery = /^(crossplane|composition\w+)$/.test(inXr?.[1] ?? '');
  if (path.length < 2 || path[0] === 'input' || (inXr?.[0] === 'spec' && !isMachinery)) return [];
  const [present] = valuesAt(request, path);
  const isWhole = isMapping(present) || read.children.size > 0;
  const type = ({ number: 'integer', boolean: 'boolean', string: 'string' } as const)[typeof present as 'string'];
  const declared = read.encodings.size === 0 && (type as string | undefined) ? { type } : undefined;
  const values = isWhole
    ? [undefined, ...(read.type === 'list' ? [[]] : present === undefined ? [{ key: 'value' }] : [])]
    : valuesFor(read, declared, knownTo(read, request)).map((value) => encoded(read, value));
  return values.map((value): Move => {
    const isState = path[0] === 'observed' || path[0] === 'desired' || isWhole || !isSetting(read);
    if (isState) return inState([{ path, value }]);
    return {
      field: path,
      empties: !value,
      apply: (variant) => ({ ...variant, assumed: [...variant.assumed, { path, value }] }),
    };
  });
}
