import { type Template, TemplateError, TemplateRefusal } from '../../go-template/engine';
import type { OnChoice } from '../../go-template/engine/choices';
import type { KubeObject } from '../../kubernetes/manifest';
import { missingKeyOption, readInput } from '../../simulator/functions/go-templating-input';
import type { RunFunctionRequest } from '../../simulator/functions/protocol';
import { mapAt } from '../fields';
import { assuming } from '../reads/read';
import { FAILURES } from '../trials/failures';
import type { ValidXrs } from './valid-xrs';
import type { Variant } from './variant';

/** One render of a template, outside any simulator. */
export interface Render {
  readonly text: string;
  /** `assertion` is a call of `fail`, and `limit` is the simulator's. */
  readonly failure?: 'assertion' | 'limit' | `line ${number}`;
}

/** A request that a run made, as it would be for a variant of that run's XR. */
export function requestFor(
  request: RunFunctionRequest,
  { xr, assumed, state }: Variant,
  xrs: ValidXrs,
): RunFunctionRequest {
  const seen = request.observed?.composite?.resource as KubeObject;
  const ofCrossplane = (field: string) =>
    Object.fromEntries(
      Object.entries(mapAt(seen, field)).filter(([key]) =>
        /^(crossplane$|crossplane\.io\/(composite$|claim-)|composition[A-Z]|claimRef$|resourceRefs$)/.test(key),
      ),
    );
  const { annotations, ...metadata } = seen.metadata;
  const labels = { ...ofCrossplane('metadata.labels'), ...xr.metadata?.labels };
  const resource = {
    ...seen,
    metadata: { ...metadata, ...xr.metadata, labels },
    spec: { ...xrs.specOf(xr), ...ofCrossplane('spec') },
  };
  const observed = { ...request.observed, composite: { ...request.observed?.composite, resource } };
  return assuming({ ...request, observed }, [...assumed, ...state]);
}

export function render(template: Template, request: RunFunctionRequest, onChoice: OnChoice | undefined): Render {
  const data = request.extraResources ? request : { ...request, extraResources: request.requiredResources };
  const missingKey = missingKeyOption(readInput(request));
  try {
    return { text: template.render(data, { random: () => 0.5, now: new Date(0), missingKey, onChoice }) };
  } catch (error) {
    if (error instanceof TemplateRefusal) return { text: '', failure: 'limit' };
    if (!(error instanceof TemplateError)) throw error;
    return { text: '', failure: FAILURES.assertion.test(error.message) ? 'assertion' : `line ${error.line}` };
  }
}

/** Each line of some documents with the kind and the field that it belongs to, and how often it occurs. */
function countLines(text: string, counts: Map<string, number>, step: 1 | -1): void {
  for (const document of text.split(/^\s*---/m)) {
    const kind = /^\s*kind: (\w+)/m.exec(document)?.[1] ?? '';
    for (const line of document.split('\n')) {
      const id = `${kind} ${line.trim()}`;
      counts.set(id, (counts.get(id) ?? 0) + step);
    }
  }
}

/**
 * The ways in which two outputs differ: which fields of which kinds come, go, or hold a larger or a smaller number. The
 * values are left out, so that XRs which meet the same change give the same words.
 */
export function differencesOf(before: string, after: string): string[] {
  if (before === after) return [];
  const counts = new Map<string, number>();
  countLines(before, counts, -1);
  countLines(after, counts, 1);
  const fields = new Map<string, { lines: number; sum: number }>();
  for (const [line, count] of counts) {
    const [, field, value = ''] = (count !== 0 && /^(\w* (?:- )?(?:[\w./-]+:|(?=\S)))(.*)/.exec(line)) || [];
    if (field === undefined || field.includes('cdk8s-crossplane/')) continue;
    const { lines, sum } = fields.get(field) ?? { lines: 0, sum: 0 };
    fields.set(field, {
      lines: lines + count,
      sum: sum + count * Number(/^\W*(\d+)[A-Za-z]{0,2}\W*$/.exec(value)?.[1] ?? 0),
    });
  }
  return [...fields].map(([field, { lines, sum }]) => `${field} ${Math.sign(lines)} ${Math.sign(sum)}`);
}
