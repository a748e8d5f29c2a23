// What some expression functions must give, worked out in JavaScript.

export const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

export const padded = (text, length, fill) => fill.repeat(Math.max(length - [...text].length, 0));

/** The bits of a range's prefix. */
function prefixOf(cidr: string): string {
  const [address, length] = cidr.split('/');
  const octets = address.split('.').map((octet) => Number(octet).toString(2).padStart(8, '0'));
  return octets.join('').slice(0, Number(length));
}

const addressOf = (bits: string) =>
  bits
    .padEnd(32, '0')
    .match(/.{8}/g)
    .map((octet) => parseInt(octet, 2))
    .join('.');

const inBits = (number: number, width: number) =>
  width === 0 ? '' : BigInt.asUintN(width, BigInt(number)).toString(2).padStart(width, '0');

export function subnetOf(cidr: string, newBits: number, number: number): string {
  const prefix = prefixOf(cidr) + inBits(number, newBits);
  return `${addressOf(prefix)}/${prefix.length}`;
}

export function hostOf(cidr: string, number: number): string {
  const prefix = prefixOf(cidr);
  return addressOf(prefix + inBits(number, 32 - prefix.length));
}

const isMap = (value) => typeof value === 'object' && !Array.isArray(value);

export function deepMerged(base, top) {
  if (top === undefined) return isMap(base) ? deepMerged({}, base) : base;
  if (!isMap(top)) return top;
  const under = isMap(base) ? base : {};
  const entries = Object.keys({ ...under, ...top }).map((key) => [key, deepMerged(under[key], top[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function yamlLines(value): string[] {
  const isBlock = (one) => typeof one === 'object' && Object.keys(one).length > 0;
  const indented = (lines) => lines.map((line) => `  ${line}`);
  if (!isBlock(value)) {
    const isPlain = /^[a-z/]([\w./-]|:[\w/])*$/i.test(value) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(value);
    const quoted = JSON.stringify(value).replace(/[\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16)}`);
    return [typeof value === 'string' && isPlain ? value : quoted];
  }
  if (Array.isArray(value))
    return value.map(yamlLines).flatMap(([first, ...rest]) => [`- ${first}`, ...indented(rest)]);
  return Object.keys(value)
    .sort(byBytes)
    .flatMap((key) => {
      const [[name], lines] = [yamlLines(key), yamlLines(value[key])];
      if (Buffer.byteLength(name) >= 1000) return [`? ${name}`, `: ${lines[0]}`];
      return isBlock(value[key]) ? [`${name}:`, ...indented(lines)] : [`${name}: ${lines[0]}`];
    });
}

export const yamlOf = (value) => `${yamlLines(value).join('\n')}\n`;
