import { SERVICE_NAME } from '../kubernetes/names';
import { expr, toNode } from './facade';
import { typed } from './field';
import { LONGEST_PADDING } from './functions/text';
import { call, type Fn, invalid, literal, type Node } from './node';
import { wholeNumber } from './numbers';
import { fitName } from './object-name';
import { bounds } from './positions';
import type { Expr, Input, Operand, SecretText, TextFrom } from './types';

export type Text = Operand<string | SecretText>;

function onText<T>(fn: Fn, ...args: unknown[]): Expr<T> {
  return expr(call(fn, ...args.map((arg) => typed(toNode(arg), `given to ${fn}()`, 'string'))));
}

/** Builds text: ``str`${metadata.name}-store` ``. No part may be optional. */
export function str<const T extends readonly Operand<string | number | boolean | SecretText>[]>(
  texts: TemplateStringsArray,
  ...values: T
): Expr<number extends T['length'] ? string : TextFrom<T>> {
  const parts = texts.flatMap((text, index): Node[] => [
    ...(text === '' ? [] : [toNode(text)]),
    ...(index < values.length
      ? [typed(toNode(values[index]), 'part of a string', 'string', 'integer', 'number', 'boolean')]
      : []),
  ]);
  return expr(call('format', ...parts));
}

/** Joins a list's items with a separator. */
export function join(list: Input<readonly (string | number)[]>, separator: Operand<string>): Expr<string> {
  return expr(call('join', typed(toNode(list), 'joined', 'array'), typed(toNode(separator), 'a separator', 'string')));
}

/** Cuts text at every separator. */
export function split(text: Operand<string>, separator: Operand<string>): Expr<string[]> {
  return onText('split', text, separator);
}

/** The text in lower case. */
export function lower(text: Operand<string>): Expr<string> {
  return onText('lower', text);
}

/** The text in upper case. */
export function upper(text: Operand<string>): Expr<string> {
  return onText('upper', text);
}

/** Replaces every occurrence of `search`, which is plain text and not a pattern. */
export function replace<T extends Text>(
  text: T,
  search: Operand<string>,
  replacement: Operand<string>,
): Expr<TextFrom<T>> {
  return onText('replace', text, search, replacement);
}

/** Removes white space from both ends. */
export function trim<T extends Text>(text: T): Expr<TextFrom<T>> {
  return onText('trim', text);
}

/** Removes a prefix, if the text has it. */
export function trimPrefix(text: Operand<string>, prefix: Operand<string>): Expr<string> {
  return onText('trimPrefix', text, prefix);
}

/** Removes a suffix, if the text has it. */
export function trimSuffix(text: Operand<string>, suffix: Operand<string>): Expr<string> {
  return onText('trimSuffix', text, suffix);
}

/** The first `length` characters. It never cuts a character in two. */
export function truncate(text: Operand<string>, length: number): Expr<string> {
  const limit =
    Number.isInteger(length) && length >= 0 && length <= 1e6
      ? literal(length)
      : invalid(`truncate() got the length ${length}. Give a whole number from 0 to 1000000.`);
  return expr(call('truncate', typed(toNode(text), 'truncated', 'string'), limit));
}

/** The characters from `start` up to `end`, as `slice` takes a list's items. It never cuts a character in two. */
export function sliceText<T extends Text>(text: T, start: Operand<number>, end?: Operand<number>): Expr<TextFrom<T>> {
  return expr(call('sliceText', typed(toNode(text), 'sliced as text', 'string'), ...bounds('sliceText', start, end)));
}

function pad<T>(fn: 'padStart' | 'padEnd', text: unknown, length: Operand<number>, fill: string): Expr<T> {
  const filler =
    typeof fill === 'string' && /^.$/su.test(fill)
      ? toNode(fill)
      : invalid(`${fn}() fills with one fixed character. Give one such as '0'.`);
  const padded = call('format', typed(toNode(text), 'padded', 'string', 'integer'));
  return expr(call(fn, padded, wholeNumber(length, `the length of ${fn}()`, 0, LONGEST_PADDING), filler));
}

/** Text or a whole number, with `fill` before it until it has `length` characters. The length is at most 1,000. */
export function padStart<T extends Text | Operand<number>>(
  text: T,
  length: Operand<number>,
  fill = ' ',
): Expr<TextFrom<T>> {
  return pad('padStart', text, length, fill);
}

/** Text or a whole number, with `fill` after it until it has `length` characters. The length is at most 1,000. */
export function padEnd<T extends Text | Operand<number>>(
  text: T,
  length: Operand<number>,
  fill = ' ',
): Expr<TextFrom<T>> {
  return pad('padEnd', text, length, fill);
}

/** The SHA-256 hash, as 64 hexadecimal digits. The hash of a secret is still secret. */
export function sha256<T extends Text>(text: T): Expr<TextFrom<T>> {
  return onText('sha256', text);
}

/** Encodes text as base64. */
export function base64<T extends Text>(text: T): Expr<TextFrom<T>> {
  return onText('base64', text);
}

/** Decodes base64. Anything else fails the pass. */
export function fromBase64<T extends Text>(text: T): Expr<TextFrom<T>> {
  return onText('fromBase64', text);
}

/** Whether the text starts with a prefix. */
export function startsWith(text: Operand<string>, prefix: Operand<string>): Expr<boolean> {
  return onText('startsWith', text, prefix);
}

/** Whether the text ends with a suffix. */
export function endsWith(text: Operand<string>, suffix: Operand<string>): Expr<boolean> {
  return onText('endsWith', text, suffix);
}

/** Whether the text holds a part. For lists, see `includes`. */
export function contains(text: Operand<string>, part: Operand<string>): Expr<boolean> {
  return onText('contains', text, part);
}

/** Reads a decimal integer. Anything else fails the pass. */
export function toInt(text: Operand<string>): Expr<number> {
  return onText('toInt', text);
}

/**
 * A name of lower-case letters, digits and single dashes that starts with a letter. Text that is one already stays as
 * it is. Other text is cleaned, cut and given a hash of the original, so that different texts keep different names.
 */
export function dnsLabel(text: Operand<string>, maxLength = SERVICE_NAME.maxLength): Expr<string> {
  if (!Number.isInteger(maxLength) || maxLength < 10) {
    return expr(invalid(`dnsLabel() got the length ${maxLength}. Give 10 or more, which leaves room for the hash.`));
  }
  return expr(fitName(typed(toNode(text), 'a name', 'string'), { pattern: '^[a-z](-?[a-z0-9])*$', maxLength }));
}
