import { isDict, lookup, truthy, type Value } from './go/values';

/**
 * Told which way a template went at each place where it chooses.
 *
 * @param offset - That of the `if`, `with` or `range`, whose outcomes are `then` and `else`, or of a function's name.
 */
export type OnChoice = (offset: number, outcome: string) => void;

const find = (map: Value, key: Value): Value => (isDict(map) && typeof key === 'string' ? lookup(map, key) : undefined);

const entry = ([map, key]: readonly Value[]) => (find(map, key) === undefined ? 'none' : `key ${key as string}`);

/** The functions that choose a value, each with the outcome of a call. `and` and `or` name the operand that they stop at. */
export const OUTCOMES: ReadonlyMap<string, (args: readonly Value[]) => string> = new Map([
  ['ternary', (args) => (args[2] === true ? 'true' : 'false')],
  ['default', (args) => (truthy(args[1]) ? 'given' : 'fallback')],
  ['dig', (args) => (args.slice(0, -2).reduce(find, args.at(-1)) === undefined ? 'fallback' : 'given')],
  ['coalesce', (args) => (args.some(truthy) ? `operand ${args.findIndex(truthy)}` : 'none')],
  ['index', entry],
  ['get', entry],
]);
