import * as expressions from '../../../lib/expr';
import { builders } from '../../expr/generated';

/** The first `count` seeds, times $PROPERTY_SCALE. $PROPERTY_SEED runs that one alone. */
export function seeds(count: number): number[] {
  const { PROPERTY_SCALE = '1', PROPERTY_SEED } = process.env;
  return PROPERTY_SEED ? [Number(PROPERTY_SEED)] : [...Array(count * Number(PROPERTY_SCALE)).keys()];
}

/** One seed cannot be expected to cover everything. */
export const coverageTest = process.env.PROPERTY_SEED ? test.skip : test;

export const FUNCTIONS = Object.keys(expressions);

/** The library's expression functions, and the names of those that have not been called. */
export function trackedFunctions() {
  const uncalled = new Set(FUNCTIONS);
  const tracked = Object.entries<any>(expressions).map(([name, fn]) => [
    name,
    (...args) => {
      uncalled.delete(name);
      return fn(...args);
    },
  ]);
  return { x: Object.fromEntries(tracked), uncalled };
}

/** Takes each of a table's entries in turn, so that a few seeds cover all of them. */
export function inTurn<T>(table: Record<string, T>, turn: number): [string, T] {
  const entries = Object.entries(table);
  return entries[turn % entries.length];
}

// The builders also work out each expression's value, which these tests do not read.
const ANY_VALUES = { text: '', other: '', count: 0, ratio: 0, flag: true, size: 'on', texts: [], labels: {} };

/** What an expression starts from, by type. A `maybe` one may be absent. */
export type Leaves = Record<
  'text' | 'maybeText' | 'count' | 'maybeCount' | 'flag' | 'maybeFlag' | 'size' | 'texts' | 'maybeTexts' | 'labels',
  () => unknown
>;

/** A function that makes a random expression of a type: text, maybeText, count, flag, texts, labels or any. */
export function expressionsOver(x, pick, leaves: Leaves): (type: string, depth: number) => any {
  // Synth refuses an expression that was built and not used, so each leaf is built only when it is read.
  const lazy = (fields: Record<string, () => unknown>) =>
    Object.defineProperties(
      {},
      Object.fromEntries(Object.entries(fields).map(([name, get]) => [name, { get, enumerable: true }])),
    );
  const nested = () => lazy({ 'odd-key': leaves.maybeText, inner: () => lazy({ count: leaves.maybeCount }) });
  const spec = lazy({ ...leaves, other: leaves.text, ratio: leaves.count, nested });
  const make = builders(x, pick, spec, ANY_VALUES, { data: lazy({ text: leaves.text, none: leaves.maybeText }) });
  return (type, depth) => make(type, depth)[0];
}

/**
 * A random expression, as text, that calls a function. Chance alone would need thousands of programs to reach them all,
 * so this tries choices on stand-ins, which is quick, and then repeats the first that reach it.
 */
export function textUsing(name: string, x, pick, leaves: Leaves) {
  const standIns = Object.fromEntries(Object.keys(leaves).map((type) => [type, () => ({})])) as Leaves;
  let choices: number[] = [];
  let isReached = false;
  const call =
    (called) =>
    (...args) => {
      isReached ||= called === name;
      for (const argument of args) if (typeof argument === 'function') argument({});
      return {};
    };
  const recording = (options) => options[choices[choices.push(pick([...options.keys()])) - 1]];
  const attempt = expressionsOver(Object.fromEntries(FUNCTIONS.map((one) => [one, call(one)])), recording, standIns);
  for (let tries = 0; tries < 2000 && !isReached; tries++) {
    choices = [];
    attempt('any', 1);
  }
  return x.json([expressionsOver(x, (options) => options[choices.shift()], leaves)('any', 1)]);
}
