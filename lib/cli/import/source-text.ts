import type { Json } from '../../kubernetes/values';

/** A value as TypeScript source. */
export function literal(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const fields = Object.entries(value).map(([name, field]) => `${propertyName(name)}: ${literal(field)}`);
    return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
  }
  const json = JSON.stringify(value).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
  return typeof value === 'string' && !value.includes("'") ? `'${json.slice(1, -1).replaceAll('\\"', '"')}'` : json;
}

/** A field's name as the key of an interface or of an object literal. */
export function propertyName(name: string): string {
  // Written bare or in quotes, this key would set the prototype of a literal.
  if (name === '__proto__') return `[${literal(name)}]`;
  return /^[a-z_$][\w$]*$/i.test(name) ? name : literal(name);
}

/** Any name in PascalCase, with only what an identifier can hold. */
export function pascalCase(name: string): string {
  return name.replace(/(?:^|[^a-z\d]+)([a-z\d]?)/gi, (_match, first: string) => first.toUpperCase());
}

/** The lines of a doc comment, if there is anything to say. The text can neither end the comment nor be read as a tag. */
export function docComment(text: string | undefined, tags: Readonly<Record<string, string | undefined>>): string[] {
  const escape = (raw: string) => raw.replaceAll('*/', '*\\/').replace(/(?<!\w)@|@(?=internal)/g, '&#64;');
  const tagged = Object.entries(tags).flatMap(([tag, value]) =>
    value === undefined ? [] : `@${tag} ${escape(value)}`,
  );
  const body = [escape(text ?? '').trim(), ...tagged].filter((part) => part !== '').join('\n\n');
  if (body === '') return [];
  const lines = body.split(/\r\n|[\n\r\u2028\u2029]/);
  return lines.length === 1 ? [`/** ${body} */`] : ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'];
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
