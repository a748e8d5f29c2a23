import { isManagedResource, isProviderObject } from '../../kubernetes/crossplane-kinds';
import { segments } from '../../kubernetes/field-path';
import type { KubeObject } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { at, listAt, textAt } from '../fields';
import { immutableChanges, immutablePaths } from '../immutable-fields';
import { WRAPPED } from '../resources';
import type { Rule } from '../rule';
import { editsOf } from '../trials/edits';
import { fullestRuns, refusalsOf } from '../trials/run';

/** The Postgres images of a workload that keeps its data. */
function imagesOf(manifest: unknown): string[] {
  if (!/volumeClaimTemplates|persistentVolumeClaim"/.test(JSON.stringify(manifest))) return [];
  const images = listAt(manifest, 'spec.template.spec.containers').map((container) => textAt(container, 'image') ?? '');
  return images.filter((image) => /(^|\/)postgres:\d/.test(image));
}

const majorsOf = (manifest: unknown) => imagesOf(manifest).map((image) => /postgres:(\d+)/.exec(image)?.[1]);

export const editCannotApply: Rule = {
  id: 'edit-cannot-apply',
  level: 'warning',
  finds: 'An edit that the XRD accepts, and that a composed resource cannot take.',
  because:
    'A StatefulSet refuses a new claim size, a Job a new pod template, a Deployment a new selector, and a cloud ' +
    'provider a new region. Postgres does not start on the files of another major version.',
  fix:
    'Make the field immutable in the XRD, with immutable() or the rule self == oldSelf. For a Job, put a hash of ' +
    'its pod template in its name and key.',

  async *check({ runs }) {
    // One rule in the XRD mends it for every resource and composition.
    const reported = new Set<string>();
    for (const run of fullestRuns(runs, ({ refusals }) => refusals.size === 0)) {
      const frozen = run.resources.flatMap(({ manifest }) => [
        ...immutablePaths(manifest).map((path) => at(manifest, path) ?? []),
        imagesOf(manifest),
      ]);
      for await (const { field, trial } of editsOf(run, frozen)) {
        const refusals = refusalsOf(trial);
        for (const resource of run.resources.filter(({ manifest }) => !isProviderObject(manifest))) {
          const { key = '', manifest, carrier } = resource;
          const now = at(trial.xr._composed.get(key), carrier ? WRAPPED : []) as KubeObject | undefined;
          // The API server takes such an edit of a managed resource, and only its provider refuses it.
          const [byProvider] = now && isManagedResource(now) ? immutableChanges(manifest as KubeObject, now) : [];
          const refused = /is invalid: \[?([\w.]+): .*immutable/.exec(refusals.get(key) ?? '')?.[1] ?? byProvider?.path;
          if (refused !== undefined) {
            const cause = JSON.stringify([run.xrd.name, field]);
            if (reported.has(cause)) continue;
            reported.add(cause);
            yield {
              at: resource.site(segments(refused)),
              message: `The XRD accepts an edit of ${field}, and ${refused} of "${key}" is immutable.`,
            };
          } else if (now !== undefined && !equal(majorsOf(now), majorsOf(manifest))) {
            const message = `The XRD accepts an edit of ${field}, which starts another major version of Postgres on the data of "${key}".`;
            yield { at: resource.site(['spec', 'template', 'image']), message };
          }
        }
      }
    }
  },
};
