import { segments } from '../../testing/model/field-path';
import { isBuiltIn, isProviderObject } from '../../testing/model/kinds';
import { equal } from '../../testing/model/values';
import { editsOf } from '../edits';
import { at, listAt, textAt } from '../fields';
import { WRAPPED } from '../resources';
import type { Rule } from '../rule';
import { fullestRuns, refusalsOf } from '../run';

const FROZEN = [
  'spec.selector.matchLabels',
  'spec.volumeClaimTemplates',
  'spec.serviceName',
  'spec.storageClassName',
  'roleRef',
];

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
    'A StatefulSet refuses a new claim size, a Job a new pod template, and a Deployment a new selector. Postgres ' +
    'does not start on the files of another major version.',
  fix:
    'Make the field immutable in the XRD, with the rule self == oldSelf. For a Job, put a hash of its pod ' +
    'template in its name and key.',

  async *check({ runs }) {
    for (const run of fullestRuns(runs, ({ refusals }) => refusals.size === 0)) {
      const frozen = run.resources
        .filter(({ manifest }) => isBuiltIn(manifest))
        .flatMap(({ manifest }) => [
          ...FROZEN.map((path) => at(manifest, path) ?? []),
          manifest.kind === 'Job' ? (at(manifest, 'spec.template') ?? []) : [],
          imagesOf(manifest),
        ]);
      for await (const { field, trial } of editsOf(run, frozen)) {
        const refusals = refusalsOf(trial);
        for (const resource of run.resources.filter(({ manifest }) => !isProviderObject(manifest))) {
          const { key = '', manifest, carrier } = resource;
          const refused = /is invalid: \[?([\w.]+): .*immutable/.exec(refusals.get(key) ?? '')?.[1];
          const now = at(trial.xr._composed.get(key), carrier ? WRAPPED : []);
          if (refused !== undefined) {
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
