import type * as Re2 from 're2js';

let library: typeof Re2 | undefined;

/** Go's regular expressions. CEL's `matches` is given them too, in place of the cut-down copy that CEL brings. */
export function loadRe2(): typeof Re2 {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- importing the library must not load RE2
  return (library ??= require('re2js') as typeof Re2);
}

/** A JavaScript pattern in RE2's spelling, with its flags. */
export function re2Source(expression: RegExp): string {
  const flags = expression.flags.replace(/[dgu]/g, '');
  const source = expression.source.replace(/\\(?:u\{([\da-f]+)\}|u([\da-f]{4})|(\/)|[^])/gi, (...found: string[]) => {
    const [escape, braced, plain, slash] = found as (string | undefined)[];
    const code = braced ?? plain;
    return code === undefined ? (slash ?? escape ?? '') : `\\x{${code}}`;
  });
  return flags === '' ? source : `(?${flags})${source}`;
}

const compiled = new Map<string, Re2.RE2JS | Error>();

/** A pattern as Go reads it, or the reason why Go refuses it. */
export function compilePattern(pattern: string): Re2.RE2JS | Error {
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
