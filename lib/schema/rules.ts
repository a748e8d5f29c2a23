import type { CelValue } from '@bufbuild/cel';
import { isMapping, own } from '../kubernetes/values';
import { compileCel } from './cel';
import { readsOldSelf } from './cel-names';
import { optional, toCel, UnsupportedValue } from './cel-values';
import { isUnchanged, oldField, oldItems } from './identity';
import { childPath, type OpenApiSchema, type ValidationRule, valuesOf } from './openapi';
import type { Findings } from './validation';

/** The part of a schema that leads to rules. */
interface Plan {
  readonly schema: OpenApiSchema;
  readonly rules: readonly { readonly rule: ValidationRule; readonly transition: boolean }[];
  readonly fields: readonly (readonly [string, Plan])[];
  readonly items: Plan | undefined;
  readonly values: Plan | undefined;
}

const plans = new WeakMap<OpenApiSchema, Plan | undefined>();

function planOf(schema: OpenApiSchema | undefined): Plan | undefined {
  if (!schema || plans.has(schema)) return schema && plans.get(schema);
  const rules = [schema, ...(schema.allOf ?? [])]
    .flatMap((part) => part['x-kubernetes-validations'] ?? [])
    .map((rule) => ({ rule, transition: readsOldSelf(rule.rule) }));
  const fields = Object.entries(schema.properties ?? {}).flatMap(([key, field]) => {
    const plan = planOf(field);
    return plan ? [[key, plan] as const] : [];
  });
  const [items, values] = [planOf(schema.items), planOf(valuesOf(schema))];
  const plan =
    rules.length + fields.length > 0 || items || values ? { schema, rules, fields, items, values } : undefined;
  plans.set(schema, plan);
  return plan;
}

export function hasRules(schema: OpenApiSchema): boolean {
  return planOf(schema) !== undefined;
}

/** Runs the CEL rules of a schema on a value that has the right types. Those that read `oldSelf` need `old`. */
export function checkRules(schema: OpenApiSchema, value: unknown, old?: unknown, path = ''): Findings {
  const findings: Findings = { problems: [], unchecked: [] };

  function visit(plan: Plan, current: unknown, previous: unknown, at: string, forgiven: boolean): void {
    if (current === undefined || current === null) return;
    const unchanged = previous === undefined ? forgiven : isUnchanged(plan.schema, current, previous);
    try {
      runRules(plan, current, previous ?? undefined, at, unchanged, findings);
    } catch (error) {
      if (!(error instanceof UnsupportedValue)) throw error;
      findings.unchecked.push(`${at}: cannot evaluate rules on ${error.message}`);
    }
    const { items, values } = plan;
    if (Array.isArray(current) && items) {
      const find = oldItems(plan.schema, previous);
      current.forEach((item, index) => visit(items, item, find(item), `${at}[${index}]`, unchanged));
    } else if (isMapping(current)) {
      for (const [key, field] of plan.fields) {
        visit(field, own(current, key), oldField(previous, key), childPath(at, key), unchanged);
      }
      if (!values) return;
      for (const key of Object.keys(current)) {
        visit(values, current[key], oldField(previous, key), `${at}[${key}]`, unchanged);
      }
    }
  }

  const plan = planOf(schema);
  if (plan) visit(plan, value, old, path, false);
  return findings;
}

function runRules(plan: Plan, value: unknown, old: unknown, path: string, unchanged: boolean, findings: Findings) {
  let self: CelValue | undefined;
  let oldSelf: CelValue | undefined;
  for (const { rule, transition } of plan.rules) {
    if (transition && old === undefined && !rule.optionalOldSelf) continue;
    // The commonest rule needs no evaluator, which is slow to load.
    if (unchanged && rule.rule === 'self == oldSelf') continue;

    self ??= toCel(value, plan.schema);
    if (old !== undefined) oldSelf ??= unchanged ? self : toCel(old, plan.schema);
    const plain = oldSelf === undefined ? { self } : { self, oldSelf };
    const run = (source: string, bindings: Record<string, CelValue | undefined>) =>
      compileCel(source, { kubernetes: true })(bindings as Record<string, CelValue>);

    const result = run(rule.rule, rule.optionalOldSelf ? { self, oldSelf: optional(oldSelf) } : plain);
    const name = (rule.message ?? rule.rule).trim();
    if (result.kind === 'unsupported') {
      findings.unchecked.push(`${path}: ${result.message} in the rule ${rule.rule.trim()}`);
    } else if (result.kind === 'error') {
      const message = `Invalid value: "${plan.schema.type ?? ''}": ${result.message} evaluating rule: ${name}`;
      findings.problems.push({ path, message });
    } else if (result.value !== true && (transition || !unchanged)) {
      const computed = rule.messageExpression === undefined ? undefined : run(rule.messageExpression, plain);
      const text = computed?.kind === 'value' && typeof computed.value === 'string' ? computed.value.trim() : '';
      const detail = text !== '' && !text.includes('\n') ? text : rule.message ? name : `failed rule: ${name}`;
      findings.problems.push({ path: blamed(plan.schema, path, rule), message: refusal(rule, plan.schema, detail) });
    }
  }
}

/** The names in a rule's `fieldPath`, such as `.a['b.c']`. Undefined when it is malformed. */
export function fieldPathSteps(fieldPath: string): string[] | undefined {
  const steps = [...fieldPath.matchAll(/\.([^.[\]]+)|\['((?:\\.|[^'\\])*)'\]/gy)];
  if (steps.map(([text]) => text).join('') !== fieldPath) return undefined;
  return steps.map(([, plain, quoted]) => plain ?? (quoted ?? '').replace(/\\(.)/g, '$1'));
}

function blamed(schema: OpenApiSchema, path: string, rule: ValidationRule): string {
  let node: OpenApiSchema | undefined = schema;
  let result = path;
  for (const step of fieldPathSteps(rule.fieldPath ?? '') ?? []) {
    const field: OpenApiSchema | undefined = own(node?.properties, step);
    result = field ? childPath(result, step) : `${result}[${step}]`;
    node = field ?? valuesOf(node);
  }
  return result;
}

function refusal({ reason }: ValidationRule, { type }: OpenApiSchema, detail: string): string {
  // Kubernetes 1.34 shows the value's type here, and later versions the value.
  const shown = `: "${type ?? ''}"`;
  if (reason === 'FieldValueForbidden') return `Forbidden: ${detail}`;
  if (reason === 'FieldValueRequired') return `Required value: ${detail}`;
  return reason === 'FieldValueDuplicate' ? `Duplicate value${shown}` : `Invalid value${shown}: ${detail}`;
}
