// The items of meta.krm.kcl.dev, which speak to Crossplane and compose nothing.
import { isMapping, mapValues, merge } from '../../../kubernetes/values';
import { conform, type Shape } from '../../shapes';
import { connectionDetails } from '../go-templating-meta';
import type { FunctionCondition, ResourceSelector, RunFunctionResponse, Struct } from '../protocol';
import { conditionOf, type CreateEvent, eventOf, isOvertaken, type SetCondition } from '../reports';
import { Fatal } from '../responses';

export const META_API_VERSION = 'meta.krm.kcl.dev/v1alpha1';

const TEXT = 'string';
const REPORT = { type: TEXT, status: TEXT, reason: TEXT, message: TEXT } as const;
const SELECTOR = { apiVersion: TEXT, kind: TEXT, matchLabels: { '*': TEXT } } as const;

function fieldOf(item: Struct, field: string, shape: Shape, what: string): unknown {
  const faults = Object.hasOwn(item, field) ? [] : [`${field}: no such field`];
  const value = item[field] == null ? undefined : conform(item[field], shape, field, faults);
  if (faults.length > 0) throw new Fatal(`cannot get ${what}: ${faults.join(', ')}`);
  return value;
}

/** The two kinds that ask for resources differ in what they call the name and the namespace. */
function addSelectors(item: Struct, to: Map<string, ResourceSelector>, word: string, name: string, namespace: string) {
  const shape = { '*': { ...SELECTOR, [name]: TEXT, [namespace]: TEXT } } as const;
  const wanted = fieldOf(item, 'requirements', shape, `${word} resources requirements`) ?? {};
  const selectors = mapValues(wanted as Record<string, Struct>, (one): ResourceSelector => {
    const { apiVersion, kind, [name]: matchName, [namespace]: home } = one as Record<string, string | undefined>;
    const labels = isMapping(one.matchLabels) ? (one.matchLabels as Record<string, string>) : {};
    return {
      apiVersion,
      kind,
      ...(home && { namespace: home }),
      ...(matchName ? { matchName } : { matchLabels: { labels } }),
    };
  });
  for (const [key, selector] of Object.entries(selectors)) {
    if (to.has(key)) throw new Fatal(`duplicate ${word} resource key ${JSON.stringify(key)}`);
    to.set(key, selector);
  }
}

/** What a program's meta items add up to. */
export class Meta {
  details: Record<string, string> = {};
  private readonly extra = new Map<string, ResourceSelector>();
  private readonly required = new Map<string, ResourceSelector>();
  private conditions: readonly SetCondition[] = [];
  private events: readonly CreateEvent[] = [];
  private context: Struct = {};

  /** A second item of conditions or of events replaces the first. */
  add(item: Struct): void {
    const { kind } = item;
    if (kind === 'CompositeConnectionDetails') this.details = { ...this.details, ...connectionDetails(item) };
    else if (kind === 'ExtraResources') addSelectors(item, this.extra, 'extra', 'matchName', 'matchNamespace');
    else if (kind === 'RequiredResources') addSelectors(item, this.required, 'required', 'name', 'namespace');
    else if (kind === 'Conditions') {
      const shape = [{ target: TEXT, force: 'boolean', condition: REPORT }] as const;
      this.conditions = (fieldOf(item, 'conditions', shape, 'condition resources') ?? []) as SetCondition[];
    } else if (kind === 'Events') {
      const shape = [{ target: TEXT, event: REPORT }] as const;
      this.events = (fieldOf(item, 'events', shape, 'event resources') ?? []) as CreateEvent[];
    } else if (kind === 'Context') {
      this.context = { ...this.context, ...(fieldOf(item, 'data', {}, 'context resource') as Struct | undefined) };
    } else {
      throw new Fatal(
        `invalid kind ${JSON.stringify(kind ?? '')} for apiVersion "${META_API_VERSION}" - must be CompositeConnectionDetails or ExtraResources`,
      );
    }
  }

  response(context: Struct = {}): RunFunctionResponse {
    const conditions: FunctionCondition[] = [];
    for (const one of this.conditions) {
      const type = one.condition?.type ?? '';
      if (['Ready', 'Synced', 'Healthy'].includes(type)) {
        throw new Fatal(`cannot set ClaimCondition type: ${type} is a reserved Crossplane Condition`);
      }
      if (!isOvertaken(one, conditions)) conditions.push(conditionOf(one));
    }
    const requirements = {
      ...(this.extra.size > 0 && { extraResources: Object.fromEntries(this.extra) }),
      ...(this.required.size > 0 && { resources: Object.fromEntries(this.required) }),
    };
    return {
      conditions,
      results: this.events.map(eventOf),
      context: merge(context, this.context),
      ...(Object.keys(requirements).length > 0 && { requirements }),
    };
  }
}
