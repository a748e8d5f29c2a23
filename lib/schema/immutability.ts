import { own } from '../kubernetes/values';
import { celFieldName } from './cel-names';
import { celTypeOf } from './cel-sizes';
import type { OpenApiSchema, ValidationRule } from './openapi';

function addRule(schema: OpenApiSchema, rule: ValidationRule): void {
  const rules = schema['x-kubernetes-validations'] ?? [];
  if (!rules.some((other) => other.rule === rule.rule)) schema['x-kubernetes-validations'] = [...rules, rule];
}

/**
 * Adds the rules that keep a field as it was created. A path that goes into a list or a map freezes all of that.
 *
 * The API server runs a field's rule only when the old and the new object both have the field. So its presence is
 * guarded from the nearest object that is always there.
 *
 * @returns Why it cannot be done, if so.
 */
export function freeze(root: OpenApiSchema, path: readonly string[]): string | undefined {
  let field = root;
  let anchor = root;
  let name = 'this value';
  const uncertain: string[] = [];
  for (const key of path) {
    const child = own(field.properties, key);
    const isOpen = field !== root && field['x-kubernetes-preserve-unknown-fields'];
    if (!child && field.properties && !isOpen) return 'it is not declared';
    if (!child) break;
    const certain = !child.nullable && (child.default !== undefined || field.required?.includes(key));
    if (certain && uncertain.length === 0) anchor = child;
    else uncertain.push(key);
    field = child;
    name = key;
  }
  if (!celTypeOf(field)) return 'CEL cannot see inside a free-form value. Declare its fields, or use a map of strings';

  if (uncertain.length > 0) {
    const names = uncertain.map(celFieldName);
    if (names.includes(undefined)) return 'its name cannot be written in CEL. Rename it, or make it required';
    const present = (variable: string) => {
      const tests = names.map((_, index) => `has(${[variable, ...names.slice(0, index + 1)].join('.')})`);
      return tests.length === 1 ? tests.join('') : `(${tests.join(' && ')})`;
    };
    addRule(anchor, {
      rule: `${present('self')} == ${present('oldSelf')}`,
      message: `${name} is immutable, so it cannot be added or removed`,
      fieldPath: uncertain.map((key) => (key.includes('.') ? `['${key}']` : `.${key}`)).join(''),
    });
  }
  addRule(field, { rule: 'self == oldSelf', message: `${name} is immutable` });
  return undefined;
}
