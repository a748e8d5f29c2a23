import { createHash } from 'node:crypto';
import { cases } from '../../../go-template/engine/functions/cases';
import { adler32, decodeBase64 } from '../../../go-template/engine/functions/encodings';
import { fromBytes, toBuffer } from '../../../go-template/engine/go/bytes';
import { encodeJson } from '../../../go-template/engine/go/json';
import { sprintf } from '../../../go-template/engine/go/printf';
import { isList, type Value } from '../../../go-template/engine/go/values';
import { compilePattern } from '../../../schema/re2';
import { Fatal } from '../responses';
import type { StringTransform } from './input';

const show = (value: Value) => sprintf('%v', [value]);

/** The groups of the first match, from the whole match on. */
export function firstMatch(pattern: string, text: string): string[] | undefined {
  const regex = compilePattern(pattern);
  if (regex instanceof Error) throw new Fatal(`could not compile regexp: ${regex.message}`);
  const match = regex.matcher(text);
  if (!match.find()) return undefined;
  return Array.from({ length: match.groupCount() + 1 }, (_, group) => match.group(group) ?? '');
}

function convertedText(conversion: string, input: Value): Value {
  const hashed = typeof input === 'string' ? input : encodeJson(input);
  if (conversion.startsWith('ToSha')) return createHash(conversion.slice(2)).update(toBuffer(hashed)).digest('hex');
  if (conversion === 'ToAdler32') return adler32(hashed);
  if (conversion === 'ToJson') return encodeJson(input);
  if (conversion === 'ToBase64') return toBuffer(show(input)).toString('base64');
  if (conversion !== 'FromBase64') return cases[conversion === 'ToUpper' ? 'upper' : 'lower']?.call(show(input));
  const { bytes, fault } = decodeBase64(show(input));
  if (fault !== undefined) throw new Fatal(`string is not valid base64: illegal base64 data at input byte ${fault}`);
  return fromBytes(bytes.toString('latin1'));
}

export function transformedText(transform: StringTransform, input: Value): Value {
  const { type, fmt = '', convert = '', trim = '', regexp, join, replace } = transform;
  const text = show(input);
  if (type === 'Format') return sprintf(fmt, [input]);
  if (type === 'Convert') return convertedText(convert, input);
  if (type === 'TrimPrefix') return text.startsWith(trim) ? text.slice(trim.length) : text;
  if (type === 'TrimSuffix') return text.endsWith(trim) ? text.slice(0, text.length - trim.length) : text;
  if (type === 'Replace') return text.split(replace?.search ?? '').join(replace?.replace ?? '');
  if (type === 'Join') {
    if (!isList(input)) throw new Fatal('could not parse input array');
    // The function ends with a separator, and then cuts off only its last byte.
    const { separator = '' } = join ?? {};
    return input.length === 0 ? '' : input.map(show).join(separator) + separator.slice(0, -1);
  }
  const { match = '', group = 0 } = regexp ?? {};
  const found = firstMatch(match, text)?.[group];
  if (found === undefined) throw new Fatal(`regexp ${JSON.stringify(match)} had no matches for group ${group}`);
  return found;
}
