const token =
  /\(\?[:a-z]*:|\(\?P?<\w+>|\(\?[a-z]+\)|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\\p\{\w+\}|\\.|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gsu;
const characters = Array.from('abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./:@*+ ');

function character(atom: string, variant: number): string {
  if (!/^(\[|\\[a-zA-Z]|\.$)/.test(atom)) return atom.replace(/^\\/, '');
  try {
    const matcher = new RegExp(atom, atom.includes('\\p') ? 'u' : '');
    const matching = characters.filter((one) => matcher.test(one));
    return matching[variant % matching.length] ?? '';
  } catch {
    return '';
  }
}

/**
 * A string that probably matches a pattern: the caller checks. Each `variant` gives another, where the pattern allows.
 *
 * @param stretch - How often to repeat whatever may be repeated.
 */
export function patternExample(pattern: string, variant: number, stretch: number): string {
  const tokens = pattern.match(token) ?? [];
  let position = 0;

  function repetitions(): number {
    const [, symbol, least, comma, most] = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/.exec(tokens[position] ?? '') ?? [];
    if (symbol === undefined && least === undefined) return 1;
    position += 1;
    const min = symbol ? Number(symbol === '+') : Number(least);
    const max = symbol === '?' ? 1 : symbol || (comma && !most) ? Infinity : Number(most || least);
    return Math.max(min, Math.min(max, stretch));
  }

  function alternatives(): string {
    const options = [''];
    for (let next = tokens[position++]; next !== undefined && next !== ')'; next = tokens[position++]) {
      if (next === '|') options.push('');
      if (/^([|^$]|\\[AbBz]|\(\?[a-z]+\))$/.test(next)) continue;
      const piece = next.startsWith('(') ? alternatives() : character(next, variant);
      options.push(((options.pop() ?? '') + piece.repeat(repetitions())).slice(0, 4096));
    }
    return options[variant % options.length] ?? '';
  }
  return alternatives();
}
