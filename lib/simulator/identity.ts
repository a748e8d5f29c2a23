import { createHash } from 'node:crypto';
import { goTypeName, type Reference } from '../kubernetes/manifest';

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * A name-based UUID. With no salt it is the one that Crossplane's CLI gives an XR, so both render the same names.
 */
export function uidOf(reference: Reference, salt: string): string {
  const name = [goTypeName(reference), reference.namespace ?? '', reference.name].join('\0') + salt;
  const bytes = createHash('sha1').update(Buffer.alloc(16)).update(name).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** The name that Crossplane gives a composed resource that has none. */
export function generatedName(prefix: string, ownerUid: string, key: string): string {
  const dashed = (text: string) => (text.endsWith('-') ? text : `${text}-`);
  const whole = dashed(prefix);
  const cut = whole.length <= 51 ? whole : `${whole.slice(0, 50)}-`;
  return cut + sha256(ownerUid + key).slice(0, 12);
}

/** A repeatable stream of numbers in [0, 1). */
export function randomStream(seed: string): () => number {
  let block = Buffer.alloc(0);
  let drawn = 0;
  return () => {
    const offset = (drawn % 10) * 6;
    if (offset === 0) block = createHash('sha512').update(`${seed}:${drawn}`).digest();
    drawn += 1;
    return block.readUIntBE(offset, 6) / 2 ** 48;
  };
}
