import { orElse } from '../session';
import { fitsInt64, parseFloat64, parseIntegerLiteral } from './strconv';
import { Time } from './time';
import { float, uint64, type Value } from './values';

const TIMESTAMPS = [
  '2006-1-2T15:4:5.999999999Z07:00',
  '2006-1-2t15:4:5.999999999Z07:00',
  '2006-1-2 15:4:5.999999999',
  '2006-1-2',
];

function timestamp(text: string): Time | undefined {
  for (const layout of /^\d{4}-/.test(text) ? TIMESTAMPS : []) {
    const time = orElse(undefined, () => Time.parse(layout, text));
    if (time) return time;
  }
  return undefined;
}

/** What yaml.v3 makes of an unquoted scalar. Unlike kubectl, it leaves `yes` and `on` as text, and reads dates. */
export function resolvePlain(text: string): Value {
  if (/^(~|null|Null|NULL|)$/.test(text)) return null;
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return /^t/i.test(text);
  if (!/^[-+.\d]/.test(text)) return text;
  if (/^\.(nan|NaN|NAN)$/.test(text)) return NaN;
  if (/^[-+]?\.(inf|Inf|INF)$/.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const bare = text.startsWith('.') ? text : text.replaceAll('_', '');
  const integer = parseIntegerLiteral(bare);
  if (integer !== undefined && fitsInt64(integer)) return integer;
  if (integer !== undefined && /^\d/.test(bare) && integer < 1n << 64n) return uint64(integer);
  const real = /^[-+\d._eE]+$/.test(bare) ? parseFloat64(bare) : undefined;
  return real === undefined ? (timestamp(text) ?? text) : float(real);
}
