import type { FieldPath } from '../kubernetes/field-path';
import { type Fields, isMapping } from '../kubernetes/values';
import { childPath } from './openapi';

type Expectation = readonly [description: string, test: (value: unknown) => boolean];

const TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'];

const isText = (value: unknown) => typeof value === 'string';
const isFlag = (value: unknown) => typeof value === 'boolean';
const listOf = (test: Expectation[1]) => (value: unknown) => Array.isArray(value) && value.every(test);
const oneOf = (...choices: unknown[]): Expectation => [`one of ${choices.join(', ')}`, (one) => choices.includes(one)];
const each = (names: string, expectation: Expectation) => names.split(' ').map((name) => [name, expectation] as const);

const KEYWORDS = new Map<string, Expectation>([
  ['type', oneOf(...TYPES)],
  ['properties', ['a mapping', isMapping]],
  ['additionalProperties', ['a schema, true or false', (value) => isMapping(value) || isFlag(value)]],
  ['enum', ['a list', Array.isArray]],
  ['x-kubernetes-list-type', oneOf('atomic', 'set', 'map')],
  ['x-kubernetes-map-type', oneOf('atomic', 'granular')],
  ['x-kubernetes-validations', ['a list of rules', listOf((rule) => isMapping(rule) && isText(rule.rule))]],
  ...each('items not', ['a schema, such as {type: string}', isMapping]),
  ...each('allOf anyOf oneOf', ['a list of schemas', listOf(isMapping)]),
  ...each('required x-kubernetes-list-map-keys', ['a list of field names', listOf(isText)]),
  ...each('title description format pattern', ['text', isText]),
  ...each('nullable exclusiveMinimum exclusiveMaximum uniqueItems', ['true or false', isFlag]),
  ...each('x-kubernetes-preserve-unknown-fields x-kubernetes-int-or-string', ['true or false', isFlag]),
  ['x-kubernetes-embedded-resource', ['true or false', isFlag]],
  ...each('minimum maximum multipleOf', ['a number', (value) => typeof value === 'number']),
  ...each('minLength maxLength minItems maxItems minProperties maxProperties', ['a whole number', Number.isInteger]),
  ...each('default example externalDocs', ['', () => true]),
]);

/** JSON Schema has these, and the API server refuses a CRD that uses one. */
export const UNSUPPORTED = '$ref $schema id definitions dependencies patternProperties additionalItems'.split(' ');

const LOWER_CASE = new Set([...KEYWORDS.keys(), ...UNSUPPORTED].map((keyword) => keyword.toLowerCase()));

/** Whether Crossplane reads a key of a schema. Go's JSON matches a name in any case, and passes over what it lacks. */
export function isKeyword(key: string): boolean {
  return LOWER_CASE.has(key.toLowerCase());
}

/** What is wrong with a keyword's value, in words that follow its name. The API server takes null for absent. */
function faultOf(expectation: Expectation | undefined, value: unknown): string | undefined {
  const [expected, test] = expectation ?? [];
  if (!test || value === null || value === undefined || test(value)) return undefined;
  return `must be ${expected ?? ''}, not ${JSON.stringify(value)}`;
}

export const keywordFault = (keyword: string, value: unknown) => faultOf(KEYWORDS.get(keyword), value);

const RULE_FIELDS = new Map<string, Expectation>([
  ...each('message messageExpression fieldPath', ['text in quotes', isText]),
  ['reason', oneOf('FieldValueInvalid', 'FieldValueForbidden', 'FieldValueRequired', 'FieldValueDuplicate')],
  ['optionalOldSelf', ['true or false', isFlag]],
]);

/** Each keyword of a schema whose value is of the wrong sort, and the same for the fields of its CEL rules. */
export function* keywordFaults(
  schema: Fields,
): Generator<{ path: FieldPath; name: string; fault: string; value: unknown }> {
  for (const [name, value] of Object.entries(schema)) {
    const fault = keywordFault(name, value);
    if (fault) yield { path: [name], name, fault, value };
    else if (name === 'x-kubernetes-validations' && Array.isArray(value)) {
      for (const [index, rule] of (value as Fields[]).entries()) {
        for (const [field, expectation] of RULE_FIELDS) {
          const wrong = faultOf(expectation, rule[field]);
          if (wrong)
            yield { path: [name, index, field], name: `the ${field} of a rule`, fault: wrong, value: rule[field] };
        }
      }
    }
  }
}

/** A misspelt choice, such as `type: int`, is wrong but can be read. */
const CHOICES = ['type', 'x-kubernetes-list-type', 'x-kubernetes-map-type', 'reason'];

/** The first keyword at any depth with a value that makes the schema unreadable, and what is wrong with it. */
export function unreadableKeyword(schema: unknown, field = ''): { path: FieldPath; message: string } | undefined {
  const subject = field || 'the schema';
  if (!isMapping(schema)) {
    return { path: [], message: `${subject} must be a schema, such as {type: string}, not ${JSON.stringify(schema)}` };
  }
  for (const { path, name, fault, value } of keywordFaults(schema)) {
    if (CHOICES.includes(String(path.at(-1))) && typeof value === 'string') continue;
    return { path, message: `${name} of ${subject} ${fault}` };
  }
  for (const [path, child, name] of subschemasOf(schema, field)) {
    const inner = unreadableKeyword(child, name);
    if (inner) return { ...inner, path: [...path, ...inner.path] };
  }
  return undefined;
}

function* subschemasOf(schema: Fields, field: string): Generator<[path: FieldPath, schema: unknown, field: string]> {
  for (const [name, child] of Object.entries(schema.properties ?? {})) {
    yield [['properties', name], child, childPath(field, name)];
  }
  for (const keyword of ['items', 'additionalProperties', 'not']) {
    if (isMapping(schema[keyword])) yield [[keyword], schema[keyword], keyword === 'not' ? field : `${field}[*]`];
  }
  for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
    for (const [index, child] of ((schema[keyword] ?? []) as unknown[]).entries())
      yield [[keyword, index], child, field];
  }
}
