import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is a misspelling of: the same but for case and at most two letters. */
export function intendedBy(word: string, candidates: readonly string[]): string | undefined {
  return candidates.find((candidate) => distance(word.toLowerCase(), candidate.toLowerCase()) <= 2);
}
