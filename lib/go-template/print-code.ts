import { pieces, quote } from './quote';
import { apply, type Code } from './tree';

/** Where lines are broken. With the YAML that is around a template, they stay well under 200 characters. */
export const WIDTH = 150;

const IDENTIFIER = /^[A-Za-z_]\w*$/;
const LONGEST_STRING = 110;

/** Functions that read best after their last argument, in a pipe. */
const PIPED = new Set(['toJson', 'toRawJson', 'sha256sum', 'default', 'b64dec', 'fromYaml']);

/** Words, of which some are bracketed groups. A line may break between any two. */
export type Word = string | { readonly group: readonly Word[]; readonly after: string };

/** Code as a whole pipeline. */
export function wordsOf(value: Code): Word[] {
  switch (value.kind) {
    case 'constant':
      // Go takes nil as an argument, but not by itself.
      if (value.value === null) return ['first', 'list'];
      if (typeof value.value !== 'string') return [numberOrBoolean(value.value)];
      return stringWords(value.value);
    case 'variable':
      return [value.name];
    case 'field':
      return fieldWords(value.of, value.key);
    case 'call': {
      const last = value.args.at(-1);
      const input = last && PIPED.has(value.fn) && !isNothing(last) ? wordsOf(last) : [];
      if (input.length < 2) return [value.fn, ...value.args.map(operand)];
      return [...input, `| ${value.fn}`, ...value.args.slice(0, -1).map(operand)];
    }
  }
}

function stringWords(text: string): Word[] {
  const quoted = quote(text);
  return quoted.length <= LONGEST_STRING ? [quoted] : ['print', ...pieces(text, LONGEST_STRING - 2).map(quote)];
}

const isNothing = (value: Code) => value.kind === 'constant' && value.value === null;

function fieldWords(of: Code, key: string): Word[] {
  if (!IDENTIFIER.test(key)) return wordsOf(apply('index', apply('default', apply('dict'), of), key));
  const words = wordsOf(of);
  const [only = ''] = words;
  if (words.length > 1 || of.kind === 'call' || of.kind === 'constant') return [{ group: words, after: `.${key}` }];
  if (typeof only === 'string') return [`${only === '.' ? '' : only}.${key}`];
  return [{ ...only, after: `${only.after}.${key}` }];
}

function operand(value: Code): Word {
  if (isNothing(value)) return 'nil';
  const words = wordsOf(value);
  return words.length === 1 && words[0] !== undefined ? words[0] : { group: words, after: '' };
}

function numberOrBoolean(value: number | boolean): string {
  // Go reads digits alone as an int, which overflows where a float does not.
  return typeof value === 'number' && Math.abs(value) >= 2 ** 63 ? value.toExponential() : String(value);
}

/** Code on one line. */
export const textOf = (value: Code) => wordsOf(value).map(flat).join(' ');

function flat(word: Word): string {
  return typeof word === 'string' ? word : `(${word.group.map(flat).join(' ')})${word.after}`;
}

/**
 * Fills lines with words, starting at a column. A group is broken only if it does not fit on a line of its own, and a
 * dict's value stays beside its key.
 */
export function layOut(words: readonly Word[], start: number, indent: number): string {
  const inner = Math.min(indent + 2, WIDTH / 3);
  const dictAt = words.indexOf('dict');
  const isKey = (index: number) => [0, 2].includes(dictAt) && index > dictAt && (index - dictAt) % 2 === 1;
  let [text, column, depth] = ['', start, indent];
  for (const [index, word] of words.entries()) {
    const own = flat(word).length;
    const width = own + (isKey(index) ? flat(words[index + 1] ?? '').length + 1 : 0);
    const staysByKey = isKey(index - 1) && (typeof word !== 'string' || column + own <= WIDTH);
    const breaks = index > 0 && !staysByKey && column + width > WIDTH && column > inner + 8;
    if (breaks) column = depth = inner;
    const isTooLong = typeof word !== 'string' && column + own > WIDTH;
    const part = isTooLong ? `(${layOut(word.group, column + 1, depth)})${word.after}` : flat(word);
    text += (index === 0 ? '' : breaks ? `\n${' '.repeat(inner)}` : ' ') + part;
    column = part.includes('\n') ? part.length - part.lastIndexOf('\n') : column + part.length + 1;
  }
  return text;
}
