import type { z } from 'zod';
import { expr, toNode } from './facade';
import { required, typed } from './field';
import { describe } from './inspect';
import { call, invalid, type Node } from './node';
import { parsingRule } from './parsing-rules';
import type { Text } from './strings';
import type { Expr, Operand, ParsedFrom, TextFrom } from './types';

/** A value as compact JSON, with sorted keys. */
export function json<const T>(value: T): Expr<TextFrom<T>> {
  return expr(call('json', required(toNode(value), 'written as JSON')));
}

/** A value as a YAML document, with sorted keys. Text that YAML could take for anything else is in quotes. */
export function yaml<const T>(value: T): Expr<TextFrom<T>> {
  return expr(call('yaml', required(toNode(value), 'written as YAML')));
}

function parse(fn: 'parseJson' | 'parseYaml', text: unknown, schema: z.core.$ZodType): Node {
  const source = typed(toNode(text), `given to ${fn}()`, 'string');
  try {
    const { shape, rule } = parsingRule(schema, `${fn}(${describe(source)})`);
    return { ...call(fn, source, toNode(rule)), shape };
  } catch (error) {
    return invalid((error as Error).message);
  }
}

/**
 * Reads JSON into a schema's type. Defaults are filled in, null counts as absent, and keys that the schema lacks are
 * dropped. Text that does not fit fails the pass. If the text is secret, so is every part of the result.
 */
export function parseJson<T extends Text, S extends z.core.$ZodType>(
  text: T,
  schema: S,
): Expr<ParsedFrom<T, z.output<S>>> {
  return expr(parse('parseJson', text, schema));
}

/**
 * Reads the first document of some YAML, as `parseJson` reads JSON. The text cannot be secret, since a parsing error
 * could quote it.
 */
export function parseYaml<S extends z.core.$ZodType>(text: Operand<string>, schema: S): Expr<NonNullable<z.output<S>>> {
  return expr(parse('parseYaml', text, schema));
}
