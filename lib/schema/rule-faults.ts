import { CelTypeError, estimate, times, valueOf } from './cel-estimate';
import { readsOldSelf } from './cel-names';
import { celTypeOf, mostValues } from './cel-sizes';
import { functionsOf, kubernetesFunctions, parseCel, standardFunctions, variablesOf } from './cel-syntax';
import { fieldOf, type OpenApiSchema, type ValidationRule } from './openapi';
import { fieldPathSteps } from './rules';

/** The API server's limit on the estimated cost of one rule, over all the values that it runs on. */
const RULE_BUDGET = 10_000_000;

/** Where a rule stands. */
export interface RuleSite {
  readonly schema: OpenApiSchema;
  /** How many values one object can have here: the product of the limits of the lists and maps above. */
  readonly count: number;
  /** The path of a list above whose items have no identity. */
  readonly anonymousList?: string;
}

/** Why the API server would refuse a CRD with this rule. */
export function ruleFault(rule: ValidationRule, site: RuleSite): string | undefined {
  if (typeof rule.rule !== 'string') return "has a rule with no CEL in it. Write { rule: '...', message: '...' }.";
  const subject = rule.rule === 'self == oldSelf' ? 'is immutable by a rule' : `has the rule "${rule.rule}"`;
  const count = site.count === Infinity ? mostValues(site.schema) : site.count;
  const fault = propsFault(rule, site) ?? sourceFault(rule.rule, 'bool', site.schema, count, rule.optionalOldSelf);
  if (fault !== undefined) return `${subject}, which ${fault}`;

  const { messageExpression: source } = rule;
  const messageFault = source && sourceFault(source, 'string', site.schema, 1, rule.optionalOldSelf);
  return messageFault ? `has the messageExpression "${source}", which ${messageFault}` : undefined;
}

function propsFault(rule: ValidationRule, { schema, anonymousList }: RuleSite): string | undefined {
  const transition = readsOldSelf(rule.rule);
  if (!celTypeOf(schema)) return 'is on a free-form value that CEL cannot see. Give the value a type.';
  if (transition && anonymousList !== undefined) {
    return (
      `compares old and new values inside ${anonymousList}, where the API server cannot tell which item is which. ` +
      "Key that list with keyedList(list, 'key'), or put the rule on the whole list."
    );
  }
  if (rule.optionalOldSelf && !transition)
    return 'sets optionalOldSelf and never reads oldSelf. Remove optionalOldSelf.';
  if (rule.message !== undefined && !/^[^\r\n]+$/.test(rule.message.trim())) return 'needs a message of one line.';
  if (rule.rule.trim().includes('\n') && rule.message === undefined) return 'has line breaks, so it needs a message.';
  if (rule.fieldPath !== undefined) {
    const target = fieldPathSteps(rule.fieldPath)?.reduce<OpenApiSchema | undefined>(fieldOf, schema);
    if (!target)
      return `has the fieldPath ${rule.fieldPath}, and there is no such field. Write fieldPath as .field.subfield.`;
  }
  return undefined;
}

function sourceFault(source: string, wanted: string, schema: OpenApiSchema, count: number, optionalOld = false) {
  const self = valueOf(schema);
  // The commonest rule needs no parser, which is slow to load.
  if (source === 'self == oldSelf') return costFault(times(2 + Math.ceil(self.size / 10), count));

  const parsed = parseCel(source);
  if ('error' in parsed) return `is not valid CEL: ${parsed.error}`;
  if ('unsupported' in parsed) return undefined;
  const unknown = functionsOf(parsed.expr).find(
    (name) => !standardFunctions.has(name) && !kubernetesFunctions.has(name),
  );
  if (unknown) return `calls ${unknown}(), and the API server has no such function. Check its spelling.`;
  const variable = variablesOf(parsed.expr).find((name) => name !== 'self' && name !== 'oldSelf');
  if (variable) return `reads ${variable}, and a rule has only self and oldSelf. Write self.${variable} for a field.`;

  try {
    const { type, cost } = estimate(parsed.expr, { self, oldSelf: optionalOld ? valueOf(undefined) : self });
    if (type !== wanted && type !== 'dyn') return `gives a value of type ${type}. It must give a ${wanted}.`;
    return costFault(times(cost, count));
  } catch (error) {
    if (error instanceof CelTypeError) return `${error.message}.`;
    throw error;
  }
}

function costFault(cost: number): string | undefined {
  if (cost <= RULE_BUDGET) return undefined;
  if (cost === Infinity) {
    return (
      "is over the API server's cost budget, which puts no bound on the length of string(number) or of orValue(). " +
      "Use '%d'.format([number]), or has() and the field itself."
    );
  }
  return (
    `costs at least ${(cost / RULE_BUDGET).toPrecision(3)} times the API server's budget, at the largest values that the ` +
    'schema allows. Put .max() on the strings and lists that it reads and on the lists around it, and ' +
    '.meta({ maxProperties }) on such records.'
  );
}
