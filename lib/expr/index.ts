export { ifPresent, isPresent, optional, orElse, waitFor } from './absence';
export {
  concat,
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
export { and, eq, match, ne, not, or, when } from './logic';
export { add, divide, gt, gte, lt, lte, max, min, modulo, multiply, subtract } from './numbers';
export {
  base64,
  contains,
  dnsLabel,
  endsWith,
  fromBase64,
  join,
  json,
  lower,
  replace,
  sha256,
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
