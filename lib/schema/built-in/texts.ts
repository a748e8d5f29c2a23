import { isIP } from 'node:net';
import { isDnsLabel, isDnsSubdomain, isLabelValue, isQualifiedName } from '../../kubernetes/names';
import type { Field, TextRule } from '../field';

/** Validations by the name of the definition that each is for. One runs wherever its definition occurs. */
export type Validations = Readonly<Record<string, (field: Field) => void>>;

const CHARACTERS = "no more than 63 alphanumeric characters, '-', '_' or '.', with an alphanumeric one at each end";

export const DNS_LABEL: TextRule = [isDnsLabel, 'must be a DNS label of no more than 63 characters'];
export const DNS_SUBDOMAIN: TextRule = [isDnsSubdomain, 'must be a lowercase RFC 1123 subdomain'];
export const SERVICE_LABEL: TextRule = [
  (text) => isDnsLabel(text) && /^[a-z]/.test(text),
  'must be a DNS label of no more than 63 characters, which starts with a letter',
];
export const QUALIFIED_NAME: TextRule = [isQualifiedName, `name part must be ${CHARACTERS}`];
export const LABEL_VALUE: TextRule = [isLabelValue, `a valid label must be ${CHARACTERS}`];
export const CONFIG_KEY: TextRule = [
  (text) => /^[-.\w]{1,253}$/.test(text) && text !== '.' && !text.startsWith('..'),
  "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
];
export const PORT_NAME: TextRule = [
  (text) => /^(?=.{1,15}$)(?=.*[a-z])[a-z\d]+(-[a-z\d]+)*$/.test(text),
  'must be at most 15 lower-case letters, digits and single dashes, with at least one letter',
];
export const PATH_SEGMENT: TextRule = [(text) => !/[/%]|^\.\.?$/.test(text), "may not contain '/' or '%'"];
export const RELATIVE_PATH: TextRule = [
  (text) => !text.startsWith('/') && !text.split('/').includes('..'),
  "must be a relative path with no '..'",
];

// The API server still accepts leading zeros.
const ipVersion = (text: string) => isIP(text.includes(':') ? text : text.replace(/\b0+(?=\d)/g, ''));

export const IP_ADDRESS: TextRule = [(text) => ipVersion(text) !== 0, 'must be a valid IP address'];
export const CIDR: TextRule = [
  (text) => {
    const [, address = '', bits] = /^(.+)\/(\d+)$/.exec(text.trim()) ?? [];
    return ipVersion(address) !== 0 && Number(bits) <= (ipVersion(address) === 4 ? 32 : 128);
  },
  'must be a valid CIDR value, such as 10.9.8.0/24',
];

/** A port's number, or its name. */
export function port(field: Field): void {
  field.between(1, 65535);
  field.matches(PORT_NAME);
}

/** A count, or a percentage of one. */
export function share(field: Field, most = 100): void {
  field.between(0);
  if (typeof field.value !== 'string') return;
  if (!/^\d+%$/.test(field.text)) field.invalid("must be a number, or digits followed by '%'");
  else if (parseInt(field.text) > most) field.invalid(`must not be greater than ${most}%`);
}

export function notNegative(parent: Field, ...keys: string[]): void {
  for (const key of keys) parent.child(key).between(0);
}
