/** A few names, and how many more there are. */
export function listed(names: Iterable<string>, most = 5): string {
  const all = [...new Set(names)];
  return all.slice(0, most).join(', ') + (all.length > most ? ` and ${all.length - most} more` : '');
}
