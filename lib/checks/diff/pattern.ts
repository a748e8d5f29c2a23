/** Whether a pattern matches the whole of a text. A `*` in it stands for any text. */
export function matches(pattern: string, text: string): boolean {
  const [head = '', ...parts] = pattern.split('*');
  const tail = parts.pop();
  if (tail === undefined) return text === pattern;
  let position = text.startsWith(head) ? head.length : -1;
  for (const part of parts) {
    const found = position < 0 ? -1 : text.indexOf(part, position);
    position = found < 0 ? -1 : found + part.length;
  }
  return position >= 0 && text.endsWith(tail) && text.length - tail.length >= position;
}
