import type { z } from 'zod';
import type { OpenApiSchema } from './openapi';
import { compilePattern, re2Source } from './re2';
import { Inexpressible } from './schema-error';

/** zod's string formats that the API server has too. The others become patterns. */
const formats: Readonly<Record<string, string>> = {
  base64: 'byte',
  date: 'date',
  datetime: 'date-time',
  email: 'email',
  guid: 'uuid',
  hostname: 'hostname',
  ipv4: 'ipv4',
  ipv6: 'ipv6',
  url: 'uri',
  uuid: 'uuid',
};

const integerRanges: Readonly<Record<string, readonly [number, number]>> = {
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
};

/** Writes a zod schema's checks, such as `.min()` and `.regex()`, as keywords. */
export function addChecks(source: z.core.$ZodType, target: OpenApiSchema): void {
  const { def } = source._zod;
  // A format such as z.int() is a check as well as a type.
  const checks = [...('check' in def ? [def] : []), ...(def.checks ?? []).map((check) => check._zod.def)];
  for (const check of checks) addCheck(check as z.core.$ZodChecks['_zod']['def'], target);
}

function addCheck(check: z.core.$ZodChecks['_zod']['def'], target: OpenApiSchema): void {
  const [min, max] =
    target.type === 'array' ? (['minItems', 'maxItems'] as const) : (['minLength', 'maxLength'] as const);
  const atLeast = (size: number) => (target[min] = Math.max(target[min] ?? 0, size));
  const atMost = (size: number) => (target[max] = Math.min(target[max] ?? Infinity, size));
  switch (check.check) {
    case 'min_length':
      atLeast(check.minimum);
      return;
    case 'max_length':
      atMost(check.maximum);
      return;
    case 'length_equals':
      atLeast(check.length);
      atMost(check.length);
      return;
    case 'greater_than':
      bound(target, 'minimum', Number(check.value), check.inclusive);
      return;
    case 'less_than':
      bound(target, 'maximum', Number(check.value), check.inclusive);
      return;
    case 'multiple_of':
      if (target.multipleOf !== undefined) (target.allOf ??= []).push({ multipleOf: Number(check.value) });
      else target.multipleOf = Number(check.value);
      return;
    case 'number_format': {
      if (check.format.includes('int')) target.type = 'integer';
      const range = integerRanges[check.format];
      if (range) bound(target, 'minimum', range[0], true);
      if (range) bound(target, 'maximum', range[1], true);
      return;
    }
    case 'string_format':
      addFormat(check, target);
      return;
    case 'overwrite':
      throw new Inexpressible(
        'rewrites its value (trim, toLowerCase or the like), and the API server stores what it is given. ' +
          'Refuse other forms with .regex(), or convert the value in the composition.',
      );
    default:
      // .check(z.describe()) and .check(z.meta()) only register metadata.
      if (['describe', 'meta'].includes(check.check)) return;
      throw new Inexpressible(
        'has a check written in JavaScript (refine, superRefine or check), which the API server cannot run. ' +
          "Write it in CEL: withRules(schema, { rule: '...', message: '...' }).",
      );
  }
}

function bound(target: OpenApiSchema, side: 'minimum' | 'maximum', value: number, inclusive: boolean): void {
  const old = target[side];
  const looser = old !== undefined && (old === value ? inclusive : old > value === (side === 'minimum'));
  if (looser || !Number.isFinite(value)) return;
  target[side] = value;
  target[side === 'minimum' ? 'exclusiveMinimum' : 'exclusiveMaximum'] = inclusive ? undefined : true;
}

function addFormat(check: z.core.$ZodCheckStringFormatDef, target: OpenApiSchema): void {
  if (check.format === 'url' && ('hostname' in check || 'protocol' in check)) {
    throw new Inexpressible(
      "limits a URL's host or protocol, which a CRD cannot express. Use z.url().regex(/^https:/).",
    );
  }
  const format = formats[check.format];
  const narrowed = ('version' in check && check.format === 'uuid') || ('local' in check && check.local === true);
  if (format !== undefined && target.format === undefined && !narrowed) {
    target.format = format;
    return;
  }
  if (!check.pattern) {
    throw new Inexpressible(`has the format ${check.format}, which Kubernetes lacks. Use .regex() or withRules().`);
  }
  const pattern = toRe2(check.pattern);
  if (target.pattern === undefined) target.pattern = pattern;
  else (target.allOf ??= []).push({ pattern });
}

function toRe2(expression: RegExp): string {
  const pattern = re2Source(expression);
  const compiled = compilePattern(pattern);
  if (compiled instanceof Error) {
    throw new Inexpressible(
      `has the pattern ${String(expression)}, which the API server cannot compile (${compiled.message}). Its RE2 has no ` +
        'look-ahead, look-behind or back-reference: use several .regex() calls, or withRules() and !self.matches().',
    );
  }
  return pattern;
}
