// Format 1 of a value's name. It is hashed into revisions and names remembered inputs, so it is never reworded.
import { type Each, type Fn, literalText, type Node, type Ref, type Root } from '../../expr/node';
import { labelOf, originOf, type ResourceEntry } from '../model';
import { readsOf } from './reads';

/** What each function is called in a digest. A new one adds a line, and no line ever changes. */
export const FUNCTION_NAMES: Readonly<Record<Fn, string>> = {
  add: 'add',
  and: 'and',
  at: 'at',
  base64: 'base64',
  cidrHost: 'cidrHost',
  cidrSubnet: 'cidrSubnet',
  concat: 'concat',
  contains: 'contains',
  deepMerge: 'deepMerge',
  divide: 'divide',
  endsWith: 'endsWith',
  entries: 'entries',
  eq: 'eq',
  first: 'first',
  fitName: 'fitName',
  flatten: 'flatten',
  format: 'format',
  fromBase64: 'fromBase64',
  get: 'get',
  gt: 'gt',
  gte: 'gte',
  hashedName: 'hashedName',
  indexed: 'indexed',
  isPresent: 'isPresent',
  join: 'join',
  json: 'json',
  keys: 'keys',
  kindOf: 'kindOf',
  length: 'length',
  lower: 'lower',
  lt: 'lt',
  lte: 'lte',
  max: 'max',
  merge: 'merge',
  min: 'min',
  modulo: 'modulo',
  multiply: 'multiply',
  not: 'not',
  notBefore: 'notBefore',
  or: 'or',
  orElse: 'orElse',
  padEnd: 'padEnd',
  padStart: 'padStart',
  parseJson: 'parseJson',
  parseYaml: 'parseYaml',
  range: 'range',
  regexFind: 'regexFind',
  regexReplace: 'regexReplace',
  regexTest: 'regexTest',
  replace: 'replace',
  require: 'require',
  sha256: 'sha256',
  slice: 'slice',
  sliceText: 'sliceText',
  sort: 'sort',
  split: 'split',
  startsWith: 'startsWith',
  subtract: 'subtract',
  toInt: 'toInt',
  trim: 'trim',
  trimPrefix: 'trimPrefix',
  trimSuffix: 'trimSuffix',
  truncate: 'truncate',
  upper: 'upper',
  waitFor: 'waitFor',
  yaml: 'yaml',
};

export const OPERATION_NAMES: Readonly<Record<Each['op'], string>> = {
  every: 'every',
  filter: 'filter',
  find: 'find',
  map: 'map',
  some: 'some',
  toMap: 'toMap',
};

export function valueName(node: Node): string {
  switch (node.kind) {
    case 'ref':
      return [rootName(node.root), ...node.path].filter((part) => part !== '').join('.');
    case 'literal':
      return JSON.stringify(node.value);
    case 'absent':
      return 'undefined';
    case 'list':
      return '[...]';
    case 'object':
      return '{...}';
    case 'call':
      return applied(node.fn === 'format' ? 'str' : FUNCTION_NAMES[node.fn], node);
    case 'each':
      return applied(OPERATION_NAMES[node.op], node);
    case 'when':
      return applied('when', node);
    case 'match':
      return applied('match', node);
    case 'invalid':
      throw new Error(node.message);
  }
}

function applied(name: string, node: Node): string {
  const [first] = readsOf([node]);
  return `${name}(${first ? `${valueName(first)}, ...` : '...'})`;
}

/** A resource goes by the first key that it had, so that a new key changes no digest and no input's name. */
export function storedKey({ key, previousKeys }: Pick<ResourceEntry, 'key' | 'previousKeys'>): string {
  return previousKeys.map(literalText).find((one) => one !== undefined) ?? key;
}

export function rootName(root: Root): string {
  if (root.kind === 'xr') return '';
  if (root.kind === 'item') return `${typeof root.list === 'string' ? root.list : valueName(root.list)}[]`;
  const origin = originOf(root);
  if (!origin || origin.part === 'item') throw new Error(`${root.label} is not a part of a composition`);
  switch (origin.part) {
    case 'observed':
    case 'written':
      return storedKey(origin.entry);
    case 'found':
    case 'collected':
      return origin.entry.key;
    case 'carrier':
      return origin.entry.carrier ? `${storedKey(origin.entry)}.object` : storedKey(origin.entry);
    case 'details':
      return `${storedKey(origin.entry)}.connectionDetails`;
    case 'lastSeen':
      return `${storedKey(origin.entry)}.lastSeen`;
    case 'name':
      return `${storedKey(origin.entry)}.name`;
    case 'index':
      return `${valueName(origin.entry.list)}[index]`;
    case 'ready':
      return `${labelOf(origin.entry)}.ready`;
    case 'generated':
      return 'a generated secret';
    case 'own':
      return 'this';
  }
}

/** A field's name with its parts kept apart, so that `a.b` and `['a.b']` differ. */
export function exactName({ root, path }: Ref): string {
  const origin = originOf(root);
  const isCarrier = origin?.part === 'carrier' && origin.entry.carrier !== undefined;
  return JSON.stringify([isCarrier ? [storedKey(origin.entry), 'object'] : rootName(root), ...path]);
}
