import { cachedByText } from '../cache';
import { reserve } from '../session';
import { rejoin } from './bytes';
import { format, show } from './fmt';
import type { Directive } from './fmt-verbs';
import { basic, typeOf, type Value } from './values';

const MAX_WIDTH = 1e6;

function directiveOf(verb: string, flags: string, width?: number, precision?: number): Directive {
  const has = (flag: string) => flags.includes(flag);
  const whole = verb === 'v' || verb === 'w';
  return {
    verb,
    width,
    precision,
    minus: has('-'),
    space: has(' '),
    zero: has('0'),
    sharp: !whole && has('#'),
    plus: !whole && has('+'),
    syntax: whole && has('#'),
    names: whole && has('+'),
  };
}

/** A format with no `*`, no index and no `%%` takes its operands in turn, and so can be read once. */
const readPlainFormat = cachedByText(1 << 16, (pattern) => {
  const [head = '', ...pieces] = pattern.split('%');
  const parts = pieces.flatMap((piece) => {
    const [, flags = '', width, precision, verb, after = ''] =
      /^([#0+ -]*)(\d{1,4})?(?:\.(\d{1,4}))?([a-zA-Z])(.*)$/s.exec(piece) ?? [];
    const size = (digits?: string) => (digits ? Number(digits) : undefined);
    if (!verb) return [];
    return { directive: directiveOf(verb, flags, size(width), size(precision)), copies: /^[sv]/.test(piece), after };
  });
  return parts.length === pieces.length ? { head, parts } : null;
});

function sprintfPlain(pattern: string, values: readonly Value[]): string | undefined {
  const plain = readPlainFormat(pattern);
  if (plain?.parts.length !== values.length) return undefined;
  return plain.parts.reduce((out, { directive, copies, after }, index) => {
    const value = values[index];
    return out + (copies && typeof value === 'string' ? value : format(value, directive, 0)) + after;
  }, plain.head);
}

export function sprintf(pattern: string, values: readonly Value[]): string {
  const text = sprintfPlain(pattern, values) ?? sprintfAny(pattern, values);
  reserve(text.length);
  return rejoin(text);
}

function sprintfAny(pattern: string, values: readonly Value[]): string {
  const state = { out: '', at: 0, next: 0, reordered: false, goodIndex: true, afterIndex: false };

  const take = (expression: RegExp): string => {
    expression.lastIndex = state.at;
    const text = expression.exec(pattern)?.[0] ?? '';
    state.at += text.length;
    return text;
  };
  const index = (): void => {
    const text = take(/\[([^\]]*\])?/y);
    state.afterIndex = /^\[\d+\]$/.test(text);
    if (!text) return;
    state.reordered = true;
    const position = state.afterIndex ? Number(text.slice(1, -1)) : 0;
    if (position >= 1 && position <= values.length) state.next = position - 1;
    else state.goodIndex = false;
  };
  const number = (): number | undefined => {
    const digits = take(/\d*/y);
    if (Number(digits.slice(0, -1)) <= MAX_WIDTH) return digits ? Number(digits) : undefined;
    state.at = pattern.length;
    return undefined;
  };
  const operand = (): number | undefined => {
    state.afterIndex = false;
    const value = state.next < values.length ? basic(values[state.next++]) : undefined;
    return typeof value === 'bigint' && Math.abs(Number(value)) <= MAX_WIDTH ? Number(value) : undefined;
  };
  const directive = (): Directive => {
    state.goodIndex = true;
    let flags = take(/[#0+ -]*/y);
    let width, precision;
    index();
    if (take(/\*/y)) {
      width = operand();
      if (width === undefined) state.out += '%!(BADWIDTH)';
      else if (width < 0) [width, flags] = [-width, `${flags}-`];
    } else {
      width = number();
      if (state.afterIndex && width !== undefined) state.goodIndex = false;
    }
    if (take(/\.(?=.)/sy)) {
      if (state.afterIndex) state.goodIndex = false;
      index();
      if (take(/\*/y)) {
        precision = operand();
        if (precision !== undefined && precision < 0) precision = undefined;
        if (precision === undefined) state.out += '%!(BADPREC)';
      } else precision = number() ?? 0;
    }
    if (!state.afterIndex) index();
    return directiveOf(take(/./suy), flags, width, precision);
  };

  for (let percent; (percent = pattern.indexOf('%', state.at)) >= 0;) {
    state.out += pattern.slice(state.at, percent);
    state.at = percent + 1;
    const parsed = directive();
    if (!parsed.verb) state.out += '%!(NOVERB)';
    else if (parsed.verb === '%') state.out += '%';
    else if (!state.goodIndex) state.out += `%!${parsed.verb}(BADINDEX)`;
    else if (state.next >= values.length) state.out += `%!${parsed.verb}(MISSING)`;
    else state.out += format(values[state.next++], parsed, 0);
    reserve(state.out.length);
  }
  state.out += pattern.slice(state.at);
  if (!state.reordered && state.next < values.length) {
    const extra = values.slice(state.next).map((value) => (value == null ? '' : `${typeOf(value)}=`) + show(value));
    state.out += `%!(EXTRA ${extra.join(', ')})`;
  }
  return state.out;
}
