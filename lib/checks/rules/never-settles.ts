import { changedFields, leavesOf, printPath, segments } from '../../kubernetes/field-path';
import { groupKind } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { at, groupBy } from '../fields';
import { targetOf } from '../resources';
import type { Rule } from '../rule';
import type { Resource, Run } from '../runs';
import { siteOfText } from '../template-sites';
import { isOfMadeUpItem } from '../trials/failures';
import { changingFields } from '../trials/generated-values';

/** The pairs of resources that are one object. */
function sharedObjects({ resources, final }: Run): (readonly [Resource, Resource])[] {
  const identityOf = (resource: Resource) => {
    const { manifest, carrier } = resource;
    const namespace = (carrier ? undefined : final?.metadata.namespace) ?? manifest.metadata?.namespace;
    return JSON.stringify([targetOf(resource), groupKind(manifest), namespace, manifest.metadata?.name]);
  };
  const named = resources.filter(({ manifest }) => manifest.metadata?.name);
  // Two Objects that send the same thing do not fight.
  return [...groupBy(named, identityOf).values()].flatMap(([one, other]) =>
    one && other && !(one.carrier && equal(one.manifest, other.manifest)) ? [[one, other] as const] : [],
  );
}

export const neverSettles: Rule = {
  id: 'never-settles',
  level: 'error',
  finds: 'Output that changes on every pass, one object under two keys, or XRs that nest without end.',
  because: 'Crossplane rewrites it without end, until the circuit breaker opens and the XR misses real changes.',
  fix: 'Leave out the clock, and read a random value back from the observed resource.',

  *check({ runs }) {
    for (const run of runs.filter(({ nestsWithoutEnd }) => nestsWithoutEnd)) {
      const at = { source: run.composition.source, path: ['spec', 'pipeline'], rendered: true };
      const fix = 'Compose another kind, or give the nested XR a spec that ends the nesting.';
      yield { run, at, message: `The XRs under ${run.label} have no end: ${run.error ?? ''}`, fix };
    }
    for (const run of runs.filter(({ outcome }) => outcome === 'never settles')) {
      // Two Objects that are one have the same thing inside.
      for (const [[one, other] = []] of groupBy(sharedObjects(run), ([, { key = '' }]) => key).values()) {
        if (!one || !other) continue;
        // A sample may give two fields one value, where nobody would.
        const isName = ([, value]: readonly unknown[]) => value === one.manifest.metadata?.name;
        const isChance = !run.source && leavesOf(run.xr.spec).filter(isName).length > 1;
        const what = `the ${one.manifest.kind} ${one.manifest.metadata?.name ?? ''}`;
        const message = `The keys "${one.key ?? ''}" and "${other.key ?? ''}" both compose ${what}, so each pass rewrites it twice and the XR never settles.`;
        yield {
          run,
          at: other.site(['metadata', 'name']),
          message,
          ...([one, other].some(({ key = '' }) => isOfMadeUpItem(run, key))
            ? { level: 'warning', fix: 'Make the XRD refuse items that lead to one name, or put a hash in the name.' }
            : { fix: 'Give each its own name, or make them one resource.', ...(isChance && { level: 'warning' }) }),
        };
      }
      const changing = changingFields(run);
      for (const { resource, path } of changing.filter(({ isSecret }) => !isSecret)) {
        yield {
          run,
          at: resource.site(path),
          message:
            path.length > 0
              ? `${printPath(path)} of ${resource.label} changes on every pass.`
              : `${resource.label} is composed in one pass and left out of the next, so it is deleted and created without end.`,
        };
      }
      const [status] = changedFields(
        ...(run.desired.map((state) => at(state, 'composite.resource')) as [unknown, unknown]),
      );
      if (changing.length > 0 || !status) continue;
      yield {
        run,
        at: siteOfText(run.composition, `${String(segments(status.path).at(-1))}:`),
        message: `${status.path} of the XR changes on every pass.`,
      };
    }
  },
};
