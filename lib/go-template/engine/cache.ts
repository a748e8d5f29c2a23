/** Remembers what `compute` gives for a text, and starts afresh once the texts held exceed `capacity` characters. */
export function cachedByText<T>(capacity: number, compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  let held = 0;
  return (text) => {
    const hit = known.get(text);
    if (hit !== undefined) return hit;
    const result = compute(text);
    if ((held += text.length) > capacity) {
      known.clear();
      held = text.length;
    }
    known.set(text, result);
    return result;
  };
}
