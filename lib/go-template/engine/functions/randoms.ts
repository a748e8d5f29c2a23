import type * as Bcrypt from 'bcryptjs' with { 'resolution-mode': 'import' };
import { replaceStrayBytes, runes, toBytes } from '../go/bytes';
import { fn, type FunctionTable, variadic } from '../go/signature';
import { LIMITS, raise, randomBelow, session, shuffle, spend } from '../session';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));

function draw(alphabet: string, count: number): string {
  spend(Math.max(count, 0) * 4);
  return Array.from({ length: count }, () => alphabet.charAt(randomBelow(alphabet.length))).join('');
}

function secret(text: string): string {
  if (text) session.generated.push(text);
  return text;
}

const generator = (alphabet: string) => fn(['int'], (count) => secret(draw(alphabet, Number(count))));
const randomHex = (count: number): string => draw(`${DIGITS}abcdef`, count);

function bcrypt(password: string): string {
  if (toBytes(password).length > 72)
    return 'failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes';
  spend(LIMITS.steps / 50);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few templates need it
  const { hashSync } = require('bcryptjs') as typeof Bcrypt;
  return secret(hashSync(password, `$2a$10$${draw(`./${LETTERS}${DIGITS}`, 21)}e`));
}

export const randoms: FunctionTable = {
  randAlphaNum: generator(LETTERS + DIGITS),
  randAlpha: generator(LETTERS),
  randNumeric: generator(DIGITS),
  randAscii: generator(PRINTABLE),
  randBytes: fn(['int'], (count) => {
    if (count < 0) raise('runtime error: makeslice: len out of range');
    return secret(Buffer.from(randomHex(2 * Number(count)), 'hex').toString('base64'));
  }),
  randInt: fn(['int', 'int'], (least, past) =>
    past > least ? least + BigInt(randomBelow(Number(past - least))) : raise('invalid argument to Intn'),
  ),
  randomChoice: variadic(
    [],
    'string',
    (...choices) => choices[randomBelow(choices.length)] ?? raise('invalid argument to Intn'),
  ),
  uuidv4: fn([], () =>
    secret(`${randomHex(8)}-${randomHex(4)}-4${randomHex(3)}-${draw('89ab', 1)}${randomHex(3)}-${randomHex(12)}`),
  ),
  shuffle: fn(['string'], (text) => {
    spend(text.length);
    return shuffle(runes(replaceStrayBytes(text))).join('');
  }),
  bcrypt: fn(['string'], bcrypt),
  htpasswd: fn(['string', 'string'], (user, password) =>
    user.includes(':') ? `invalid username: ${user}` : `${user}:${bcrypt(password)}`,
  ),
};
