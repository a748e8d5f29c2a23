import { isProviderObject } from '../kubernetes/crossplane-kinds';
import { groupKind } from '../kubernetes/manifest';
import { evaluateCel } from '../schema/cel';
import { withBuiltInDefaults } from '../simulator/built-in-kinds';
import type { healthyStatuses } from '../simulator/workload-statuses';
import { at, mapAt, textAt } from './fields';
import { isPatched, wrappedBy } from './resources';
import type { Scope } from './rule';
import type { Resource } from './runs';

/** The Objects whose readiness is a CEL query that nothing has checked yet. */
export function queriesOf(scope: Scope): { resource: Resource; query: string }[] {
  return scope.resources
    .filter(
      ({ manifest }) => isProviderObject(manifest) && at(manifest, 'spec.readiness.policy') === 'DeriveFromCelQuery',
    )
    .filter(
      (one) => !isPatched(one, 'spec.readiness') && (one.run !== undefined || !scope.isChecked(one.site().source)),
    )
    .map((resource) => ({ resource, query: textAt(resource.manifest, 'spec.readiness.celQuery') ?? '' }));
}

/** Whether an Object's query passes its resource with a controller's status. Absent where that cannot be told. */
export function passesWith(resource: Resource, query: string, statuses: typeof healthyStatuses): boolean | undefined {
  const inner = wrappedBy(resource);
  const statusOf = inner && statuses[groupKind(inner)];
  if (!statusOf) return undefined;
  const metadata = { name: 'sample', ...mapAt(inner, 'metadata'), generation: 2 };
  const object = withBuiltInDefaults({ ...inner, metadata });
  const status = statusOf({ object, now: '2024-01-01T00:00:00Z', message: '' });
  const result = evaluateCel(query, { object: JSON.parse(JSON.stringify({ ...object, status })) as unknown });
  return result.kind === 'value' && typeof result.value === 'boolean' ? result.value : undefined;
}
