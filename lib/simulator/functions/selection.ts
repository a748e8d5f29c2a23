import { valueAt } from '../../kubernetes/field-path';
import type { MapShape } from '../shapes';
import { sortBy } from '../../kubernetes/values';
import type { FoundResources, ResourceSelector, RunFunctionRequest, Struct } from './protocol';
import { Fatal, inputOf } from './responses';

// function-environment-configs and function-extra-resources choose resources in the same way.

export interface Source {
  readonly type?: 'Reference' | 'Selector';
  readonly ref?: { readonly name?: string };
  readonly selector?: {
    readonly mode?: 'Single' | 'Multiple';
    readonly minMatch?: number;
    readonly maxMatch?: number;
    readonly sortByFieldPath?: string;
    readonly matchLabels?: readonly {
      readonly key: string;
      readonly type?: 'Value' | 'FromCompositeFieldPath';
      readonly value?: string;
      readonly valueFromFieldPath?: string;
      readonly fromFieldPathPolicy?: 'Optional' | 'Required';
    }[];
  };
}

const label = { 'key!': 'string', value: 'string', valueFromFieldPath: 'string' } as const;

export const sourceShape: MapShape = {
  ref: { name: 'string' },
  selector: { minMatch: 'number', maxMatch: 'number', sortByFieldPath: 'string', matchLabels: [label] },
};

/** The `spec` of a step's input. */
export function specOf(request: RunFunctionRequest, shape: MapShape): object {
  return (inputOf(request, { spec: shape }) as { spec?: object }).spec ?? {};
}

/** What to ask Crossplane for. A selector that is left with no labels asks for nothing. */
export function matchOf(source: Source, request: RunFunctionRequest): ResourceSelector | undefined {
  if (source.type !== 'Selector') return { matchName: source.ref?.name ?? '' };
  const labels = (source.selector?.matchLabels ?? []).flatMap((label): [string, string][] => {
    if (label.type === 'Value') {
      if (label.value === undefined) throw new Fatal("Value cannot be nil for type 'Value'");
      return [[label.key, label.value]];
    }
    const path = label.valueFromFieldPath;
    if (path === undefined) throw new Fatal("ValueFromFieldPath cannot be nil for type 'FromCompositeFieldPath'");
    const value = valueAt(request.observed?.composite?.resource, path);
    if (typeof value === 'string') return [[label.key, value]];
    if (label.fromFieldPathPolicy === 'Optional') return [];
    const cause = value === undefined ? 'no such field' : 'not a string';
    throw new Fatal(`cannot get value from field path "${path}": ${path}: ${cause}`);
  });
  return labels.length > 0 ? { matchLabels: { labels: Object.fromEntries(labels) } } : undefined;
}

export function itemsOf({ items = [] }: FoundResources): Struct[] {
  return items.flatMap(({ resource }) => (resource ? [resource] : []));
}

/** A selector's matches, in its order and within its bounds. */
export function bounded(items: readonly Struct[], { selector = {} }: Source, what: string): Struct[] {
  const { minMatch = 0, maxMatch, sortByFieldPath = 'metadata.name' } = selector;
  if (items.length < minMatch) throw new Fatal(`expected at least ${minMatch} ${what}, got ${items.length}`);
  const values = items.map((item) => valueAt(item, sortByFieldPath) ?? undefined);
  const [type, other] = new Set(values.filter((value) => value !== undefined).map((value) => typeof value));
  if (other) throw new Fatal(`cannot sort values of different types "${String(type)}" and "${other}"`);
  if (type && type !== 'string' && type !== 'number' && items.length > 1) {
    throw new Fatal(`unsupported type "${type}" for sorting`);
  }
  const zero = type === 'number' ? 0 : '';
  return sortBy(items, (item) => (valueAt(item, sortByFieldPath) ?? zero) as string | number).slice(0, maxMatch);
}
