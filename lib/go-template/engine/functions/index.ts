import { fn, type FunctionTable, variadic } from '../go/signature';
import type { GoFunction } from '../go/values';
import { TemplateRefusal } from '../session';
import { builtins } from './builtins';
import { cases } from './cases';
import { crossplane } from './crossplane';
import { dates } from './dates';
import { dicts } from './dicts';
import { encodings } from './encodings';
import { lists } from './lists';
import { maths } from './maths';
import { paths } from './paths';
import { randoms } from './randoms';
import { regexes } from './regexes';
import { versions } from './semver';
import { texts } from './texts';
import { types } from './types';
import { urls } from './urls';

/** The real function has these. A template that names one parses, and is refused if it reaches the call. */
export const UNSUPPORTED = [
  'buildCustomCert',
  'decryptAES',
  'derivePassword',
  'encryptAES',
  'genCA',
  'genCAWithKey',
  'genPrivateKey',
  'genSelfSignedCert',
  'genSelfSignedCertWithKey',
  'genSignedCert',
  'genSignedCertWithKey',
  'getHostByName',
];

const refusals: FunctionTable = Object.fromEntries(
  UNSUPPORTED.map((name) => [name, variadic([], 'value', () => refuse(name))]),
);

function refuse(name: string): never {
  throw new TemplateRefusal(`the function ${name} is not supported.`);
}

// These three steer the evaluation, so the compiler runs them, and only their signatures count.
const special: FunctionTable = {
  and: variadic(['value'], 'value', () => null),
  or: variadic(['value'], 'value', () => null),
  include: fn(['string', 'any'], () => null),
};

export const FUNCTIONS: ReadonlyMap<string, GoFunction> = new Map(
  [
    special,
    builtins,
    crossplane,
    texts,
    cases,
    lists,
    dicts,
    maths,
    regexes,
    encodings,
    types,
    dates,
    versions,
    paths,
    urls,
    randoms,
    refusals,
  ].flatMap((table) => Object.entries(table)),
);

export const isFunction = (name: string): boolean => FUNCTIONS.has(name);
export const functionNamed = (name: string): GoFunction => FUNCTIONS.get(name) ?? refuse(name);
