import { reserve, spend, TemplateRefusal } from '../session';
import { fromBytes, rejoin } from './bytes';
import { type Directive, formatInteger, formatReal, formatText, pad } from './fmt-verbs';
import {
  basic,
  bytesOf,
  integerText,
  isDict,
  isList,
  isNil,
  kindOf,
  Scalar,
  sortedKeys,
  Struct,
  typeOf,
} from './values';
import type { Value } from './values';

const PLAIN: Directive = { verb: 'v' };

function badVerb(value: Value, directive: Directive): string {
  const shown = value == null ? '<nil>' : `${typeOf(value)}=${format(value, { ...directive, verb: 'v' }, 0, true)}`;
  return `%!${directive.verb}(${shown})`;
}

export function format(value: Value, directive: Directive, depth: number, raw = false): string {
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
  return typeof value === 'string' ? value : (integerText(value) ?? format(value, PLAIN, 0));
}

/** fmt.Sprint, which puts a space only between two operands that are not strings. */
export function sprint(values: readonly Value[]): string {
  const spaced = (i: number) => i > 0 && kindOf(values[i]) !== 'string' && kindOf(values[i - 1]) !== 'string';
  return rejoin(values.reduce<string>((text, value, i) => text + (spaced(i) ? ' ' : '') + show(value), ''));
}
