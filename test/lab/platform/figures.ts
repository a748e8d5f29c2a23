const figures: Record<string, unknown> = {};

/** Keeps what a story saw, for the report at the end of the run. */
export function record<T>(seen: T, story: string): T {
  figures[story] = seen;
  return seen;
}

/** What docs/reference/lab-results.md quotes. */
export function printFigures(): void {
  const lines = Object.entries(figures).map(([story, seen]) => `${story}: ${JSON.stringify(seen)}\n`);
  process.stdout.write(lines.sort().join(''));
}
