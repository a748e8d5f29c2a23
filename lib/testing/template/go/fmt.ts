import { reserve, spend, TemplateRefusal } from '../session';
import { fromBytes, rejoin } from './bytes';
import { type Directive, formatInteger, formatReal, formatText, pad } from './fmt-verbs';
import { basic, bytesOf, isDict, isList, isNil, kindOf, Scalar, sortedKeys, Struct, typeOf } from './values';
import type { Value } from './values';

const PLAIN: Directive = { verb: 'v' };

function badVerb(value: Value, directive: Directive): string {
  const shown = value == null ? '<nil>' : `${typeOf(value)}=${format(value, { ...directive, verb: 'v' }, 0, true)}`;
  return `%!${directive.verb}(${shown})`;
}

function format(value: Value, directive: Directive, depth: number, raw = false): string {
  const { verb, syntax } = directive;
  if (value == null) {
    if (depth > 0) return syntax ? 'interface {}(nil)' : '<nil>';
    return verb === 'v' || verb === 'T' ? pad('<nil>', directive) : badVerb(value, directive);
  }
  if (verb === 'T') return formatText(typeOf(value), { ...directive, verb: 's' }) ?? '';
  if (verb === 'p' && /map|slice|ptr/.test(kindOf(value))) throw new TemplateRefusal('%p prints a memory address.');
  if (verb === 'p' || verb === 'w') return badVerb(value, directive);

  const described = value instanceof Struct ? value.text() : value instanceof Scalar ? value.text : undefined;
  if (described !== undefined && !syntax && !raw && 'vsxXq'.includes(verb)) {
    return formatText(described, directive) ?? '';
  }
  const plain = basic(value);
  if (typeof plain === 'object') return formatComposite(plain, directive, depth, raw);
  let text;
  if (typeof plain === 'string') text = formatText(plain, directive);
  else if (typeof plain === 'bigint') text = formatInteger(plain, kindOf(value).startsWith('u'), directive);
  else if (typeof plain === 'number') text = formatReal(plain, directive);
  else if (verb === 't' || verb === 'v') text = pad(String(plain), directive);
  return text ?? badVerb(value, directive);
}

function formatComposite(value: Value, directive: Directive, depth: number, raw: boolean): string {
  const { syntax, names, verb } = directive;
  const bytes = bytesOf(value);
  if (bytes !== undefined && 'sqxX'.includes(verb)) return formatText(fromBytes(bytes), directive) ?? '';
  const inner = (item: Value) => format(item, directive, depth + 1, raw);
  let parts: string[] = [];
  if (isList(value)) parts = value.map(inner);
  else if (isDict(value)) parts = sortedKeys(value).map((key) => `${inner(key)}:${inner(value[key])}`);
  else if (value instanceof Struct) {
    if (syntax || raw || !'vsqxX'.includes(verb)) {
      throw new TemplateRefusal(`this use of %${verb} prints the private fields of a ${value.type}.`);
    }
    parts = Object.entries(value.fields).map(([name, field]) => (names ? `${name}:` : '') + inner(field));
  }
  spend(parts.length);
  reserve(parts.reduce((length, part) => length + part.length, 0));
  if (syntax) {
    const type = bytes !== undefined && depth === 0 ? '[]byte' : typeOf(value);
    return type + (isNil(value) ? '(nil)' : `{${parts.join(', ')}}`);
  }
  return value instanceof Struct ? `{${parts.join(' ')}}` : `${isList(value) ? '' : 'map'}[${parts.join(' ')}]`;
}

/** %v */
export function show(value: Value): string {
  return typeof value === 'string' ? value : format(value, PLAIN, 0);
}

/** fmt.Sprint, which puts a space only between two operands that are not strings. */
export function sprint(values: readonly Value[]): string {
  const spaced = (i: number) => i > 0 && kindOf(values[i]) !== 'string' && kindOf(values[i - 1]) !== 'string';
  return rejoin(values.reduce<string>((text, value, i) => text + (spaced(i) ? ' ' : '') + show(value), ''));
}

const MAX_WIDTH = 1e6;

export function sprintf(pattern: string, values: readonly Value[]): string {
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
    const verb = take(/./suy);
    const [sharp, plus, minus, space, zero] = ['#', '+', '-', ' ', '0'].map((flag) => flags.includes(flag));
    const common = { verb, width, precision, minus, space, zero };
    return verb === 'v' || verb === 'w' ? { ...common, syntax: sharp, names: plus } : { ...common, sharp, plus };
  };

  for (let percent; (percent = pattern.indexOf('%', state.at)) >= 0;) {
    state.out += pattern.slice(state.at, percent);
    state.at = percent + 1;
    const simple = pattern.charAt(state.at);
    const value = values[state.next];
    if (typeof value === 'string' && (simple === 's' || simple === 'v')) {
      state.out += value;
      state.at++;
      state.next++;
      continue;
    }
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
  reserve(state.out.length);
  return rejoin(state.out);
}
