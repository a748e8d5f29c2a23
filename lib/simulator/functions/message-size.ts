/** What a function takes unless it is told otherwise, and what Crossplane takes from a function. */
export const maxMessageBytes = 4 * 1024 * 1024;

/** A field that is written as a tag, a length and that many bytes. */
function delimited(bytes: number): number {
  return bytes + (bytes < 2 ** 7 ? 2 : bytes < 2 ** 14 ? 3 : bytes < 2 ** 21 ? 4 : 5);
}

/** The size of a value as protobuf writes a `Value`. The few fields of a message around its objects count the same. */
export function messageBytes(value: unknown): number {
  if (typeof value === 'string') return delimited(Buffer.byteLength(value));
  if (typeof value !== 'object' || value === null) return typeof value === 'number' ? 9 : 2;
  let sum = 0;
  for (const [key, item] of Object.entries(value)) {
    const bytes = delimited(messageBytes(item));
    sum += Array.isArray(value) ? bytes : delimited(delimited(Buffer.byteLength(key)) + bytes);
  }
  return delimited(sum);
}

/** More than a value's size, and quicker to work out: a character is at most 3 bytes, and a field's frame at most 29. */
function mostBytes(value: unknown): number {
  if (typeof value === 'string') return 3 * value.length;
  if (typeof value !== 'object' || value === null) return 0;
  let sum = 0;
  if (Array.isArray(value)) for (const item of value) sum += 29 + mostBytes(item);
  else for (const key in value) sum += 29 + 3 * key.length + mostBytes((value as Record<string, unknown>)[key]);
  return sum;
}

export function mayBeLarge(message: object): boolean {
  return mostBytes(message) > maxMessageBytes;
}
