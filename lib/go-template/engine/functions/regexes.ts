import type * as Re2 from 're2js';
import { loadRe2 } from '../../../schema/re2';
import { cachedByText } from '../cache';
import { fn, type FunctionTable, withMust } from '../go/signature';
import { quote } from '../go/strconv';
import { nil, strings, type Value } from '../go/values';
import { raise, reserve, spend } from '../session';

/** The expression, or Go's account of what is wrong with it. */
const compile = cachedByText(1 << 16, (pattern): Re2.RE2JS | string => {
  try {
    return loadRe2().RE2JS.compile(pattern);
  } catch (error) {
    if (!(error instanceof loadRe2().RE2JSSyntaxException)) throw error;
    const problem = error.getDescription();
    return `error parsing regexp: ${problem}: \`${error.getPattern() ?? (problem.startsWith('trailing') ? '' : pattern)}\``;
  }
});

/** Visits up to `limit` matches. As in Go, an empty match right after another match does not count. */
function eachMatch(regex: Re2.RE2JS, text: string, limit: number, visit: (match: Re2.Matcher) => void): void {
  spend(text.length >> 2);
  const match = regex.matcher(text);
  for (let from = 0, last = -1, count = 0; count !== limit && from <= text.length && match.find(from);) {
    spend(10);
    const end = match.end();
    if (end !== last) {
      visit(match);
      count++;
    }
    from = end > match.start() ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
    last = end;
  }
}

function findAll(regex: Re2.RE2JS, text: string, limit: number): string[] {
  const found: string[] = [];
  eachMatch(regex, text, limit, (match) => found.push(text.slice(match.start(), match.end())));
  return found;
}

function replaceAll(regex: Re2.RE2JS, text: string, replacement: (match: Re2.Matcher) => string): string {
  let out = '';
  let at = 0;
  eachMatch(regex, text, -1, (match) => {
    out += text.slice(at, match.start()) + replacement(match);
    at = match.end();
    reserve(out.length >> 24 ? out.length : 0);
  });
  return out + text.slice(at);
}

// A name runs as far as it can, so `$1x` is the group called 1x, and is empty.
const expand = (regex: Re2.RE2JS, template: string, match: Re2.Matcher): string =>
  template.replace(/\$(?:\$|[\p{L}\p{Nd}_]+|\{[\p{L}\p{Nd}_]+\})/gu, (reference) => {
    if (reference === '$$') return '$';
    const name = reference.replace(/[${}]/g, '');
    const group = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : regex.namedGroups()[name];
    return typeof group === 'number' && group <= regex.groupCount() ? (match.group(group) ?? '') : '';
  });

function split(regex: Re2.RE2JS, text: string, limit: number): Value {
  if (limit === 0) return nil(strings([]));
  if (text === '' && regex.pattern() !== '') return strings(['']);
  const parts: string[] = [];
  let [start, end] = [0, 0];
  eachMatch(regex, text, limit, (match) => {
    if (parts.length === limit - 1) return;
    end = match.start();
    if (match.end() !== 0) parts.push(text.slice(start, end));
    start = match.end();
  });
  return strings(end === text.length ? parts : [...parts, text.slice(start)]);
}

function table(complain: (pattern: string, problem: string) => string): FunctionTable {
  const regex = (pattern: string): Re2.RE2JS => {
    const compiled = compile(pattern);
    return typeof compiled === 'string' ? raise(complain(pattern, compiled)) : compiled;
  };
  return {
    regexMatch: fn(['string', 'string'], (pattern, text) => matches(regex(pattern), text)),
    regexFind: fn(['string', 'string'], (pattern, text) => findAll(regex(pattern), text, 1)[0] ?? ''),
    regexFindAll: fn(['string', 'string', 'int'], (pattern, text, limit) => {
      const found = strings(findAll(regex(pattern), text, Number(limit)));
      return found.length > 0 ? found : nil(found);
    }),
    regexReplaceAll: fn(['string', 'string', 'string'], (pattern, text, template) =>
      replaceAll(regex(pattern), text, (match) => expand(regex(pattern), template, match)),
    ),
    regexReplaceAllLiteral: fn(['string', 'string', 'string'], (pattern, text, literal) =>
      replaceAll(regex(pattern), text, () => literal),
    ),
    regexSplit: fn(['string', 'string', 'int'], (pattern, text, limit) => split(regex(pattern), text, Number(limit))),
  };
}

function matches(regex: Re2.RE2JS | string, text: string): boolean {
  spend(text.length >> 2);
  return typeof regex !== 'string' && regex.test(text);
}

export const regexes: FunctionTable = {
  ...withMust(table((_, problem) => problem)),
  ...table(
    (pattern, problem) => `regexp: Compile(${/[`\n\r]/.test(pattern) ? quote(pattern) : `\`${pattern}\``}): ${problem}`,
  ),
  regexMatch: fn(['string', 'string'], (pattern, text) => matches(compile(pattern), text)),
  regexQuoteMeta: fn(['string'], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
};
