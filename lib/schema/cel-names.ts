const reserved = new Set(
  (
    'true false null in as break const continue else for function if import let loop package namespace return var ' +
    'void while'
  ).split(' '),
);
const escapes: Readonly<Record<string, string>> = {
  __: '__underscores__',
  '.': '__dot__',
  '-': '__dash__',
  '/': '__slash__',
};

/** How a CRD's rule spells a property. Undefined for a name that CEL cannot reach. */
export function celFieldName(name: string): string | undefined {
  if (reserved.has(name)) return `__${name}__`;
  if (!/^[a-zA-Z_./-][\w./-]*$/.test(name)) return undefined;
  return name.replace(/__|[./-]/g, (found) => escapes[found] ?? found);
}

/** The property that a rule's spelling stands for. */
export function wireFieldName(name: string): string {
  const word = /^__([a-z]+)__$/.exec(name)?.[1];
  if (word !== undefined && reserved.has(word)) return word;
  return name.replace(
    /__(underscores|dot|dash|slash)__/g,
    (found) => Object.keys(escapes).find((key) => escapes[key] === found) ?? found,
  );
}

const literalOrComment =
  /(\/\/.*|\b[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"]*"|'[^']*')|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')/;

/** Splits CEL so that code is at even indexes, and strings and comments at odd ones. */
export function splitCode(source: string): string[] {
  return source.split(literalOrComment);
}

/** Whether the code has a pattern. It spares loading the parser. */
export function codeContains(source: string, pattern: RegExp): boolean {
  return pattern.test(source) && splitCode(source).some((part, index) => index % 2 === 0 && pattern.test(part));
}

export function readsOldSelf(source: string): boolean {
  return codeContains(source, /(?<![.\w])oldSelf\b/);
}
