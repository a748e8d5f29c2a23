import type * as Re2 from '@bufbuild/re2';

const compiled = new Map<string, Re2.RE2JS | Error>();

/** A pattern as Go reads it, or the reason why Go refuses it. */
export function compilePattern(pattern: string): { test(text: string): boolean } | Error {
  let result = compiled.get(pattern);
  if (!result) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- importing the library must not load RE2
    const { RE2JS } = require('@bufbuild/re2') as typeof Re2;
    try {
      result = RE2JS.compile(pattern);
    } catch (error) {
      result = new Error((error as Error).message);
    }
    compiled.set(pattern, result);
  }
  return result;
}
