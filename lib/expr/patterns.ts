import { types } from 'node:util';
import { compilePattern, re2Source } from '../schema/re2';
import { expr, toNode } from './facade';
import { typed } from './field';
import { spanning } from './functions/patterns';
import { call, invalid, literal, literalText, type Node, type PatternFn } from './node';
import type { Text } from './strings';
import type { Expr, Operand, TextFrom } from './types';

/** Gives the number of one of a pattern's groups, if it has that group. */
type Groups = (group: number | string) => number | undefined;

/** A call on a text and a pattern. `more` gives its further arguments. */
function onPattern(fn: PatternFn, text: unknown, pattern: unknown, more: (groups: Groups) => Node[] = () => []) {
  const subject = typed(toNode(text), `given to ${fn}()`, 'string');
  const source = types.isRegExp(pattern) ? re2Source(pattern) : pattern;
  const refused = (problem: string) => call(fn, subject, invalid(`${fn}() ${problem}`));
  if (typeof source !== 'string') {
    return refused(
      'takes a fixed pattern, so that synth can check it. For computed text, use contains() or replace().',
    );
  }
  const compiled = compilePattern(source);
  const fault = compiled instanceof Error ? compiled : compilePattern(spanning(source));
  if (compiled instanceof Error || fault instanceof Error) {
    return refused(
      `got the pattern ${source}, which Go cannot compile (${(fault as Error).message}). ` +
        'Write it in RE2, which has no look-ahead, look-behind or back-reference, and only the flags i, m and s.',
    );
  }
  const groups: Groups = (group) => {
    const number: unknown = typeof group === 'number' ? group : compiled.namedGroups()[group];
    return typeof number === 'number' && number in Array.from({ length: compiled.groupCount() + 1 })
      ? number
      : undefined;
  };
  return call(fn, subject, toNode(source), ...more(groups));
}

/** Whether a pattern matches anywhere in the text. A pattern is a fixed RegExp or string, in the syntax of RE2. */
export function regexTest(text: Operand<string>, pattern: RegExp | string): Expr<boolean> {
  return expr(onPattern('regexTest', text, pattern));
}

/**
 * The first match of a pattern, if there is one.
 *
 * @param group - The number or name of a group to give instead. One that took no part in the match is `""`.
 */
export function regexFind<T extends Text>(
  text: T,
  pattern: RegExp | string,
  group: number | string = 0,
): Expr<TextFrom<T> | undefined> {
  const node = onPattern('regexFind', text, pattern, (groups) => {
    const number = groups(group);
    return [
      number === undefined
        ? invalid(
            `regexFind() asks for the group ${group}, which ${String(pattern)} does not have. ` +
              'Correct the group or the pattern.',
          )
        : literal(number),
    ];
  });
  return expr({ ...node, absence: 'optional' });
}

/**
 * Replaces every match of a pattern.
 *
 * @param replacement - In fixed text, `$1` and `$<name>` are groups, `$&` is the match, and `$$` is a dollar sign. An
 * expression is always plain text.
 */
export function regexReplace<T extends Text, R extends Text>(
  text: T,
  pattern: RegExp | string,
  replacement: R,
): Expr<TextFrom<T | R>> {
  const given = typed(toNode(replacement), 'a replacement', 'string');
  const fixed = literalText(given);
  return expr(
    onPattern('regexReplace', text, pattern, (groups) => [fixed === undefined ? given : goReplacement(fixed, groups)]),
  );
}

/** Go takes `$1x` for the group named 1x, and a group that does not exist for `""`. */
function goReplacement(text: string, groups: Groups): Node {
  const unknown: string[] = [];
  const written = text.replace(/\$(?:\$|&|\d+|<\w+>|\{\w+\})?/g, (reference) => {
    if (reference === '$' || reference === '$$') return '$$';
    const name = reference === '$&' ? '0' : reference.replace(/\W/g, '');
    const number = groups(/^\d+$/.test(name) ? Number(name) : name);
    if (number === undefined) unknown.push(reference);
    return `\${${number ?? 0}}`;
  });
  if (unknown.length === 0) return literal(written);
  return invalid(
    `regexReplace() refers to ${unknown.join(' and ')}, but its pattern has no such group. Write a dollar sign as $$.`,
  );
}
