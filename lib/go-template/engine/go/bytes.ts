// Go's strings are bytes. Here they are JavaScript strings, in which a byte that is not valid UTF-8 (as `trunc` leaves
// behind) stands as the lone surrogate U+DC00 + byte. So the usual string needs no conversion at all.
const NON_ASCII = /[\u0080-\uffff]/;
const STRAY = /[\udc80-\udcff]/u;
const STRAYS = /([\udc80-\udcff])/gu;
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|[\x80-\xff]/g;

export const isAscii = (text: string): boolean => !NON_ASCII.test(text);

export const hasStrayBytes = (text: string): boolean => STRAY.test(text);

export function toBuffer(text: string): Buffer {
  if (!STRAY.test(text)) return Buffer.from(text);
  const parts = text.split(STRAYS);
  return Buffer.concat(parts.map((part, i) => (i % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))));
}

/** The text with one character a byte, so that it can be measured and cut as Go does. */
export function toBytes(text: string): string {
  return isAscii(text) ? text : toBuffer(text).toString('latin1');
}

export function fromBytes(bytes: string): string {
  if (isAscii(bytes)) return bytes;
  return bytes.replace(SEQUENCE, (run) =>
    run.length === 1 ? String.fromCharCode(0xdc00 + run.charCodeAt(0)) : Buffer.from(run, 'latin1').toString(),
  );
}

/** Joins stray bytes that have come together again into their character. */
export function rejoin(text: string): string {
  return STRAY.test(text) ? fromBytes(toBytes(text)) : text;
}

export function replaceStrayBytes(text: string, replacement = '\ufffd'): string {
  return STRAY.test(text) ? rejoin(text).replace(STRAYS, replacement) : text;
}

export const runes = (text: string): string[] => Array.from(text);

export function fromRune(code: bigint | number): string {
  const valid = code >= 0 && code <= 0x10ffff && !(code >= 0xd800 && code <= 0xdfff);
  return valid ? String.fromCodePoint(Number(code)) : '\ufffd';
}

export function compareText(a: string, b: string): number {
  const left = toBytes(a);
  const right = toBytes(b);
  return left < right ? -1 : left > right ? 1 : 0;
}

/** Sorts in place by UTF-8 bytes, which differs from JavaScript's order past U+D7FF. */
export function sortTexts(texts: string[]): string[] {
  return texts.length < 2 ? texts : texts.every(isAscii) ? texts.sort() : texts.sort(compareText);
}
