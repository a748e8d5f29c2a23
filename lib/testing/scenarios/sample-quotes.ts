import { leavesOf } from '../../kubernetes/field-path';
import type { Manifest } from '../../kubernetes/manifest';
import type { Definition } from '../../simulator/xrd';

/** Whether a message quotes a text that was made up for a sample. One that the XRD itself lists is as real as any. */
export function quotesSampleValue(sample: Manifest, xrd: Definition, message: string): boolean {
  const listed = leavesOf(xrd.spec.versions).flatMap(([path, value]) =>
    path.some((step) => step === 'enum' || step === 'default' || step === 'example') ? [value] : [],
  );
  const quoted = message.match(/"[^"]*"/g) ?? [];
  const own = leavesOf(sample.spec).flatMap(([path, value]) => [value, ...(path.length > 1 ? path.slice(-1) : [])]);
  const isIn = (text: string) =>
    text === '' ? /Required value|""/.test(message) : quoted.some((one) => one.includes(text));
  return own.some((value) =>
    typeof value === 'string'
      ? !listed.includes(value) && isIn(value)
      : typeof value === 'number' && !listed.includes(value) && message.includes(`value: ${value}:`),
  );
}
