import { codeOf, hex, isPrintable, quote } from './go/strconv';

export type TokenKind =
  | 'text'
  | 'open'
  | 'close'
  | 'space'
  | 'symbol'
  | 'keyword'
  | 'identifier'
  | 'field'
  | 'variable'
  | 'bool'
  | 'number'
  | 'character'
  | 'string'
  | 'error'
  | 'eof';

export interface Token {
  readonly kind: TokenKind;
  readonly offset: number;
  /** The source text, or an error's message. */
  readonly text: string;
}

export interface Delimiters {
  readonly left: string;
  readonly right: string;
}

const KEYWORDS = new Set('. block break continue define else end if range nil template with'.split(' '));
const WORD = /[\p{L}\p{Nd}_]*/uy;
const WORD_CHARACTER = /[\p{L}\p{Nd}_]/uy;
const SPACES = /[ \t\r\n]*/y;
const NUMBER =
  /[+-]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|0[oO][0-7_]*(?:\.[0-7_]*)?|0[bB][01_]*(?:\.[01_]*)?|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)i?/y;

const isSpace = (character = ''): boolean => character !== '' && ' \t\r\n'.includes(character);

/** The tokens of a template. The last is its end, after an error if there is one. */
export function tokenize(source: string, { left, right }: Delimiters): Token[] {
  const tokens: Token[] = [];
  let at = 0;

  const past = (expression: RegExp, from: number): number => {
    expression.lastIndex = from;
    return expression.test(source) ? expression.lastIndex : from;
  };
  const emit = (kind: TokenKind, end: number): true => {
    tokens.push({ kind, offset: at, text: source.slice(at, end) });
    at = end;
    return true;
  };
  const reject = (text: string): false => {
    tokens.push({ kind: 'error', offset: at, text });
    return false;
  };
  const describe = (offset: number): string => {
    const character = String.fromCodePoint(source.codePointAt(offset) ?? 0);
    return `U+${hex(codeOf(character), 4).toUpperCase()}${isPrintable(character) ? ` '${character}'` : ''}`;
  };
  const trimsRight = (from: number): boolean =>
    isSpace(source[from]) && source[from + 1] === '-' && source.startsWith(right, from + 2);

  const word = (from: number): boolean => {
    const end = past(WORD, from);
    if (!' \t\r\n.,|:()'.includes(source.charAt(end)) && !source.startsWith(right, end)) {
      return reject(`bad character ${describe(end)}`);
    }
    const text = source.slice(at, end);
    if (KEYWORDS.has(text)) return emit('keyword', end);
    if (from > at) return emit(text.startsWith('$') ? 'variable' : 'field', end);
    return emit(text === 'true' || text === 'false' ? 'bool' : 'identifier', end);
  };

  const number = (): boolean => {
    let end = past(NUMBER, at);
    const complex = source[end] === '+' || source[end] === '-';
    if (complex) end = past(NUMBER, end);
    const beyond = past(WORD_CHARACTER, end);
    if (beyond === end && (!complex || source[end - 1] === 'i')) return emit('number', end);
    return reject(`bad number syntax: ${quote(source.slice(at, beyond))}`);
  };

  const quoted = (mark: string): boolean => {
    for (let end = at + 1; end < source.length && source[end] !== '\n'; end++) {
      if (source[end] === mark) return emit(mark === '"' ? 'string' : 'character', end + 1);
      if (source[end] === '\\' && source[end + 1] !== '\n') end++;
    }
    return reject(mark === '"' ? 'unterminated quoted string' : 'unterminated character constant');
  };

  const token = (first: string): boolean => {
    if (isSpace(first)) {
      const end = past(SPACES, at);
      return emit('space', trimsRight(end - 1) ? end - 1 : end);
    }
    if (first === ':') return source[at + 1] === '=' ? emit('symbol', at + 2) : reject('expected :=');
    if (first === '"' || first === "'") return quoted(first);
    if (first === '`') {
      const end = source.indexOf('`', at + 1);
      return end < 0 ? reject('unterminated raw quoted string') : emit('string', end + 1);
    }
    if (first === '$' || (first === '.' && /\D/.test(source.charAt(at + 1)))) return word(at + 1);
    if ('.+-0123456789'.includes(first)) return number();
    if (past(WORD_CHARACTER, at) > at) return word(at);
    if (first > ' ' && first <= '~') return emit('symbol', at + 1);
    return reject(`unrecognized character in action: ${describe(at)}`);
  };

  const action = (): boolean => {
    for (let depth = 0; ;) {
      const trim = trimsRight(at);
      if (trim || source.startsWith(right, at)) {
        if (depth > 0) return reject('unclosed left paren');
        if (trim) at += 2;
        emit('close', at + right.length);
        if (trim) at = past(SPACES, at);
        return true;
      }
      const first = source[at];
      if (first === undefined) return reject('unclosed action');
      if (first === '(') depth++;
      if (first === ')' && --depth < 0) return reject('unexpected right paren');
      if (!token(first)) return false;
    }
  };

  const comment = (): boolean => {
    const end = source.indexOf('*/', at + 2) + 2;
    if (end < 2) return reject('unclosed comment');
    if (trimsRight(end)) at = past(SPACES, end + 2 + right.length);
    else if (source.startsWith(right, end)) at = end + right.length;
    else return reject('comment ends before closing delimiter');
    return true;
  };

  for (let going = true; going;) {
    const open = source.indexOf(left, at);
    if (open < 0) {
      if (at < source.length) emit('text', source.length);
      break;
    }
    const trim = source[open + left.length] === '-' && isSpace(source[open + left.length + 1]);
    let end = open;
    while (trim && end > at && isSpace(source[end - 1])) end--;
    if (end > at) emit('text', end);
    at = open + left.length + (trim ? 2 : 0);
    if (source.startsWith('/*', at)) going = comment();
    else {
      tokens.push({ kind: 'open', offset: open, text: left });
      going = action();
    }
  }
  emit('eof', at);
  return tokens;
}
