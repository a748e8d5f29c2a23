import { own } from '../../kubernetes/values';
import { EXTRA_RESOURCES_KEY } from '../../go-template/engine/functions/crossplane';
import type { RunFunctionRequest, Struct } from './protocol';
import { explaining, Fatal, passingThrough } from './responses';
import { bounded, itemsOf, matchOf, type Source, sourceShape, specOf } from './selection';

interface Extra extends Source {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly into: string;
}

interface Input {
  readonly extraResources?: readonly Extra[];
  readonly policy?: { readonly resolution?: string };
}

const inputShape = {
  extraResources: [
    { ...sourceShape, 'apiVersion!': 'string', 'kind!': 'string', 'into!': 'string', namespace: 'string' },
  ],
} as const;

function choose(extra: Extra, { requiredResources }: RunFunctionRequest, optional: boolean): Struct[] {
  const found = own(requiredResources, extra.into);
  if (!found) throw new Fatal(`cannot find expected extra resource "${extra.into}"`);
  const items = itemsOf(found);
  if (extra.type === 'Selector') return bounded(items, extra, `extra resources "${extra.into}"`);
  if (items.length === 0 && !optional) throw new Fatal(`Required extra resource "${extra.into}" not found`);
  return items;
}

/** function-extra-resources v0.3.0. */
export const extraResources = passingThrough((request) => {
  const { extraResources: extras = [], policy }: Input = specOf(request, inputShape);
  const selectors = extras.flatMap((extra) => {
    const { into, apiVersion, kind, namespace } = extra;
    const match = explaining('could not build extra resource requirements', () => matchOf(extra, request));
    return match ? [[into, { apiVersion, kind, ...match, ...(namespace && { namespace }) }] as const] : [];
  });
  const requirements = { resources: Object.fromEntries(selectors) };
  if (!request.requiredResources) return { requirements };

  const chosen = explaining('verifying and sorting extra resources', () =>
    extras.map((extra) => [extra.into, choose(extra, request, policy?.resolution === 'Optional')] as const),
  );
  const found = Object.fromEntries(chosen.filter(([, items]) => items.length > 0));
  return { requirements, context: { ...request.context, [EXTRA_RESOURCES_KEY]: found } };
});
