import type * as Cel from '@bufbuild/cel';
import { codeContains, splitCode } from './cel-names';

export type CelExpr = ReturnType<typeof Cel.parse>['expr'];

let library: typeof Cel | undefined;

export function loadCel(): typeof Cel {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- importing the library must not load CEL
  return (library ??= require('@bufbuild/cel') as typeof Cel);
}

let standard: Cel.CelEnv | undefined;

/** CEL as the library has it, with none of our functions. */
export const standardEnv = (): Cel.CelEnv => (standard ??= loadCel().celEnv());

/** The parser lacks `a.?b`, so that is read as a call of this method. */
export const optionalSelect = '__optionalSelect';

export type Parsed = { readonly expr: CelExpr } | { readonly error: string } | { readonly unsupported: string };

/** A fresh tree, which the caller may change. */
export function parseCel(source: string): Parsed {
  if (codeContains(source, /[[{,]\s*\?/)) return { unsupported: 'optional indexes and entries' };
  const plain = splitCode(source)
    .map((part, index) => (index % 2 === 0 ? part.replace(/\.\?\s*(\w+)/g, `.${optionalSelect}("$1")`) : part))
    .join('');
  const { parse } = loadCel();
  try {
    return { expr: parse(plain).expr };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

export function childrenOf({ exprKind: node }: CelExpr): CelExpr[] {
  const present = (...all: (CelExpr | undefined)[]) => all.filter((one) => one !== undefined);
  switch (node.case) {
    case 'selectExpr':
      return present(node.value.operand);
    case 'callExpr':
      return present(node.value.target, ...node.value.args);
    case 'listExpr':
      return node.value.elements;
    case 'structExpr':
      return node.value.entries.flatMap(({ keyKind, value }) =>
        present(keyKind.case === 'mapKey' ? keyKind.value : undefined, value),
      );
    case 'comprehensionExpr': {
      const { iterRange, accuInit, loopCondition, loopStep, result } = node.value;
      return present(iterRange, accuInit, loopCondition, loopStep, result);
    }
    case 'constExpr':
    case 'identExpr':
    case undefined:
      return [];
  }
}

/** The value of a string literal. */
export function textOf(expr: CelExpr | undefined): string | undefined {
  const constant = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === 'stringValue' ? constant.value : undefined;
}

const namespaces = new Set(['sets', 'optional', 'format', 'ip', 'strings', 'lists', 'math', 'cel', 'base64']);

/** A call's name and operands. `sets.contains(a, b)` parses as a method of `sets`, and is not one. */
export function callOf({ exprKind: node }: CelExpr): { name: string; operands: CelExpr[] } | undefined {
  if (node.case !== 'callExpr') return undefined;
  const { target, args, function: name } = node.value;
  const prefix = target?.exprKind.case === 'identExpr' ? target.exprKind.value.name : '';
  // `ip` is as likely a loop's variable.
  const qualified = namespaces.has(prefix) && (prefix !== 'ip' || name === 'isCanonical');
  return qualified
    ? { name: `${prefix}.${name}`, operands: args }
    : { name, operands: target ? [target, ...args] : args };
}

/** The functions that an expression calls by name, operators aside. */
export function functionsOf(expr: CelExpr): string[] {
  const call = callOf(expr);
  const named = call && (/^[a-z]/i.test(call.name) || call.name === optionalSelect) ? [call.name] : [];
  return [...new Set([...named, ...(call?.operands ?? childrenOf(expr)).flatMap(functionsOf)])];
}

const typeNames = new Set('int uint double bool string bytes list map null_type type google'.split(' '));

/** The variables that an expression needs from outside. */
export function variablesOf(expr: CelExpr): string[] {
  const node = expr.exprKind;
  if (node.case === 'identExpr') return typeNames.has(node.value.name) ? [] : [node.value.name];
  const call = callOf(expr);
  let names = (call?.operands ?? childrenOf(expr)).flatMap(variablesOf);
  if (node.case === 'comprehensionExpr') {
    const { iterVar, accuVar, iterRange } = node.value;
    names = [
      ...names.filter((name) => name !== iterVar && name !== accuVar),
      ...(iterRange ? variablesOf(iterRange) : []),
    ];
  } else if (call && macros.has(call.name)) {
    const bound = call.operands
      .slice(0, 3)
      .flatMap(({ exprKind }, index) =>
        exprKind.case === 'identExpr' && index > 0 && index < call.operands.length - 1 ? [exprKind.value.name] : [],
      );
    names = names.filter((name) => !bound.includes(name));
  }
  return [...new Set(names)];
}

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Macros of Kubernetes that the parser leaves as calls. */
const macros = words(
  'all exists exists_one existsOne transformList transformMap transformMapEntry sortBy optMap optFlatMap',
);

/** What every CEL environment has. */
export const standardFunctions = words(`
  size contains startsWith endsWith matches int uint double bool string bytes dyn type timestamp duration
  getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek getHours getMinutes getSeconds getMilliseconds`);

/** What the API server adds for a CRD's rules. We evaluate a part of it. */
export const kubernetesFunctions = words(`
  charAt indexOf lastIndexOf lowerAscii upperAscii replace split join substring trim format strings.quote find findAll
  isSorted sum min max slice flatten sort distinct reverse first last lists.range
  sets.contains sets.equivalent sets.intersects
  quantity isQuantity isInteger asInteger asApproximateFloat sign add sub isLessThan isGreaterThan compareTo
  url isURL getScheme getHost getHostname getPort getEscapedPath getQuery
  ip isIP ip.isCanonical family isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast
  cidr isCIDR containsIP containsCIDR masked prefixLength semver isSemver major minor patch validate
  format.named format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName format.labelValue
  format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix format.uri format.uuid format.byte
  format.date format.datetime
  optional.of optional.ofNonZeroValue optional.none optional.unwrap unwrapOpt hasValue value or orValue
  ${optionalSelect} ${[...macros].join(' ')}`);

const booleanCalls = words(`
  _==_ _!=_ _<_ _<=_ _>_ _>=_ _&&_ _||_ !_ @in bool contains startsWith endsWith matches isSorted isQuantity isInteger
  isLessThan isGreaterThan isURL isIP isCIDR isSemver containsIP containsCIDR hasValue all exists exists_one existsOne
  sets.contains sets.equivalent sets.intersects`);

/** Whether CEL's checker gives an expression the type bool when nothing is known of its variables. */
export function isBoolean(expr: CelExpr | undefined): boolean {
  const node = expr?.exprKind;
  switch (node?.case) {
    case 'constExpr':
      return node.value.constantKind.case === 'boolValue';
    case 'selectExpr':
      return node.value.testOnly;
    case 'comprehensionExpr':
      return isBoolean(node.value.accuInit) || isBoolean(node.value.result);
    case 'callExpr': {
      const { name = '', operands = [] } = (expr && callOf(expr)) ?? {};
      return name === '_?_:_' ? operands.slice(1).every(isBoolean) : booleanCalls.has(name);
    }
    case 'identExpr':
    case 'listExpr':
    case 'structExpr':
    case undefined:
      return false;
  }
}
