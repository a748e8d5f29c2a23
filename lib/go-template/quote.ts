/** Printable ASCII without `"` and `\`, which stands between quotes as it is. */
const PLAIN = /^[ !#-[\]-~]*$/;

/** A double-quoted string that Go, JSON and YAML all read alike. */
export function quote(text: string): string {
  if (PLAIN.test(text)) return `"${text}"`;
  return JSON.stringify(text).replace(
    /[\u007f-\u00a0\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Cuts text into pieces that are at most `width` long once quoted, before a space where there is one near. */
export function pieces(text: string, width: number): string[] {
  const found: string[] = [];
  let [piece, length, last] = ['', 0, ''];
  for (const character of text) {
    const size = PLAIN.test(character) ? 1 : quote(character).length - 2;
    if (length + size > width || (character === ' ' && length > width - 25) || last === '\n') {
      found.push(piece);
      [piece, length] = ['', 0];
    }
    piece += character;
    length += size;
    last = character;
  }
  return [...found, piece];
}
