import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import { at } from '../fields';
import { WRAPPED } from '../resources';
import type { Rule } from '../rule';
import type { Run } from '../runs';
import { isCompiled, siteOfKey } from '../template-sites';
import { fullestRuns } from '../trials/run';

const [LABEL, ANNOTATION, MARK] = [
  'app.kubernetes.io/instance',
  'argocd.argoproj.io/tracking-id',
  'tracked-by-argo-cd',
];

export const trackingLabelCopied: Rule = {
  id: 'tracking-label-copied',
  level: 'warning',
  finds: "A composition that copies its XR's Argo CD tracking label or annotation to what it composes.",
  because: 'Argo CD takes a resource with its mark, and no owner that it knows, for surplus, and prunes it.',
  fix:
    'Copy labels and annotations by an allow-list, without app.kubernetes.io/instance and ' +
    'argocd.argoproj.io/tracking-id.',

  async *check({ runs }) {
    const copies = (run: Run) =>
      run.composition.steps.some(
        (step) => !isCompiled(step) && /\b(labels|annotations)\b(?!:)/.test(step.template ?? ''),
      );
    for (const run of fullestRuns(runs, copies)) {
      const { labels, annotations } = run.xr.metadata ?? {};
      const metadata = {
        ...run.xr.metadata,
        labels: { ...labels, [LABEL]: MARK },
        annotations: { ...annotations, [ANNOTATION]: MARK },
      };
      const trial = await run.again({ ...run.xr, metadata });
      for (const [key, object] of trial?.xr._composed ?? []) {
        // A composed resource has its XR as an owner, which is enough for Argo CD. What an Object makes has none.
        const inner = isProviderObject(object) ? at(object, [...WRAPPED, 'metadata']) : undefined;
        const [field, name] =
          [
            ['labels', LABEL],
            ['annotations', ANNOTATION],
          ].find((path) => at(inner, path) === MARK) ?? [];
        if (field === undefined) continue;
        const site = siteOfKey(run.composition, key, object.kind, [...WRAPPED, 'metadata', field]);
        yield {
          at: site,
          message: `The resource in Object "${key}" gets its XR's ${name ?? ''}, so Argo CD would prune it.`,
        };
      }
    }
  },
};
