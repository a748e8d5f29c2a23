import { isMapping, own } from '../kubernetes/values';
import { hasFormat, isKnownFormat } from './formats';
import { canonicalJson, isUnchanged, listKey, oldField, oldItems } from './identity';
import { childPath, fieldOf, type OpenApiSchema, type Problem, valuesOf } from './openapi';
import { compilePattern } from './re2';

export interface Findings {
  readonly problems: Problem[];
  /** Checks that the API server makes and we cannot, each as `path: reason`. They are not passes. */
  readonly unchecked: string[];
}

/** Checks a value against everything in its schema but the CEL rules, in the API server's words. */
export function validate(schema: OpenApiSchema, value: unknown, old?: unknown, path = ''): Findings {
  const findings: Findings = { problems: [], unchecked: [] };
  check(schema, value, old, path, findings);

  const duplicates = findDuplicates(schema, value, path);
  if (duplicates.length > 0 && findDuplicates(schema, old, path).length === 0) findings.problems.push(...duplicates);
  return findings;
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

const goTypes: Readonly<Record<string, string>> = { integer: 'int64', number: 'float64', boolean: '', object: '' };

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function check(schema: OpenApiSchema, value: unknown, old: unknown, path: string, findings: Findings): void {
  const { problems } = findings;
  const before = problems.length;
  const report = (message: string) => problems.push({ path, message });
  const invalid = (shown: unknown, detail: string) =>
    report(`Invalid value: ${canonicalJson(shown)}: ${path} in body ${detail}`);

  const actual = typeOf(value);
  const expected = schema['x-kubernetes-int-or-string'] ? 'integer,string' : schema.type;
  const fits =
    expected === undefined ||
    expected === actual ||
    (value === null && schema.nullable) ||
    (expected === 'number' && actual === 'integer') ||
    (expected === 'integer,string' && (actual === 'integer' || actual === 'string'));
  if (!fits) {
    // For a string with a format, the API server names the format and the Go type.
    const goType = expected === 'string' && isKnownFormat(schema.format) ? goTypes[actual] : undefined;
    const [wanted = '', got] = goType === undefined ? [expected, actual] : [schema.format, goType];
    invalid(got, `must be of type ${wanted}: "${got}"`);
  }

  // Go converts the value to the enum's type before it compares.
  const compared = expected === 'integer' && typeof value === 'number' ? Math.trunc(value) : value;
  if (schema.enum && !schema.enum.some((allowed) => isUnchanged(undefined, compared, allowed))) {
    const allowed = schema.enum.map((one) => JSON.stringify(typeof one === 'string' ? one : canonicalJson(one)));
    report(`Unsupported value: ${canonicalJson(value)}: supported values: ${allowed.join(', ')}`);
  }

  if (typeof value === 'string') {
    const { minLength = 0, maxLength = Infinity, pattern, format } = schema;
    const length = minLength > 0 || value.length > maxLength ? Array.from(value).length : value.length;
    if (length > maxLength) report(`Too long: may not be more than ${counted(maxLength, 'byte')}`);
    else if (length < minLength) invalid(value, `should be at least ${minLength} chars long`);
    else if (pattern) {
      const compiled = compilePattern(pattern);
      if (compiled instanceof Error) invalid(value, `should match '${pattern}, but pattern is invalid'`);
      else if (!compiled.test(value)) invalid(value, `should match '${pattern}'`);
    }
    const formatted = format === undefined || hasFormat(format, value);
    if (formatted === 'unchecked') findings.unchecked.push(`${path}: the format ${String(format)} is not checked`);
    else if (!formatted) invalid(value, `must be of type ${format}: ${JSON.stringify(value)}`);
  } else if (typeof value === 'number') {
    for (const detail of numberFaults(schema, value)) invalid(value, detail);
  } else if (Array.isArray(value)) {
    const { minItems = 0, maxItems = Infinity, items } = schema;
    const find = oldItems(schema, old);
    if (items) value.forEach((item, index) => check(items, item, find(item), `${path}[${index}]`, findings));
    if (value.length < minItems) invalid(value.length, `should have at least ${minItems} items`);
    if (value.length > maxItems) report(`Too many: ${value.length}: must have at most ${counted(maxItems, 'item')}`);
  } else if (isMapping(value)) {
    const { minProperties = 0, maxProperties = Infinity } = schema;
    const keys = Object.keys(value);
    if (keys.length < minProperties) invalid(keys.length, `should have at least ${minProperties} properties`);
    if (keys.length > maxProperties) {
      report(`Too many: ${keys.length}: must have at most ${counted(maxProperties, 'item')}`);
    }
    for (const key of keys) {
      const field = fieldOf(schema, key);
      if (field) check(field, value[key], oldField(old, key), childPath(path, key), findings);
    }
    for (const key of schema.required ?? []) {
      if (own(value, key) === undefined) problems.push({ path: childPath(path, key), message: 'Required value' });
    }
  }

  if (value !== null && (schema.allOf ?? schema.anyOf ?? schema.oneOf ?? schema.not)) {
    checkAlternatives(schema, value, path, findings);
  }
  if (problems.length > before && isUnchanged(schema, value, old)) problems.length = before;
}

function numberFaults(schema: OpenApiSchema, value: number): string[] {
  const { minimum, maximum, multipleOf, exclusiveMinimum, exclusiveMaximum } = schema;
  const faults: string[] = [];
  if (multipleOf !== undefined && Math.abs(value / multipleOf - Math.round(value / multipleOf)) > 1e-9) {
    faults.push(`should be a multiple of ${multipleOf}`);
  }
  if (minimum !== undefined && (exclusiveMinimum ? value <= minimum : value < minimum)) {
    faults.push(`should be greater than ${exclusiveMinimum ? '' : 'or equal to '}${minimum}`);
  }
  if (maximum !== undefined && (exclusiveMaximum ? value >= maximum : value > maximum)) {
    faults.push(`should be less than ${exclusiveMaximum ? '' : 'or equal to '}${maximum}`);
  }
  if (schema.type === 'integer' && schema.format === 'int32' && (value < -(2 ** 31) || value >= 2 ** 31)) {
    faults.push('must be of type integer with format int32');
  }
  return faults;
}

function checkAlternatives(schema: OpenApiSchema, value: unknown, path: string, findings: Findings): void {
  const attempt = (alternative: OpenApiSchema): Problem[] => {
    const problems: Problem[] = [];
    check(alternative, value, undefined, path, { problems, unchecked: findings.unchecked });
    return problems;
  };
  const report = (detail: string, causes: Problem[] = []) =>
    findings.problems.push({ path, message: `Invalid value: "": "${path}" ${detail}` }, ...causes);

  if (schema.anyOf) {
    const results = schema.anyOf.map(attempt);
    if (results.every((result) => result.length > 0)) report('must validate at least one schema (anyOf)', results[0]);
  }
  if (schema.oneOf) {
    const results = schema.oneOf.map(attempt);
    const valid = results.filter((result) => result.length === 0).length;
    const detail = 'must validate one and only one schema (oneOf). Found';
    if (valid === 0) report(`${detail} none valid`, results[0]);
    if (valid > 1) report(`${detail} ${valid} valid alternatives`);
  }
  if (schema.allOf) {
    const results = schema.allOf.map(attempt);
    const none = results.every((result) => result.length > 0) ? '. None validated' : '';
    if (results.flat().length > 0) report(`must validate all the schemas (allOf)${none}`, results.flat());
  }
  if (schema.not && attempt(schema.not).length === 0) report('must not validate the schema (not)');
}

function findDuplicates(schema: OpenApiSchema, value: unknown, path: string, found: Problem[] = []): Problem[] {
  if (isMapping(value)) {
    for (const key of Object.keys(value)) {
      if (typeof value[key] !== 'object') continue;
      const field = own(schema.properties, key);
      const values = valuesOf(schema);
      if (field) findDuplicates(field, value[key], childPath(path, key), found);
      else if (values) findDuplicates(values, value[key], `${path}[${key}]`, found);
    }
  } else if (Array.isArray(value)) {
    const type = schema['x-kubernetes-list-type'];
    const seen = new Map<string, number>();
    value.forEach((item: unknown, index) => {
      if (type === 'set' || type === 'map') {
        const identity = canonicalJson(type === 'set' ? item : listKey(schema, item));
        const times = (seen.get(identity) ?? 0) + 1;
        seen.set(identity, times);
        if (times === 2) found.push({ path: `${path}[${index}]`, message: `Duplicate value: ${identity}` });
      }
      if (schema.items) findDuplicates(schema.items, item, `${path}[${index}]`, found);
    });
  }
  return found;
}
