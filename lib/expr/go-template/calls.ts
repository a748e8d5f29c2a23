import { absenceOf, describe, shapeOf } from '../inspect';
import { argument, type Call, type Fn, literalText, type Node } from '../node';
import { isHarmless, type Printer } from './printer';
import { apply, negated, quote, select } from './syntax';

type Print = (printer: Printer, node: Call) => string;

/** A function that takes our arguments in our order. */
const direct =
  (name: string): Print =>
  (printer, { args }) =>
    apply(name, ...args.map((arg) => printer.print(arg)));

/** A sprig function, which takes its subject last. */
const subjectLast =
  (name: string): Print =>
  (printer, { args }) => {
    const [subject = '', ...rest] = args.map((arg) => printer.print(arg));
    return apply(name, ...rest, subject);
  };

/** Go refuses to compare an integer with a float. */
const ordering =
  (name: string): Print =>
  (printer, { args }) => {
    const integers = args.every((arg) => shapeOf(arg)?.type === 'integer');
    return apply(name, ...args.map((arg) => (integers ? printer.print(arg) : apply('float64', printer.print(arg)))));
  };

const division =
  (name: string): Print =>
  (printer, node) => {
    const dividend = printer.print(argument(node, 0));
    const divisor = printer.once(argument(node, 1));
    if (argument(node, 1).kind !== 'literal') {
      const label = quote(describe(argument(node, 1)));
      printer.failIf(apply('eq', apply('int64', divisor), '0'), 'cannot divide by %s, which is 0.', label);
    }
    return apply(name, dividend, divisor);
  };

/** `and` and `or` stop early, and so must the actions that their later arguments need. */
const shortCircuit =
  (name: 'and' | 'or'): Print =>
  (printer, { args }) => {
    const [head, ...tail] = args.map((arg) => printer.out.defer(() => printer.print(arg)));
    if (!head) return String(name === 'and');
    head.write();
    if (tail.length === 0) return head.code;
    if (tail.every((arg) => !arg.hasActions)) return apply(name, head.code, ...tail.map((arg) => arg.code));
    const result = printer.declare(head.code);
    for (const arg of tail) {
      printer.out.block([
        name === 'and' ? `if ${result}` : `if not ${result}`,
        () => {
          arg.write();
          printer.out.action(`${result} = ${arg.code}`);
        },
      ]);
    }
    return result;
  };

/** A list or map that counts as empty where it is absent. */
function orEmpty(printer: Printer, node: Node, empty: 'list' | 'dict'): string {
  return absenceOf(node) === 'never' ? printer.print(node) : apply('default', empty, printer.print(node));
}

/** Runs an action for each entry of a map, in key order. */
function eachEntry(printer: Printer, map: Node, action: (key: string, value: string) => string): void {
  const source = printer.print(map);
  const [key, value] = [printer.reserve('key'), printer.reserve('value')];
  printer.out.block([`range ${key}, ${value} := ${source}`, () => printer.out.action(action(key, value))]);
}

const HASHED_NAME = `{{- /* A readable prefix, cut to fit, and a hash of what tells this name from others. */}}
{{- $text := regexReplaceAll "[^a-z0-9]+" (lower (first .)) "-" | regexFind "[a-z].*" }}
{{- $text | trunc (int (sub (index . 1) 9)) | trimSuffix "-" | default "x" }}-{{ slice . 2 | join "/" | sha256sum | trunc 8 }}`;

const FIT_NAME = `{{- $text := first . }}
{{- if and (le (len $text) (index . 1)) (regexMatch (last .) $text) }}
  {{- $text }}
{{- else }}
  {{- template "hashedName" list $text (min (index . 1) 63) $text }}
{{- end }}`;

const PRINTERS: Record<Fn, Print> = {
  format(printer, { args }) {
    const dynamic = args.filter((arg) => arg.kind !== 'literal');
    const text = (escape: (part: string) => string) =>
      quote(args.map((arg) => (arg.kind === 'literal' ? escape(String(arg.value)) : '%v')).join(''));
    if (dynamic.length === 0) return text((part) => part);
    // Go prints a large fraction with an exponent; JSON does not.
    const values = dynamic.map((arg) =>
      shapeOf(arg)?.type === 'number' ? apply('toJson', printer.print(arg)) : printer.print(arg),
    );
    return apply(
      'printf',
      text((part) => part.replaceAll('%', '%%')),
      ...values,
    );
  },
  join: subjectLast('join'),
  split: subjectLast('splitList'),
  lower: direct('lower'),
  upper: direct('upper'),
  replace: subjectLast('replace'),
  trim: direct('trim'),
  trimPrefix: subjectLast('trimPrefix'),
  trimSuffix: subjectLast('trimSuffix'),
  // sprig's trunc counts bytes.
  truncate: (printer, node) =>
    apply('printf', `"%.${printer.print(argument(node, 1))}s"`, printer.print(argument(node, 0))),
  sha256: direct('sha256sum'),
  base64: direct('b64enc'),
  fromBase64(printer, node) {
    // b64dec returns its error as the value.
    const text = printer.declare(apply('b64dec', printer.print(argument(node, 0))));
    const label = quote(describe(argument(node, 0)));
    printer.failIf(apply('hasPrefix', '"illegal base64 data at input byte "', text), '%s is not base64.', label);
    return text;
  },
  json: direct('toRawJson'),
  startsWith: subjectLast('hasPrefix'),
  endsWith: subjectLast('hasSuffix'),
  contains: subjectLast('contains'),
  fitName(printer, node) {
    printer.around.define('hashedName', HASHED_NAME);
    printer.around.define('fitName', FIT_NAME);
    return apply('include', '"fitName"', direct('list')(printer, node));
  },
  hashedName(printer, node) {
    printer.around.define('hashedName', HASHED_NAME);
    return apply('include', '"hashedName"', direct('list')(printer, node));
  },
  toInt(printer, node) {
    const text = printer.once(argument(node, 0));
    const isInteger = apply('regexMatch', '"^-?[0-9]{1,15}$"', text);
    printer.failIf(negated(isInteger), '%s is not a whole number.', quote(describe(argument(node, 0))));
    return apply('atoi', text);
  },

  add: direct('add'),
  subtract: direct('sub'),
  multiply: direct('mul'),
  divide: division('div'),
  modulo: division('mod'),
  min: direct('min'),
  max: direct('max'),

  eq(printer, { args }) {
    // Go's eq fails on lists, maps and mixed types, and JSON has none of those troubles.
    const types = args.map((arg) => shapeOf(arg)?.type);
    const known = types.filter((type) => type !== undefined);
    const plain =
      known.every((type) => type === known[0]) &&
      (known[0] === 'integer' ? known.length === 2 : known[0] === 'string' || known[0] === 'boolean') &&
      !args.some((arg) => shapeOf(arg) !== undefined && shapeOf(arg)?.type === undefined);
    return apply('eq', ...args.map((arg) => (plain ? printer.print(arg) : apply('toJson', printer.print(arg)))));
  },
  lt: ordering('lt'),
  lte: ordering('le'),
  gt: ordering('gt'),
  gte: ordering('ge'),
  notBefore: direct('ge'),
  and: shortCircuit('and'),
  or: shortCircuit('or'),
  not: (printer, node) => negated(printer.print(argument(node, 0))),
  isPresent: (printer, node) => apply('ne', printer.print(argument(node, 0)), 'nil'),
  kindOf: direct('kindOf'),
  orElse(printer, node) {
    const otherwise = argument(node, 1);
    // sprig's default replaces 0, false and "" too, which is harmless only if that is the fallback.
    if (
      otherwise.kind === 'literal' &&
      !otherwise.value &&
      shapeOf(argument(node, 0))?.type === shapeOf(otherwise)?.type
    ) {
      return apply('default', printer.print(otherwise), printer.print(argument(node, 0)));
    }
    if (isHarmless(otherwise)) {
      const value = printer.once(argument(node, 0));
      return apply('ternary', value, printer.print(otherwise), apply('ne', value, 'nil'));
    }
    const result = printer.declare(printer.print(argument(node, 0)));
    printer.out.block([`if eq ${result} nil`, () => printer.out.action(`${result} = ${printer.print(otherwise)}`)]);
    return result;
  },
  require(printer, node) {
    const value = printer.once(argument(node, 0));
    const label = quote(describe(argument(node, 0)));
    printer.failIf(apply('eq', value, 'nil'), '%s is absent. Give it a fallback with orElse().', label);
    return value;
  },

  merge(printer, { args }) {
    // sprig's merge skips 0, false and "", and changes its argument.
    const result = printer.declare('dict');
    for (const map of args) {
      if (map.kind === 'object') {
        for (const [key, value] of map.fields) {
          printer.withPresent(value, (code) => printer.out.effect(apply('set', result, quote(key), code)));
        }
      } else if (map.kind !== 'absent') {
        eachEntry(printer, map, (key, value) => `$_ := set ${result} ${key} ${value}`);
      }
    }
    return result;
  },
  // sprig's concat of empty lists is nil, which prints as null.
  concat: (printer, { args }) =>
    apply('default', 'list', apply('concat', ...args.map((arg) => orEmpty(printer, arg, 'list')))),
  flatten(printer, node) {
    const result = printer.declare('list');
    const lists = printer.print(argument(node, 0));
    printer.out.block([`range ${lists}`, () => printer.out.action(`${result} = concat ${result} . | default list`)]);
    return result;
  },
  length: (printer, node) => apply('len', orEmpty(printer, argument(node, 0), 'list')),
  get(printer, node) {
    const key = literalText(argument(node, 1));
    if (key !== undefined && !shapeOf(argument(node, 0))?.nullable)
      return select(printer.print(argument(node, 0)), [key]);
    return apply('index', orEmpty(printer, argument(node, 0), 'dict'), printer.print(argument(node, 1)));
  },
  first: (printer, node) => apply('first', orEmpty(printer, argument(node, 0), 'list')),
  keys: (printer, node) => apply('sortAlpha', apply('keys', orEmpty(printer, argument(node, 0), 'dict'))),
  entries(printer, node) {
    const result = printer.declare('list');
    eachEntry(
      printer,
      argument(node, 0),
      (key, value) => `${result} = append ${result} (dict "key" ${key} "value" ${value})`,
    );
    return result;
  },
  sort: (printer, node) => apply('sortAlpha', orEmpty(printer, argument(node, 0), 'list')),
};

export function printCall(printer: Printer, node: Call): string {
  return PRINTERS[node.fn](printer, node);
}
