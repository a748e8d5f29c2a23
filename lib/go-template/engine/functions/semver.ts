import { fn, type FunctionTable } from '../go/signature';
import { Struct, uint64, type Value } from '../go/values';
import { orElse, raise } from '../session';

// Masterminds/semver's rules, which differ from npm's on partial versions, `!=`, commas and pre-releases.

const LABELS = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;
const version = (number: string) =>
  String.raw`v?(${number})(?:\.(${number}))?(?:\.(${number}))?(?:-(${LABELS}))?(?:\+(${LABELS}))?`;
const VERSION = new RegExp(`^${version(String.raw`\d+`)}$`);
const PARTIAL = version(String.raw`[\d|xX*]+`);
const TERM = String.raw`(?:(!=|>=|=>|<=|=<|~>|[=><~^])\s*)?(${PARTIAL})`;
const TERMS = new RegExp(TERM, 'g');
const CONJUNCTION = new RegExp(String.raw`^\s*${TERM}(?:(?:\s+|\s*,\s*)${TERM})*\s*$`);
const SPAN = new RegExp(String.raw`\s*(${PARTIAL})\s+-\s+(${PARTIAL})\s*`, 'g');

const order = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

function comparePrerelease(left: string, right: string): number {
  if (!left || !right) return order(right, left);
  const [a, b] = [left.split('.'), right.split('.')];
  const at = a.findIndex((label, index) => label !== b[index]);
  const [x, y] = [a[at], b[at]];
  if (x === undefined || y === undefined) return order(a.length, b.length);
  const [xNumeric, yNumeric] = [/^\d+$/.test(x), /^\d+$/.test(y)];
  return xNumeric && yNumeric ? order(BigInt(x), BigInt(y)) : order(yNumeric, xNumeric) || order(x, y);
}

class Version extends Struct {
  readonly major: bigint;
  readonly minor: bigint;
  readonly patch: bigint;
  readonly prerelease: string;
  readonly metadata: string;
  readonly type: string;
  override readonly kind: string;

  constructor(
    private readonly original: string,
    pointer = true,
  ) {
    super();
    [this.type, this.kind] = pointer ? ['*semver.Version', 'ptr'] : ['semver.Version', 'struct'];
    const [, major, minor, patch, prerelease = '', metadata = ''] =
      VERSION.exec(original) ?? raise('invalid semantic version');
    const segment = (digits = '0') =>
      BigInt(digits) >> 64n
        ? raise(`error parsing version segment: strconv.ParseUint: parsing "${digits}": value out of range`)
        : BigInt(digits);
    [this.major, this.minor, this.patch] = [segment(major), segment(minor), segment(patch)];
    if (/(^|\.)0\d+(\.|$)/.test(prerelease)) raise('version segment starts with 0');
    [this.prerelease, this.metadata] = [prerelease, metadata];
  }

  compare(other: Version): number {
    const numbers = order(this.major, other.major) || order(this.minor, other.minor) || order(this.patch, other.patch);
    return numbers || comparePrerelease(this.prerelease, other.prerelease);
  }

  text(): string {
    const { major, minor, patch, prerelease, metadata } = this;
    return `${major}.${minor}.${patch}${prerelease && '-'}${prerelease}${metadata && '+'}${metadata}`;
  }

  json(): Value {
    return this.text();
  }

  methods(): FunctionTable {
    const { major, minor, patch, prerelease, metadata, original } = this;
    const comparison = (result: (sign: number) => Value) =>
      fn(['*semver.Version'], (other) => result(this.compare(other as Version)));
    const next = (...numbers: bigint[]) =>
      fn([], () => new Version((original.startsWith('v') ? 'v' : '') + numbers.join('.'), false));
    return {
      Major: fn([], () => uint64(major)),
      Minor: fn([], () => uint64(minor)),
      Patch: fn([], () => uint64(patch)),
      Prerelease: fn([], () => prerelease),
      Metadata: fn([], () => metadata),
      Original: fn([], () => original),
      String: fn([], () => this.text()),
      Compare: comparison(BigInt),
      Equal: comparison((sign) => sign === 0),
      LessThan: comparison((sign) => sign < 0),
      LessThanEqual: comparison((sign) => sign <= 0),
      GreaterThan: comparison((sign) => sign > 0),
      GreaterThanEqual: comparison((sign) => sign >= 0),
      IncMajor: next(major + 1n, 0n, 0n),
      IncMinor: next(major, minor + 1n, 0n),
      IncPatch: next(major, minor, prerelease ? patch : patch + 1n),
    };
  }
}

interface Term {
  readonly operator: string;
  readonly bound: Version;
  /** How many of the three numbers were written. */
  readonly given: number;
}

function parseTerm([, operator = '', whole = '', major, minor, patch, prerelease]: RegExpMatchArray): Term {
  const numbers = [major, minor, patch];
  const given = [...numbers, undefined].findIndex((number) => number === undefined || /^[xX*]$/.test(number));
  const filled = numbers.map((number, index) => (index < given ? number : '0')).join('.');
  const bound = orElse(
    undefined,
    () => new Version(given === 3 ? whole : filled + (prerelease ? `-${prerelease}` : '')),
  );
  return { operator, given, bound: bound ?? raise('constraint parser error') };
}

function satisfies(candidate: Version, { operator, bound, given }: Term): boolean {
  const sign = candidate.compare(bound);
  const [major, minor] = [order(candidate.major, bound.major), order(candidate.minor, bound.minor)];
  const unbounded = given !== 1 && given !== 2 && bound.major + bound.minor + bound.patch === 0n;
  const tilde = sign >= 0 && (unbounded || (major === 0 && (minor === 0 || given === 1)));
  switch (operator) {
    case '!=':
      if (given === 1) return major !== 0;
      return given === 2 ? !!(major || minor || comparePrerelease(candidate.prerelease, bound.prerelease)) : sign !== 0;
    case '>':
      return (given === 1 ? major : given === 2 ? major || minor : sign) > 0;
    case '<':
      return sign < 0;
    case '>=':
    case '=>':
      return sign >= 0;
    case '<=':
    case '=<':
      return (given === 3 ? sign : given === 1 ? major : major || minor) <= 0;
    case '~':
    case '~>':
      return tilde;
    case '^':
      if (sign < 0 || major !== 0) return false;
      if (bound.major > 0n || given === 1) return true;
      return minor === 0 && (bound.minor > 0n || given === 2 || candidate.patch === bound.patch);
    default:
      return given === 3 ? sign === 0 : tilde;
  }
}

export const versions: FunctionTable = {
  semver: fn(['string'], (text) => new Version(text)),
  semverCompare: fn(['string', 'string'], (constraint, text) => {
    const alternatives = constraint
      .replace(SPAN, '>= $1, <= $7 ')
      .split('||')
      .map((part) =>
        CONJUNCTION.test(part) ? [...part.matchAll(TERMS)].map(parseTerm) : raise(`improper constraint: ${part}`),
      );
    const candidate = new Version(text);
    return alternatives.some(
      (terms) =>
        (!candidate.prerelease || terms.some(({ bound }) => bound.prerelease)) &&
        terms.every((term) => satisfies(candidate, term)),
    );
  }),
};
