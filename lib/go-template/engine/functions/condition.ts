import { inFieldOrder } from '../go/json';
import type { FunctionTable } from '../go/signature';
import { RFC3339, Time, ZERO_TIME } from '../go/time';
import { formatTime, parseTime } from '../go/time-layout';
import { type Dict, isAnyMap, isList, kindOf, newDict, Scalar, Struct, type Value } from '../go/values';
import { orElse, raise } from '../session';

/** Kubernetes' time, which wraps Go's. */
class ApiTime extends Time {
  override readonly type = 'v1.Time';
  override readonly fields = { Time: new Time(this.unix) };

  override json(): Value {
    return this.unix === ZERO_TIME ? null : formatTime(this, RFC3339);
  }
}

function text(condition: Dict, key: string): string {
  const value = condition[key] ?? '';
  return typeof value === 'string' ? value : raise(`${key} is not a string`);
}

/** Crossplane's Condition. It is a struct, so a template reads `.Status`, and `.status` is an error. */
class Condition extends Struct {
  readonly type = 'common.Condition';
  override readonly fields;

  constructor(source: Dict) {
    super();
    const named = (type: string, key: string) => new Scalar(type, 'string', text(source, key));
    const changed =
      source.lastTransitionTime == null ? ZERO_TIME : parseTime(RFC3339, text(source, 'lastTransitionTime')).unix;
    const generation = source.observedGeneration ?? 0;
    if (!kindOf(generation).startsWith('int')) raise('observedGeneration is not an integer');
    this.fields = {
      Type: named('common.ConditionType', 'type'),
      Status: named('v1.ConditionStatus', 'status'),
      LastTransitionTime: new ApiTime(changed),
      Reason: named('common.ConditionReason', 'reason'),
      Message: text(source, 'message'),
      ObservedGeneration: typeof generation === 'bigint' ? Number(generation) : generation,
    };
  }

  text(): undefined {
    return undefined;
  }

  json(): Value {
    const json = newDict();
    for (const [name, value] of Object.entries(this.fields)) {
      if (value) json[name.charAt(0).toLowerCase() + name.slice(1)] = value;
    }
    return inFieldOrder(json);
  }

  methods(): FunctionTable {
    return {};
  }
}

/** Undefined unless all of it decodes: one malformed condition hides the others. */
function conditionsOf(status: Value): Condition[] | undefined {
  if (status === null) return [];
  const listed = isAnyMap(status) ? (status.conditions ?? []) : undefined;
  if (!isList(listed)) return undefined;
  return orElse(undefined, () =>
    listed.map((item) => new Condition(isAnyMap(item) ? item : item === null ? {} : raise('not a condition'))),
  );
}

export function resourceCondition(type: string, { resource, status }: Dict): Value {
  const conditions = conditionsOf(isAnyMap(resource) ? resource.status : undefined) ?? conditionsOf(status);
  return conditions?.find(({ fields }) => fields.Type.value === type) ?? new Condition({ type, status: 'Unknown' });
}
