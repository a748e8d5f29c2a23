// What each template function does to the sources of its arguments, and what it tells of them.
import { EXTRA_RESOURCES_KEY } from '../../go-template/engine/functions/crossplane';
import { compare, expectKind, madeFrom, measure, noteTextTest } from './comparisons';
import {
  constant,
  constantsIn,
  DECIDES,
  either,
  type Flow,
  isConstant,
  itemAt,
  listOf,
  numbersIn,
  readsIn,
  resultOf,
  select,
  stepsOf,
} from './flow';
import { ANY, KEYS, type Read, type TextTest } from './read';

/** Returns undefined where the result is a new value, and none of the arguments is passed through. */
type Call = (args: readonly Flow[], name: string) => Flow | undefined;

const decidedBy = (...flows: Flow[]) => resultOf(DECIDES, ...flows);
const along = (flow: Flow, ...steps: string[]) => steps.reduce(select, flow);

/** Notes the type that the reads in a flow must have, unless one is known already. */
export function expectType(flow: Flow, type: Read['type']): Flow {
  for (const read of readsIn(flow)) read.type ??= type;
  return flow;
}

/** Notes, on the reads of both values, that each is compared with the other. */
function relate(one: Flow, other: Flow, isOrdered = false): undefined {
  for (const [own, theirs] of [[one, other] as const, [other, one] as const]) {
    // The typed compiler compares values of mixed types as JSON.
    const plain = theirs.flatMap((source) =>
      source.kind === 'result' && /^(toJson|float64|int64|int)$/.test(source.name) ? source.args.flat() : [source],
    );
    for (const value of constantsIn(plain)) compare(own, value, isOrdered);
    if (isOrdered && numbersIn(plain).length > 0) expectType(own, 'number');
    for (const read of madeFrom(own)) for (const peer of readsIn(plain)) if (peer !== read) read.peers.add(peer);
  }
}

function entry(map: Flow, key: Flow): Flow {
  const [position] = numbersIn(key);
  if (position !== undefined && isConstant(key)) return itemAt(map, position);
  const found = either(...stepsOf(key).map((step) => select(map, step)));
  if (isConstant(key)) return found;
  relate(key, select(expectType(map, position === undefined ? 'map' : 'list'), KEYS));
  return either(found, decidedBy(key));
}

/** Writes to each map that the template itself has made. */
export function put(map: Flow, key: Flow, value: Flow, conditions: Flow = []): Flow {
  for (const source of map) {
    if (source.kind !== 'map') continue;
    source.keys = either(source.keys, key, isConstant(key) ? [] : conditions);
    for (const step of stepsOf(key))
      source.entries.set(step, either(source.entries.get(step) ?? [], value, conditions));
  }
  return map;
}

function fallingBack(given: Flow, fallback: Flow): Flow {
  const [source] = fallback;
  if (source?.kind === 'list' || source?.kind === 'map') expectType(given, source.kind);
  for (const value of isConstant(fallback) ? constantsIn(fallback) : []) {
    if (typeof value !== 'string') expectType(given, typeof value as 'number' | 'boolean');
    for (const read of readsIn(given)) read.fallbacks.add(value);
  }
  return either(given, fallback);
}

const testing =
  (kind: TextTest['test'], subject = -1): Call =>
  (args, name) => {
    const text = expectType(args.at(subject) ?? [], 'text');
    noteTextTest(text, kind, args[0] ?? [], /^(split|regex(Match|Find)|trimPrefix)/.test(name));
    if (/replace/i.test(name)) for (const read of madeFrom(text)) read.isSanitised = true;
    return undefined;
  };

const decoding =
  (encoding: 'base64' | 'json'): Call =>
  ([text = []], name) =>
    text.flatMap((source) => {
      if (source.kind !== 'read') return source.kind === 'constant' ? [] : resultOf(name, [source]);
      source.encodings.add(encoding);
      return [source];
    });

const lookedUp = (name: Flow, ...maps: Flow[]) => either(...maps.map((map) => select(entry(map, name), 'items')));

const CALLS: Readonly<Record<string, Call>> = {
  list: (items) => [{ kind: 'list', items, isExact: true }],
  dict(args) {
    const map: Flow = [{ kind: 'map', entries: new Map(), keys: [] }];
    for (let index = 0; index < args.length; index += 2) put(map, args[index] ?? [], args[index + 1] ?? []);
    return map;
  },
  'index get': ([map = [], ...keys]) => keys.reduce(entry, map),
  dig(args) {
    const found = args.slice(0, -2).reduce(entry, args.at(-1) ?? []);
    return fallingBack(found, args.at(-2) ?? []);
  },
  hasKey: ([map = [], key = []]) => resultOf('hasKey', entry(map, key)),
  pluck: ([key = [], ...maps]) => listOf(...maps.map((map) => entry(map, key))),
  default: ([fallback = [], given = []]) => fallingBack(given, fallback),
  'and or coalesce merge mergeOverwrite': (args) => either(...args),
  ternary: ([yes = [], no = [], condition = []]) =>
    either(fallingBack(yes, no), decidedBy(expectType(condition, 'boolean'))),
  'deepCopy pick omit unset': ([map = []]) => map,
  first: ([list = []]) => itemAt(list, 0),
  last: ([list = []]) => itemAt(list, -1),
  'rest initial reverse uniq compact sortAlpha slice without toStrings': ([list = []], name) => {
    if (name !== 'compact') for (const read of readsIn(list)) read.lengths.add(2);
    return either(listOf(select(expectType(list, 'list'), ANY)), decidedBy(list));
  },
  concat: (lists) => either(listOf(...lists.map((list) => select(expectType(list, 'list'), ANY))), decidedBy(...lists)),
  'append prepend push': ([list = [], item = []]) => listOf(select(expectType(list, 'list'), ANY), item),
  keys: (maps) => either(listOf(...maps.map((map) => select(expectType(map, 'map'), KEYS))), decidedBy(...maps)),
  values: ([map = []]) => either(listOf(select(expectType(map, 'map'), ANY)), decidedBy(map)),
  join: ([, list = []]) => resultOf('join', select(expectType(list, 'list'), ANY), list),
  has([item = [], list = []]) {
    const items = select(expectType(list, 'list'), ANY);
    relate(item, items);
    return resultOf('has', item, either(items, readsIn(list)));
  },
  'eq ne deepEqual': ([one = [], ...others]) => void others.map((other) => relate(one, other)),
  'lt le gt ge min max minf maxf': ([one = [], ...others]) => void others.map((other) => relate(one, other, true)),
  'add add1 sub mul div mod addf subf mulf divf int int64 float64 floor ceil round until untilStep': (args) =>
    void args.map((arg) => expectType(arg, 'number')),
  atoi: ([text = []]) => noteTextTest(readsIn(expectType(text, 'text')), 'pattern', constant('^[1-9]$'), true),
  kindIs: ([kind = [], value = []]) => expectKind(value, constantsIn(kind)[0]),
  'hasPrefix trimPrefix': testing('prefix'),
  'hasSuffix trimSuffix': testing('suffix'),
  'contains replace split splitList splitn trimAll': testing('part'),
  'regexMatch regexFind regexFindAll regexSplit regexReplaceAll regexReplaceAllLiteral': testing('pattern', 1),
  semverCompare([constraint = [], version = []]) {
    for (const [, major = '', minor = '0', patch = '0'] of String(constantsIn(constraint)).matchAll(VERSION)) {
      const near = [`${major}.${minor}.${patch}`, `${Number(major) + 1}.0.0`, `${Math.max(Number(major) - 1, 0)}.0.0`];
      for (const one of near) compare(version, one);
    }
    return undefined;
  },
  'lower upper title trim nospace kebabcase snakecase camelcase urlquery': ([text = []], name) => {
    noteTextTest(text, 'part', constant(/trim|nospace|urlquery/.test(name) ? ' ' : '_'));
    for (const read of madeFrom(text)) read.isSanitised ||= name !== 'urlquery';
    return undefined;
  },
  'trunc abbrev substr': (args) => {
    for (const length of numbersIn(args.at(-2) ?? [])) measure(args.at(-1) ?? [], Math.abs(length));
    for (const read of readsIn(args.at(-1) ?? [])) read.isSanitised = true;
    return undefined;
  },
  printf([format = [], ...args]) {
    [...String(constantsIn(format)).matchAll(/%[-+\d]*(?:\.(\d+))?([a-z])/g)].forEach(([, length, verb], index) => {
      if (verb === 'd') expectType(args[index] ?? [], 'number');
      else if (length !== undefined && Number(length) < 256) measure(args[index] ?? [], Number(length));
    });
    return undefined;
  },
  urlParse: ([text = []]) => noteTextTest(text, 'prefix', constant('https://'), true),
  b64dec: decoding('base64'),
  'fromJson fromYaml': decoding('json'),
  getCompositeResource: ([request = []]) => along(request, 'observed', 'composite', 'resource'),
  getComposedResource: ([request = [], key = []]) =>
    select(entry(along(request, 'observed', 'resources'), key), 'resource'),
  getCredentialData: ([request = [], name = []]) =>
    along(entry(select(request, 'credentials'), name), 'credentialData', 'data'),
  getExtraResources: ([request = [], name = []]) =>
    lookedUp(name, select(request, 'requiredResources'), select(request, 'extraResources')),
  getExtraResourcesFromContext: ([request = [], name = []]) =>
    lookedUp(name, along(request, 'context', EXTRA_RESOURCES_KEY)),
  getResourceCondition([type = [], holder = []]) {
    const isEntry = readsIn(holder).some(({ path }) => path.at(-1) !== 'resource');
    const condition = itemAt(along(isEntry ? select(holder, 'resource') : holder, 'status', 'conditions'), 0);
    relate(select(condition, 'type'), type);
    const fields = ['Status', 'Reason', 'Message'].map(
      (name) => [name, select(condition, name.toLowerCase())] as const,
    );
    return [{ kind: 'map', entries: new Map(fields), keys: condition }];
  },
};

const VERSION = /(\d+)(?:\.(\d+))?(?:\.(\d+))?/g;
const BY_NAME = new Map(Object.entries(CALLS).flatMap(([names, call]) => names.split(' ').map((name) => [name, call])));

/** The sources of what a function gives. */
export function callResult(written: string, args: readonly Flow[]): Flow {
  const name = written.replace(/^must(.)/, (_, letter: string) => letter.toLowerCase());
  return BY_NAME.get(name)?.(args, name) ?? resultOf(name, ...args);
}
