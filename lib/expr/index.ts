export { ifPresent, isPresent, optional, orElse, present, waitFor } from './absence';
export {
  concat,
  deepMerge,
  entries,
  every,
  filter,
  find,
  first,
  flatten,
  get,
  includes,
  keys,
  length,
  map,
  merge,
  some,
  sort,
  toMap,
} from './collections';
export { json, parseJson, parseYaml, yaml } from './documents';
export { and, eq, match, ne, not, or, when } from './logic';
export { cidrHost, cidrSubnet } from './networks';
export { add, divide, gt, gte, lt, lte, max, min, modulo, multiply, subtract } from './numbers';
export { regexFind, regexReplace, regexTest } from './patterns';
export { at, range, slice } from './positions';
export {
  base64,
  contains,
  dnsLabel,
  endsWith,
  fromBase64,
  join,
  lower,
  padEnd,
  padStart,
  replace,
  sha256,
  sliceText,
  split,
  startsWith,
  str,
  toInt,
  trim,
  trimPrefix,
  trimSuffix,
  truncate,
  upper,
} from './strings';
export type { Expr, Input, Operand, SecretText, Value } from './types';
