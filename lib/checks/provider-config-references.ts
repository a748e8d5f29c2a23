import { isManagedResource, isProviderConfig } from '../kubernetes/crossplane-kinds';
import { leavesOf } from '../kubernetes/field-path';
import { groupOf } from '../kubernetes/manifest';
import { helmChartOf } from './delivery';
import { doubted } from './doubts';
import { groupBy, mapAt, textAt } from './fields';
import { isPlaceholder } from './placeholders';
import { isExample, mustDefine } from './references';
import { isPatched, patchedUnder, writtenResources } from './resources';
import { listed, type Problem, type Scope } from './rule';
import type { Resource } from './runs';
import { defining, doubtFromUnread } from './unread-files';
import { isWholeRepository } from './variants';

const isConfig = ({ manifest, carrier }: Resource) => !carrier && isProviderConfig(manifest);

/** A family of providers keeps its configs in the group above their own, as `aws.upbound.io` is, or in one such as `cloudflare.cloudflare.crossplane.io`. */
function configGroupsOf(group: string): string[] {
  const above = group.slice(group.indexOf('.') + 1);
  return [...new Set([group, above, `${above.slice(0, above.indexOf('.'))}.${above}`])];
}

/** Whether a name may come from a value that was made up for the run. */
function isMadeUp({ run }: Resource, name: string): boolean {
  if (!run || name === 'default' || (run.source && run.standIns.length === 0)) return false;
  const invented = leavesOf([run.source ? [] : run.xr.spec, run.standIns]).map(([, value]) => value);
  const isWritten = run.composition.steps.some(({ input }) => JSON.stringify(input).includes(name));
  return !isWritten || invented.includes(name);
}

/** Whether a patch would name its config, for an XR that has the field which this one lacks. */
function isLeftToPatch({ run, manifest, key }: Resource): boolean {
  if (!run || run.source || textAt(manifest, 'spec.providerConfigRef.name') !== undefined) return false;
  return isPatched({ patched: patchedUnder(run.composition, key) }, 'spec.providerConfigRef.name');
}

/** The managed resources whose provider config is not among the inputs. */
export function* danglingProviderConfigs({ inventory, resources }: Scope): Generator<Problem> {
  const around = inventory.widest === inventory ? [] : writtenResources(inventory.widest);
  const configs = groupBy([...resources, ...around].filter(isConfig), ({ manifest }) => groupOf(manifest.apiVersion));
  const holdsInstall = mustDefine(inventory, false);
  const reported = new Set<string>();
  for (const resource of resources.filter(({ manifest, carrier }) => !carrier && isManagedResource(manifest))) {
    const { manifest, run } = resource;
    const group = groupOf(manifest.apiVersion);
    const family = configGroupsOf(group).flatMap((one) => configs.get(one) ?? []);
    // The name of a composed config depends on XRs, which need not be among the inputs.
    if ((family.length === 0 && !holdsInstall) || family.some(({ composition }) => composition)) continue;

    const name = textAt(manifest, 'spec.providerConfigRef.name') ?? 'default';
    const usual = group.includes('.m.') ? 'ClusterProviderConfig' : 'ProviderConfig';
    const kind = textAt(manifest, 'spec.providerConfigRef.kind') ?? usual;
    if (isPlaceholder(name) || isPatched(resource, 'spec.providerConfigRef') || isMadeUp(resource, name)) continue;
    if (isLeftToPatch(resource)) continue;

    // A sample is in no namespace in particular.
    const namespace = kind === usual || (run && !run.source) ? undefined : (run?.xr ?? manifest).metadata?.namespace;
    const reachable = family
      .map((config) => config.manifest)
      .filter(
        (config) => config.kind === kind && (!namespace || (config.metadata?.namespace ?? namespace) === namespace),
      )
      .map(({ metadata }) => metadata?.name ?? '');
    if (reachable.some((one) => one === name || isPlaceholder(one))) continue;
    // An example names the configs of its author's cluster, and the configs of examples and charts may be others.
    const isShown = (one: Resource) =>
      isExample(inventory, one.site().source) ||
      isPlaceholder(one.manifest.metadata?.name) ||
      helmChartOf(one.site().source) !== undefined;
    const isDoubtful =
      (run?.source ? isExample(inventory, run.source) : isShown(resource)) ||
      (family.length > 0 && family.every(isShown));
    // One missing config is one mistake.
    const key = JSON.stringify([configGroupsOf(group)[1], kind, namespace, name, isDoubtful]);
    if (reported.has(key)) continue;
    reported.add(key);
    const others = reachable.length > 0 ? ` They define ${listed(reachable)}.` : '';
    // Only a whole providerConfigRef has a default.
    const lacksKind =
      usual === 'ClusterProviderConfig' && Object.keys(mapAt(manifest, 'spec.providerConfigRef')).join() === 'name';
    const problem: Problem = {
      at: resource.site(['spec', 'providerConfigRef']),
      message: lacksKind
        ? `${resource.label} names the provider config ${name} without its kind, which is required.`
        : `${resource.label} uses the ${kind} ${namespace ? `${namespace}/` : ''}${name}, which the inputs do not define.${others}`,
      fix: lacksKind
        ? 'Set providerConfigRef.kind to ProviderConfig or ClusterProviderConfig, and define that config.'
        : undefined,
      // A provider's only configs may well be made by hand, beside their credentials. A real XR may name another.
      level: family.length > 0 && (!run || run.source) ? 'error' : 'warning',
    };
    yield doubted(
      problem,
      doubtFromUnread(inventory, defining(kind, name)),
      family.length === 0 &&
        isWholeRepository(inventory) &&
        "The repository has none of that provider's configs, which are often made beside their credentials.",
      isDoubtful && 'An example or a chart may be used with other configs.',
    );
  }
}
