import { YAMLException, load } from 'js-yaml';
import type { Json } from '../kubernetes/values';
import { type AliasAllowance, UnusableYaml, dialectFor, expand } from './dialect';
import { InputError } from './input-error';
import { MAX_ALIAS_BYTES, MAX_NESTING } from './limits';

/** The text of one document, and the line of its file, counted from 1, on which that text starts. */
export interface DocumentSource {
  readonly text: string;
  readonly line: number;
}

/** YAML that cannot be read or used, with the line of the fault. */
export class YamlError extends InputError {
  constructor(
    readonly reason: string,
    readonly line: number,
    file?: string,
  ) {
    super(`${file === undefined ? 'line ' : `${file}:`}${line}: ${reason}.`);
  }
}

/**
 * Reads a stream of YAML or JSON as kubectl does, and returns the documents that are not empty.
 *
 * @param file - The name by which errors refer to the text.
 */
export function parseYaml(text: string, file?: string): Json[] {
  return parseDocuments(text, file).map(({ value }) => value);
}

/** As `parseYaml`, with the source of each document. */
export function parseDocuments(text: string, file?: string): { value: Json; source: DocumentSource }[] {
  const clean = text.replace(/^\uFEFF/, '');
  const documents = parseJsonStream(clean, file);
  if (documents) return documents;
  const allowance = { bytes: MAX_ALIAS_BYTES };
  return splitYaml(clean, file)
    .map((source) => ({ value: parseDocument(source, allowance, file), source }))
    .filter(({ value }) => value !== null);
}

/** The number of line breaks before an offset. */
export function countLines(text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The line on which a document's content starts, after blank lines and comments. */
export function firstLine({ text, line }: DocumentSource): number {
  return line + countLines(text, text.search(/^[ \t]*[^\s#]/m));
}

// Kubernetes cuts a stream at every line that starts with three dashes, before any YAML is parsed.
function splitYaml(text: string, file?: string): DocumentSource[] {
  const sources: DocumentSource[] = [];
  let start = 0;
  let line = 1;
  for (const separator of text.matchAll(/(?:^|\n)---([^\n]*)/g)) {
    const before = text.slice(start, separator.index + (separator[0].startsWith('\n') ? 1 : 0));
    sources.push({ text: before, line });
    line += countLines(before);
    if (!/^\s*(#|$)/.test(separator[1] ?? '')) {
      throw new YamlError('only a comment may follow --- on its line. Move the rest to the next line', line, file);
    }
    start = separator.index + separator[0].length;
  }
  return [...sources, { text: text.slice(start), line }];
}

// Objects that follow each other with no separator, as jq prints them. What is not JSON may still be flow-style YAML.
function parseJsonStream(text: string, file?: string): { value: Json; source: DocumentSource }[] | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  const documents = [];
  let [depth, start, line] = [0, 0, 1];
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') {
      if (++depth > MAX_NESTING) throw new YamlError(TOO_DEEP, countLines(text, at) + 1, file);
    } else if ((character === '}' || character === ']') && --depth === 0) {
      const source = { text: text.slice(start, at + 1), line };
      try {
        documents.push({ value: JSON.parse(source.text) as Json, source });
      } catch {
        return undefined;
      }
      line += countLines(source.text);
      start = at + 1;
    }
  }
  return text.slice(start).trim() === '' ? documents : undefined;
}

const TOO_DEEP = `this document nests more than ${MAX_NESTING} levels deep`;

const CONTROL_CHARACTER = /[^\t\n\r -~\xa0-\ufffd]/;

function parseDocument(source: DocumentSource, allowance: AliasAllowance, file?: string): Json {
  // YAML 1.1 takes U+0085 for a line break.
  const text = source.text.replaceAll('\x85', '\n');
  const { line } = source;
  const control = CONTROL_CHARACTER.exec(text);
  if (control) {
    const code = control[0].charCodeAt(0).toString(16).padStart(4, '0');
    const reason = `control characters are not allowed. Remove U+${code}, or write \\u${code} in double quotes`;
    throw new YamlError(reason, line + countLines(text, control.index), file);
  }
  try {
    const value = (load(text, dialectFor(text)) ?? null) as Json;
    return text.includes('<<') || (text.includes('&') && text.includes('*'))
      ? expand(value, text.length, allowance)
      : value;
  } catch (error) {
    if (error instanceof UnusableYaml) throw new YamlError(error.message, lineOfRefusal(source), file);
    if (!(error instanceof YAMLException)) throw error;
    // js-yaml gives no mark for a second document after `...`.
    const offset = (error.mark as YAMLException['mark'] | undefined)?.line ?? 0;
    // An unquoted password that starts with * or ! is taken for an alias or a tag, and js-yaml would print it.
    const cause = error.reason.replace(
      /^(.*?\b(?:alias|tag(?: handle)?))\b.*["<:].*/s,
      '$1. Quote a value that starts with * or !',
    );
    const reason = cause.includes('maxDepth') ? TOO_DEEP : `this is not valid YAML: ${cause}`;
    throw new YamlError(reason, line + offset, file);
  }
}

// Tracking the position slows every parse, so a failed one is run again to find it.
function lineOfRefusal(source: DocumentSource): number {
  const dialect = dialectFor(source.text);
  let reader = { line: 0 };
  try {
    load(source.text, {
      ...dialect,
      listener(event, state) {
        reader = state;
        dialect.listener?.call(state, event, state);
      },
    });
    return firstLine(source);
  } catch {
    return source.line + reader.line;
  }
}
