import { isIPv4, isIPv6 } from 'node:net';
import { isDnsLabel, isDnsSubdomain } from '../kubernetes/names';

const matching = (pattern: RegExp) => (text: string) => pattern.test(text);
const uuid = (version: string, variant = '[0-9a-f]') =>
  matching(new RegExp(`^[0-9a-f]{8}-?[0-9a-f]{4}-?${version}[0-9a-f]{3}-?${variant}[0-9a-f]{3}-?[0-9a-f]{12}$`, 'i'));

function isDate(text: string): boolean {
  const time = Date.parse(text);
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/.test(time);
}

// The API server still accepts leading zeros here.
const isIp4 = (text: string) => isIPv4(text.replace(/\b0+(?=\d)/g, ''));
const isIp6 = (text: string) => isIPv6(text) && !text.includes('%');

function isCidr(text: string): boolean {
  const [, address = '', bits] = /^(.+)\/(\d+)$/.exec(text) ?? [];
  return isIp4(address) ? Number(bits) <= 32 : isIp6(address) && Number(bits) <= 128;
}

function isHostname(text: string): boolean {
  const labels = text.split('.');
  if (text.length > 255 || labels.some((label) => label.length > 63)) return false;
  if (labels.length === 1) return /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u.test(text);
  return (
    /^\p{L}{2,}$/u.test(labels.pop() ?? '') &&
    labels.every(matching(/^[\d\p{S}\p{L}]([-\d\p{S}\p{L}]*[\d\p{S}\p{L}])?$/u))
  );
}

function isUri(text: string): boolean {
  const [beforeQuery = ''] = text.split('?');
  const authority = /^[a-z][a-z\d+.-]*:\/\/([^/]*)/i.exec(beforeQuery)?.[1] ?? '';
  return (
    /^(\*$|\/|[a-z][a-z\d+.-]*:)/i.test(text) &&
    !/\p{Cc}/u.test(text) &&
    !/%(?![\da-f]{2})/i.test(beforeQuery) &&
    /^([^ ]*@)?(\[[^\]]*\]|[^ #\\^`{|}:]*)(:\d*)?$/.test(authority)
  );
}

const mailbox = /[^\s"(),.:;<>@[\\\]]+(\.[^\s"(),.:;<>@[\\\]]+)*/.source;
const address = `(${mailbox}|"[^"]+")@${mailbox}`;

// The API server ignores dashes in a format's name.
const formats = new Map<string, ((text: string) => boolean) | 'unchecked'>([
  ['bsonobjectid', matching(/^[0-9a-f]{24}$/i)],
  ['byte', matching(/^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=|[A-Za-z\d+/]{4})$/)],
  ['cidr', isCidr],
  ['date', isDate],
  ['datetime', isDateTime],
  ['email', matching(new RegExp(`^\\s*(${address}|[^<>@]*<${address}>)\\s*$`))],
  ['hexcolor', matching(/^#?([0-9a-f]{3}|[0-9a-f]{6})$/i)],
  ['hostname', isHostname],
  ['ipv4', (text) => isIp4(text) || (isIp6(text) && text.includes('.'))],
  ['ipv6', isIp6],
  ['k8slongname', isDnsSubdomain],
  ['k8sshortname', isDnsLabel],
  ['uri', isUri],
  ['uuid', uuid('[0-9a-f]')],
  ['uuid3', uuid('3')],
  ['uuid4', uuid('4', '[89ab]')],
  ['uuid5', uuid('5', '[89ab]')],
  ...['creditcard', 'duration', 'isbn', 'isbn10', 'isbn13', 'mac', 'rgbcolor', 'ssn'].map(
    (name) => [name, 'unchecked'] as const,
  ),
]);

export const isKnownFormat = (format = ''): boolean => formats.has(format.replaceAll('-', ''));

/** Whether the API server takes a string for a format. It ignores the formats that it does not know. */
export function hasFormat(format: string, text: string): boolean | 'unchecked' {
  const test = formats.get(format.replaceAll('-', ''));
  return typeof test === 'function' ? test(text) : (test ?? true);
}
