import { readsOldSelf } from './cel-names';
import { functionsOf, kubernetesFunctions, parseCel, standardFunctions, variablesOf } from './cel-syntax';
import { fieldOf, type OpenApiSchema, type ValidationRule } from './openapi';
import { fieldPathSteps } from './rules';

/** Where a rule stands. */
export interface RuleSite {
  readonly schema: OpenApiSchema;
  /** How many values one object can have here: the product of the limits of the lists and maps above. */
  readonly times: number;
  /** The path of a list above whose items have no identity. */
  readonly anonymousList?: string;
}

/** Why the API server would refuse a CRD with this rule. */
export function ruleFault(rule: ValidationRule, site: RuleSite): string | undefined {
  const subject = rule.rule === 'self == oldSelf' ? 'is immutable, by a rule' : `has the rule "${rule.rule}"`;
  const fault = propsFault(rule, site) ?? sourceFault(rule.rule);
  if (fault !== undefined) return `${subject}, which ${fault}`;
  const messageFault = rule.messageExpression === undefined ? undefined : sourceFault(rule.messageExpression);
  return messageFault && `has the messageExpression "${String(rule.messageExpression)}", which ${messageFault}`;
}

function propsFault(rule: ValidationRule, { schema, anonymousList }: RuleSite): string | undefined {
  const transition = readsOldSelf(rule.rule);
  if (transition && anonymousList !== undefined) {
    return (
      `compares old and new values inside ${anonymousList}, where the API server cannot tell which item is which. ` +
      "Key that list with mapList(list, 'key'), or put the rule on the whole list."
    );
  }
  if (rule.optionalOldSelf && !transition) return 'sets optionalOldSelf and never reads oldSelf. Remove that.';
  if (rule.message !== undefined && !/^[^\r\n]+$/.test(rule.message.trim())) return 'needs a message of one line.';
  if (rule.rule.trim().includes('\n') && rule.message === undefined) return 'has line breaks, so it needs a message.';
  if (rule.fieldPath !== undefined) {
    const target = fieldPathSteps(rule.fieldPath)?.reduce<OpenApiSchema | undefined>(fieldOf, schema);
    if (!target) return `blames ${rule.fieldPath}, and there is no such field. Write fieldPath as .field.subfield.`;
  }
  return undefined;
}

function sourceFault(source: string): string | undefined {
  const parsed = parseCel(source);
  if ('error' in parsed) return `is not valid CEL: ${parsed.error}`;
  if ('unsupported' in parsed) return undefined;
  const unknown = functionsOf(parsed.expr).find(
    (name) => !standardFunctions.has(name) && !kubernetesFunctions.has(name),
  );
  if (unknown) return `calls ${unknown}(), and the API server has no such function. Check its spelling.`;
  const variable = variablesOf(parsed.expr).find((name) => name !== 'self' && name !== 'oldSelf');
  return variable && `reads ${variable}, and a rule has only self and oldSelf. Write self.${variable} for a field.`;
}
