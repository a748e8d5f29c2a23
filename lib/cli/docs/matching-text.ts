import { compilePattern } from '../../schema/re2';

const TOKEN =
  /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\\[pPx]\{\w+\}|\\.|\(\?[\w-]*\)|\((?:\?[\w-]*:|\?P?<\w+>)?|\{\d+(?:,\d*)?\}\??|[*+?]\??|[^]/gu;
const ALPHABET = Array.from('a1A0bcdefghijklmnopqrstuvwxyz23456789BCDEFGHIJKLMNOPQRSTUVWXYZ-._/:@ +=,*#%');
const LONGEST = 1000;

/**
 * A guess at text that matches an RE2 pattern: the first of each alternative, with each repetition as near to `times`
 * as it allows. The caller checks it.
 */
export function matchingText(pattern: string, times: number): string {
  const tokens = pattern.match(TOKEN) ?? [];
  let next = 0;

  function sequence(): string {
    const pieces: string[] = [];
    let first: string | undefined;
    for (let token = tokens[next++]; token !== undefined && token !== ')'; token = tokens[next++]) {
      if (token === '|') first ??= pieces.join('');
      else if (/^([*+?]|\{\d)/.test(token)) pieces.push(repeat(pieces.pop() ?? '', token, times));
      else if (/^([$^]|\\[AbBz]|\(\?.*\))$/.test(token)) continue;
      else pieces.push(token.startsWith('(') ? sequence() : character(token));
    }
    return first ?? pieces.join('');
  }
  return sequence();
}

function repeat(text: string, quantifier: string, times: number): string {
  const [, least = quantifier.startsWith('+') ? 1 : 0, comma, most] = /^\{(\d+)(,)?(\d+)?/.exec(quantifier) ?? [];
  const limit = quantifier.startsWith('{') && !comma ? least : (most ?? (quantifier.startsWith('?') ? 1 : Infinity));
  return text.repeat(Math.min(Math.max(Number(least), times), Number(limit), LONGEST)).slice(0, LONGEST);
}

function character(token: string): string {
  if (token.length === 1 && token !== '.') return token;
  const expression = compilePattern(`^${token}$`);
  return (
    ALPHABET.find((letter) => !(expression instanceof Error) && expression.test(letter)) ?? token.replace('\\', '')
  );
}
