import { valueAt, withValueAt } from '../../kubernetes/field-path';
import { isMapping, merge } from '../../kubernetes/values';
import type { Struct } from './protocol';
import { explaining, Fatal, passingThrough } from './responses';
import { bounded, itemsOf, matchOf, type Source, sourceShape, specOf } from './selection';

export const ENVIRONMENT_KEY = 'apiextensions.crossplane.io/environment';
const configType = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
export const environmentType = { apiVersion: 'internal.crossplane.io/v1alpha1', kind: 'Environment' };

interface Input {
  readonly environmentConfigs?: readonly (Source & { readonly toFieldPath?: string })[];
  readonly defaultData?: Struct;
  readonly policy?: { readonly resolution?: string };
}

const inputShape = { environmentConfigs: [{ ...sourceShape, toFieldPath: 'string' }], defaultData: {} } as const;

function choose(source: Source, name: string, items: Struct[], optional: boolean): Struct[] {
  if (source.type === 'Selector') {
    return explaining(`cannot process environment config "${name}" by selector`, () => {
      if (source.selector?.mode === 'Multiple') return bounded(items, source, 'required resources');
      if (items.length !== 1) throw new Fatal(`expected exactly one required resource, got ${items.length}`);
      return items;
    });
  }
  if (items.length > 0 || optional) return items;
  const config = `environment config "${source.ref?.name ?? ''}"`;
  throw new Fatal(`cannot process ${config} by reference, "${name}": Required ${config} not found`);
}

function dataOf(config: Struct, toFieldPath: string | undefined): Struct {
  if (toFieldPath) return withValueAt({}, toFieldPath, config.data ?? null);
  if (isMapping(config.data)) return config.data;
  const cause = `cannot get data from environment config "${String(valueAt(config, 'metadata.name'))}"`;
  throw new Fatal(`cannot merge environment data: ${cause}: data: no such field`);
}

/** function-environment-configs v0.7.1. */
export const environmentConfigs = passingThrough((request) => {
  const { environmentConfigs: sources, defaultData = {}, policy }: Input = specOf(request, inputShape);
  if (!sources) return {};
  const wanted = sources.flatMap((source, index) => {
    const match = explaining('cannot build requirements', () => matchOf(source, request));
    return match ? [{ name: `environment-config-${index}`, source, selector: { ...configType, ...match } }] : [];
  });
  const requirements = { resources: Object.fromEntries(wanted.map(({ name, selector }) => [name, selector])) };
  if (!request.requiredResources) return { requirements };

  const selected = wanted.flatMap(({ name, source }) => {
    const found = request.requiredResources?.[name];
    const chosen = explaining('cannot get selected environment configs', () =>
      found ? choose(source, name, itemsOf(found), policy?.resolution === 'Optional') : [],
    );
    return chosen.map((config) => ({ config, source }));
  });
  const layers = selected.map(({ config, source }) => dataOf(config, source.toFieldPath));
  const earlier = request.context?.[ENVIRONMENT_KEY];
  const data = merge(defaultData, merge(isMapping(earlier) ? earlier : {}, layers.reduce(merge, {})));
  const environment = (data.apiVersion ?? data.kind) ? data : { ...data, ...environmentType };
  return { requirements, context: { ...request.context, [ENVIRONMENT_KEY]: environment } };
});
