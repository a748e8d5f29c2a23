import { decodeBase64 } from '../../go-template/engine/functions/encodings';
import { quote } from '../../go-template/engine/go/strconv';
import { isMapping } from '../../kubernetes/values';
import { decoded, isText, put } from './go-templating-values';
import type { FunctionCondition, ResourceSelector, Struct } from './protocol';
import { Fatal } from './responses';

// Readers for the documents of meta.gotemplating.fn.crossplane.io.

function required(document: Struct, field: string, failure: string): unknown {
  if (!(field in document)) throw new Fatal(`${failure}: ${field}: no such field`);
  return document[field];
}

/** A value that is not base64 is cut where it stops being so, and one that is not text drops them all. */
export function connectionDetails({ data }: Struct): Record<string, string> {
  if (!isMapping(data) || !Object.values(data).every(isText)) return {};
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, decodeBase64(value as string).bytes.toString('base64')]),
  );
}

export function contextData(document: Struct): Struct {
  const failure = 'cannot get Contexts from input';
  return (
    decoded(required(document, 'data', failure), isMapping, failure, 'value of type map[string]interface {}') ?? {}
  );
}

const CONDITION_FIELDS = Object.entries({
  message: 'Condition.message of type string',
  reason: 'Condition.reason of type common.ConditionReason',
  status: 'Condition.status of type v1.ConditionStatus',
  target: 'target of type main.CompositionTarget',
  type: 'Condition.type of type common.ConditionType',
}).map(([key, field]) => [key, `struct field TargetedCondition.${field}`] as const);

export function claimConditions(document: Struct): FunctionCondition[] {
  const failure = 'cannot get Conditions from input';
  const isList = (value: unknown): value is unknown[] => Array.isArray(value);
  const items = decoded(
    required(document, 'conditions', failure),
    isList,
    failure,
    'value of type []main.TargetedCondition',
  );
  return (items ?? []).map((item) => {
    const condition = decoded(item, isMapping, failure, 'value of type main.TargetedCondition') ?? {};
    const [message, reason, status, target, type] = CONDITION_FIELDS.map(([key, goField]) =>
      decoded(condition[key], isText, failure, goField),
    );
    const result: { -readonly [K in keyof FunctionCondition]: FunctionCondition[K] } = {
      status:
        status === 'True'
          ? 'STATUS_CONDITION_TRUE'
          : status === 'False'
            ? 'STATUS_CONDITION_FALSE'
            : 'STATUS_CONDITION_UNKNOWN',
      target: target === 'CompositeAndClaim' ? 'TARGET_COMPOSITE_AND_CLAIM' : 'TARGET_COMPOSITE',
    };
    if (type) result.type = type;
    if (reason) result.reason = reason;
    if (message) result.message = message;
    return result;
  });
}

export interface LookUps {
  readonly resources: Record<string, ResourceSelector>;
  /** Those without a namespace, again, for Crossplane v1. */
  readonly extraResources: Record<string, ResourceSelector>;
}

export function addLookUps(document: Struct, { resources, extraResources }: LookUps): void {
  const failure = 'cannot get extra resources requirements';
  const all = decoded(
    required(document, 'requirements', failure),
    isMapping,
    failure,
    'value of type main.ExtraResourcesRequirements',
  );
  for (const [key, item] of Object.entries(all ?? {})) {
    const wanted = decoded(item, isMapping, failure, 'value of type main.ExtraResourcesRequirement') ?? {};
    const field = (name: string, type: string) => `struct field ExtraResourcesRequirement.${name} of type ${type}`;
    const text = (name: string, value = wanted[name]) => decoded(value, isText, failure, field(name, 'string')) ?? '';
    const [apiVersion, kind] = [text('apiVersion'), text('kind')];
    const labels = Object.entries(
      decoded(wanted.matchLabels, isMapping, failure, field('matchLabels', 'map[string]string')) ?? {},
    ).map(([label, value]) => [label, text('matchLabels', value)] as const);
    const [matchName, namespace] = [text('matchName'), text('namespace')];
    if (Object.hasOwn(extraResources, key)) throw new Fatal(`duplicate extra resource key ${quote(key)}`);
    // A look-up by label loses its namespace, and so searches them all.
    const match = matchName
      ? { matchName, ...(namespace && { namespace }) }
      : { matchLabels: labels.length > 0 ? { labels: Object.fromEntries(labels) } : {} };
    const selector = { ...(apiVersion && { apiVersion }), ...(kind && { kind }), ...match };
    put(resources, key, selector);
    if (!namespace) put(extraResources, key, selector);
  }
}
