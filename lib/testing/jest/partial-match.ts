import { brief, childPath } from '../../kubernetes/field-path';
import { isMapping, own } from '../../kubernetes/values';

export type Text = string | RegExp;

// By tag, since a test runner may make its RegExps in another realm.
const isRegExp = (value: unknown): value is RegExp => Object.prototype.toString.call(value) === '[object RegExp]';

export function containsText(text: string, expected: Text): boolean {
  return isRegExp(expected) ? text.search(expected) >= 0 : text.includes(expected);
}

export function showText(text: Text): string {
  return isRegExp(text) ? String(text) : JSON.stringify(text);
}

export interface Mismatch {
  readonly path: string;
  readonly expected: string;
  readonly received: string;
  /** How many of the expected values it stands for. */
  readonly weight: number;
}

function leaves(value: unknown): number {
  return typeof value === 'object' && value ? Object.values(value).reduce((n: number, v) => n + leaves(v), 0) || 1 : 1;
}

/** Where a value departs from a pattern. Maps may have more keys than the pattern; lists may not have more items. */
export function mismatches(pattern: unknown, value: unknown, path = ''): Mismatch[] {
  const unless = (matches: boolean, expected: string, received = brief(value)): Mismatch[] =>
    matches ? [] : [{ path, expected, received, weight: leaves(pattern) }];
  if (isRegExp(pattern)) return unless(typeof value === 'string' && containsText(value, pattern), String(pattern));
  if (isMapping(pattern) && typeof pattern.asymmetricMatch === 'function') {
    const matcher = pattern as { asymmetricMatch(value: unknown): boolean; toString(): string; sample?: unknown };
    const sample = typeof matcher.sample === 'function' ? matcher.sample.name : brief(matcher.sample);
    return unless(matcher.asymmetricMatch(value), `${matcher.toString()} ${sample}`);
  }
  if (isMapping(pattern) && isMapping(value)) {
    return Object.entries(pattern).flatMap(([key, item]) => mismatches(item, own(value, key), childPath(path, key)));
  }
  if (Array.isArray(pattern) && Array.isArray(value) && pattern.length === value.length) {
    return pattern.flatMap((item, index) => mismatches(item, value[index], childPath(path, index)));
  }
  return unless(pattern === value, brief(pattern));
}

export function describeMismatches(list: readonly Mismatch[]): string {
  return list.map(({ path, expected, received }) => `  ${path}\n    - ${expected}\n    + ${received}`).join('\n');
}

/** The text that shares the most words with what was expected. */
export function closestText(texts: readonly string[], expected: Text): string | undefined {
  const words = String(expected).split(/\W+/).filter(Boolean);
  const score = (text: string) => words.filter((word) => text.includes(word)).length;
  return texts.reduce<string | undefined>(
    (best, text) => (best && score(best) >= score(text) ? best : text),
    undefined,
  );
}
