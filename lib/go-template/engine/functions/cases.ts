import { isAscii, replaceStrayBytes, runes } from '../go/bytes';
import { fn, type FunctionTable } from '../go/signature';

// Go maps one character to one character, so `ß` stays as it is, and a final sigma is nothing special.
const upperRune = (character: string): string =>
  runes(character.toUpperCase()).length === 1 ? character.toUpperCase() : character;
const lowerRune = (character: string): string => runes(character.toLowerCase())[0] ?? character;

const upper = (text: string): string => (isAscii(text) ? text.toUpperCase() : runes(text).map(upperRune).join(''));
const lower = (text: string): string => (isAscii(text) ? text.toLowerCase() : runes(text).map(lowerRune).join(''));

const isUpper = (character: string): boolean => /\p{Lu}/u.test(character);
const isConnector = (character: string): boolean => /[-_\p{White_Space}]/u.test(character);

function pascalCase(text: string): string {
  const characters = runes(text);
  const start = characters.findIndex((character) => !isConnector(character));
  if (start < 0) return text + (characters.at(-1) ?? '');
  let out = characters.slice(0, start).join('');
  let inCapitals = isUpper(characters[start] ?? '');
  let pending = upperRune(characters[start] ?? '');
  for (const character of characters.slice(start + 1)) {
    if (isConnector(pending) && !isConnector(character)) {
      inCapitals = isUpper(character);
      pending = upperRune(character);
      continue;
    }
    out += pending;
    if (!isConnector(pending)) inCapitals &&= isUpper(character);
    pending = inCapitals ? lowerRune(character) : character;
  }
  return out + pending;
}

// Chinese characters do not count as letters here.
const LETTER = '(?:(?![\\u3400-\\u4d85\\u4e00-\\u9fcc\\u{20000}-\\u{2b81d}])\\p{L})';
const SMALL = `(?:(?!\\p{Lu})${LETTER})`;
const WORDS = new RegExp(
  `(?<connector>[-_\\p{White_Space}]+)|(?<mark>\\p{P}+)|(?<capital>\\p{Lu}${SMALL}+|\\p{Lu}+(?!${SMALL}))` +
    `|(?<small>${SMALL}+)|(?<number>\\p{N}+)|(?:(?!${LETTER})[^\\p{White_Space}\\p{N}\\p{P}])+`,
  'gu',
);

function delimited(text: string, connector: string): string {
  const words = [...text.matchAll(WORDS)].map(({ 0: word, groups = {} }) => {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? 'other';
    return {
      kind,
      text: kind === 'connector' ? connector.repeat(word.length) : kind === 'capital' ? lower(word) : word,
    };
  });
  let out = '';
  let at = 0;
  const is = (index: number, ...kinds: string[]) => kinds.includes(words[index]?.kind ?? 'end');
  const emit = () => (out += words[at++]?.text ?? '');
  while (at < words.length) {
    emit();
    if (is(at - 1, 'connector', 'mark')) continue;
    // A number joins the word before it, unless small letters follow: http2xx is http_2xx, and Bld4Floor is bld4_floor.
    if (!is(at - 1, 'number') && is(at, 'number') && !is(at + 1, 'small')) emit();
    else if (is(at - 1, 'number')) while (is(at, 'small', 'number')) emit();
    if (!is(at, 'connector', 'mark', 'end')) out += connector;
  }
  return out;
}

const converter = (convert: (text: string) => string) => fn(['string'], (text) => convert(replaceStrayBytes(text)));

export const cases: FunctionTable = {
  upper: converter(upper),
  lower: converter(lower),
  title: converter((text) => text.replace(/(?<=^|[^\w\u0080-\u{10ffff}]|\p{White_Space})\p{L}/gu, upperRune)),
  untitle: converter((text) => text.replace(/(?<=^|\p{White_Space})\p{L}/gu, lowerRune)),
  swapcase: converter((text) =>
    text.replace(/\p{LC}/gu, (letter) => (/\p{Ll}/u.test(letter) ? upperRune : lowerRune)(letter)),
  ),
  camelcase: converter(pascalCase),
  snakecase: converter((text) => delimited(text, '_')),
  kebabcase: converter((text) => delimited(text, '-')),
};
