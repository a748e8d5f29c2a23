import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is a misspelling of: the same but for case and at most two letters. */
export function intendedBy(word: string, candidates: readonly string[]): string | undefined {
  return candidates.find((candidate) => distance(word.toLowerCase(), candidate.toLowerCase()) <= 2);
}

/** A few names, and how many more there are. */
export function listed(names: Iterable<string>, most = 5): string {
  const all = [...new Set(names)];
  return all.slice(0, most).join(', ') + (all.length > most ? ` and ${all.length - most} more` : '');
}
