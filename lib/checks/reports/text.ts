/** A number with its noun, such as `1 kind` or `2 kinds`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Text from a manifest, with the control characters that would drive a terminal spelt out. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Text from a manifest, made safe for one line or table cell of Markdown. */
export function markdownText(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|<>&~@#]/g, '\\$&')
    .replaceAll('\n', '<br>');
}

/** Any report, as the commands print JSON. */
export function asJson(report: object): string {
  return `${JSON.stringify(report, null, 2)}\n`;
}
