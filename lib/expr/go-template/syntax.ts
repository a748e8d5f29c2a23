const IDENTIFIER = /^[A-Za-z_]\w*$/;

/** A double-quoted string that Go, JSON and YAML all read alike. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u00a0\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Splits code at the spaces that are outside brackets and strings. */
function words(code: string): string[] {
  const found = [''];
  let depth = 0;
  for (const [token] of code.matchAll(/"(?:[^"\\]|\\.)*"|[() ]|[^"() ]+/g)) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (token === ' ' && depth === 0) found.push('');
    else found.push(`${found.pop() ?? ''}${token}`);
  }
  return found;
}

/** Code as a function's argument: in brackets, unless it is one word. */
export function operand(code: string): string {
  const isCall = /^[\w$.]+ /.test(code);
  return isCall || (code.includes(' ') && words(code).length > 1) ? `(${code})` : code;
}

const WIDTH = 120;

/** Breaks long code into lines, so that a change to one argument is a change to one line. */
export function wrap(code: string, indent: number, start = indent): string {
  if (start + code.length <= WIDTH) return code;
  const all = words(code);
  const isGroup = (word: string) => word.startsWith('(') && word.endsWith(')');
  const dict = all[1] === ':=' ? 2 : 0;
  // A dict's value stays beside its key.
  const isValue = (index: number) => all[dict] === 'dict' && index > dict && (index - dict) % 2 === 0;
  const isListOfGroups = all[dict] !== 'dict' && all.filter(isGroup).length > 1;

  let text = '';
  let column = start;
  let inner = indent;
  for (const [index, word] of all.entries()) {
    const width = word.length + (isValue(index + 1) ? (all[index + 1]?.length ?? 0) : 0);
    const breaks =
      index > 0 && !isValue(index) && (isGroup(word) ? isListOfGroups || column + 30 > WIDTH : column + width > WIDTH);
    if (breaks) inner = column = indent + 4;
    const part = isGroup(word) ? `(${wrap(word.slice(1, -1), inner, column + 1)})` : word;
    text += (index === 0 ? '' : breaks ? `\n${' '.repeat(inner)}` : ' ') + part;
    column = part.includes('\n') ? part.length - part.lastIndexOf('\n') : column + part.length + 1;
  }
  return text;
}

export function apply(fn: string, ...args: string[]): string {
  return [fn, ...args.map(operand)].join(' ');
}

/** Reads a path of fields. A missing one on the way gives nil, not an error. */
export function select(base: string, path: readonly string[]): string {
  return path.reduce((code, key) => {
    if (!IDENTIFIER.test(key)) return apply('index', `${code} | default dict`, quote(key));
    return code === 'dict' ? `(dict).${key}` : `${operand(code)}.${key}`;
  }, base);
}

/** The opposite of code that gives a bool. */
export function negated(code: string): string {
  if (/^not \$[\w.]+$/.test(code)) return code.slice('not '.length);
  if (/^not \(.*\)$/.test(code) && words(code).length === 2) return code.slice('not ('.length, -1);
  if (/^(eq|ne) /.test(code) && !code.includes('|')) return `${code.startsWith('eq') ? 'ne' : 'eq'}${code.slice(2)}`;
  return apply('not', code);
}

/** A variable named after a key, such as `$readReplica` for `read-replica`, that is not taken. */
export function variableFor(key: string, isTaken: (variable: string) => boolean): string {
  const name = key.replace(/[^A-Za-z0-9]+(.?)/g, (_, next: string) => next.toUpperCase());
  const base = `$${/^[A-Za-z]/.test(name) ? name : `v${name}`}`;
  let variable = base;
  for (let suffix = 2; isTaken(variable); suffix++) variable = `${base}${suffix}`;
  return variable;
}
