import { TemplateRefusal } from '../../go-template/engine';
import { goTemplating } from '../../simulator/functions/go-templating';
import type { RunFunctionResponse } from '../../simulator/functions/protocol';
import { textAt } from '../fields';
import type { Pass, Side } from './prober';
import { requestFor } from './render';
import type { Variant } from './variant';

/** The kind under each key that a side's templates compose. There are none if one fails, since that deletes nothing. */
function composedBy({ templates, xrs }: Side, variant: Variant, pass: Pass): Map<string, string> | undefined {
  const kinds = new Map<string, string>();
  for (const request of templates.flatMap((template) => pass.get(template) ?? [])) {
    let response: RunFunctionResponse;
    try {
      const context = { random: () => 0.5, now: new Date(0) };
      response = goTemplating(requestFor(request, variant, xrs), context) as RunFunctionResponse;
    } catch (error) {
      if (error instanceof TemplateRefusal) return undefined;
      throw error;
    }
    if (response.results?.some(({ severity }) => severity === 'SEVERITY_FATAL')) return undefined;
    for (const [key, { resource }] of Object.entries(response.desired?.resources ?? {})) {
      if (!request.desired?.resources?.[key]) kinds.set(key, textAt(resource, 'kind') ?? '');
    }
  }
  return kinds;
}

/** The resources that the old side composes in a state and the new side does not, unless it never does. */
export function droppedIn(before: Side, after: Side, variant: Variant, pass: Pass): { key: string; kind: string }[] {
  const inState = composedBy(after, variant, pass);
  if (!inState) return [];
  const settled = { ...variant, state: [] };
  const kept = composedBy(before, variant, pass) ?? composedBy(before, settled, pass) ?? [];
  const dropped = [...kept].filter(([key]) => !inState.has(key));
  if (dropped.length === 0) return [];
  const [was, is] = [composedBy(before, settled, pass), composedBy(after, settled, pass)];
  return dropped.filter(([key]) => !was?.has(key) || is?.has(key)).map(([key, kind]) => ({ key, kind }));
}
