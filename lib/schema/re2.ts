import type * as Re2 from 're2js';

let library: typeof Re2 | undefined;

/** Go's regular expressions. CEL's `matches` is given them too, in place of the cut-down copy that CEL brings. */
export function loadRe2(): typeof Re2 {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- importing the library must not load RE2
  return (library ??= require('re2js') as typeof Re2);
}

const compiled = new Map<string, Re2.RE2JS | Error>();

/** A pattern as Go reads it, or the reason why Go refuses it. */
export function compilePattern(pattern: string): { test(text: string): boolean } | Error {
  let result = compiled.get(pattern);
  if (!result) {
    const { RE2JS } = loadRe2();
    try {
      result = RE2JS.compile(pattern);
    } catch (error) {
      result = new Error((error as Error).message);
    }
    compiled.set(pattern, result);
  }
  return result;
}
