/** What Kubernetes' own CRDs give a quantity. */
export const quantityPattern =
  '^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?[0-9]+))?$';

const decimalSuffixes = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];

/** A quantity in billionths, rounded away from zero as Kubernetes rounds it. Undefined when it is not one. */
export function parseQuantity(text: string): bigint | undefined {
  const parts = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:([KMGTPE])i|[eE]([+-]?\d{1,3})|([numkMGTPE]?))$/.exec(text);
  if (!parts) return undefined;
  const [, sign, whole = '', fraction = '', binary, exponent, decimal] = parts;
  const power = decimal === undefined ? Number(exponent ?? 0) : (decimalSuffixes.indexOf(decimal) - 3) * 3;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? 'KMGTPE'.indexOf(binary) + 1 : 0);
  const shift = power + 9 - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const size = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === '-' ? -size : size;
}
