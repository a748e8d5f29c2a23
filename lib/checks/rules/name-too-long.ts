import { groupKind } from '../../kubernetes/manifest';
import { mapAt } from '../fields';
import type { Rule } from '../rule';
import type { Resource } from '../runs';
import { fullestRuns, refusalsOf } from '../trials/run';

function lengthensName({ manifest }: Resource): boolean {
  const name = /^(Service|Namespace)$/.test(groupKind(manifest)) ? manifest.metadata?.name : undefined;
  return [name, ...Object.values(mapAt(manifest, 'metadata.labels'))].some(
    (text) => typeof text === 'string' && /.sample|sample./.test(text),
  );
}

export const nameTooLong: Rule = {
  id: 'name-too-long',
  level: 'warning',
  finds: "A name or label that is too long when the XR's own name is as long as its XRD allows.",
  because:
    'Label values and the names of Services stop at 63 characters. The XR is admitted, and the resource is then ' +
    'refused.',
  fix: 'Give metadata.name a maxLength in the XRD, or shorten the name with a hash.',

  async *check({ runs, inventory }) {
    for (const run of fullestRuns(
      runs,
      (one) => !one.source && one.refusals.size === 0 && one.resources.some(lengthensName),
    )) {
      const schema = inventory.kinds.get(run.xrd.type)?.schemas.get(run.xrd.type.apiVersion);
      const length = schema?.properties?.metadata?.properties?.name?.maxLength ?? 63;
      const trial = await run.again({ ...run.xr, metadata: { ...run.xr.metadata, name: 'x'.repeat(length) } });
      const [key] = [...(trial ? refusalsOf(trial) : [])].find(([, why]) => why.includes('no more than 63')) ?? [];
      const resource = run.resources.findLast((one) => one.key === key);
      if (!resource) continue;
      yield {
        at: resource.site(['metadata', 'name']),
        message: `${resource.label} is refused for an XR whose name has ${length} characters, which the XRD admits.`,
      };
    }
  },
};
