import { createHash } from 'node:crypto';
import { type Expr, json, replace, sha256, str, truncate } from '../../core';

// Each function here gives a plain result for plain arguments, so that one description serves a Chart and a Composition.

/** A plain string or, in a Composition, an expression. */
export type Text = string | Expr<string>;

export function isExpression(value: unknown): boolean {
  return typeof value === 'function';
}

export function hasExpression(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).some(hasExpression) : isExpression(value);
}

export function text(parts: TemplateStringsArray, ...values: Text[]): Text {
  return hasExpression(values) ? str(parts, ...values) : String.raw({ raw: parts }, ...values);
}

export function jsonText(value: object): Text {
  return hasExpression(value) ? json(value) : JSON.stringify(value);
}

/** A readable name with no dots, cut to fit, that ends in a hash of what must tell it from others. */
export function uniqueName(readable: Text, identity: Text, maxLength: number): Text {
  const room = maxLength - 11;
  const start =
    typeof readable === 'string'
      ? readable.replaceAll('.', '-').slice(0, room)
      : truncate(replace(readable, '.', '-'), room);
  const hash =
    typeof identity === 'string'
      ? createHash('sha256').update(identity).digest('hex').slice(0, 10)
      : truncate(sha256(identity), 10);
  return text`${start}-${hash}`;
}
