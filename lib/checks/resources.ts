import { isProviderObject, keyAnnotation } from '../kubernetes/crossplane-kinds';
import type { FieldPath } from '../kubernetes/field-path';
import type { Manifest } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import type { LoadedManifest } from '../manifests/origin';
import { at, listAt, textAt } from './fields';
import type { CompositionEntry, Inventory } from './inventory';
import type { Resource } from './runs';

export const WRAPPED = ['spec', 'forProvider', 'manifest'] as const;

export function isManifest(value: unknown): value is Manifest {
  return isMapping(value) && typeof value.apiVersion === 'string' && typeof value.kind === 'string';
}

/** Whether a manifest is a record of what Crossplane made, such as the saved output of a render, and not one to apply. */
export function isRecord(source: LoadedManifest): boolean {
  const { manifest } = source.claim ?? source;
  return (
    at(manifest, 'status.conditions') !== undefined ||
    at(manifest, ['metadata', 'annotations', keyAnnotation]) !== undefined
  );
}

export function wrappedBy({ manifest }: Resource): Manifest | undefined {
  const inner = isProviderObject(manifest) ? at(manifest, WRAPPED) : undefined;
  return isManifest(inner) ? inner : undefined;
}

/** Whether a patch may write a field, something in it, or something around it. */
export function isPatched({ patched = [] }: Pick<Resource, 'patched'>, field: string): boolean {
  return patched.some((path) => path.startsWith(field) || field.startsWith(path));
}

/** Whether Kustomize builds it, and so writes each of its own annotations as text. */
export function hasAnnotationsRewritten(resource: Resource): boolean {
  return !resource.composition && !resource.carrier && resource.site().source.kustomized !== undefined;
}

/** Whether an Object, or a managed resource, may do something such as `Create` or `Update`. */
export function may(manifest: Manifest, action: string): boolean {
  const policies = at(manifest, 'spec.managementPolicies');
  return !Array.isArray(policies) || policies.includes('*') || policies.includes(action);
}

/** The name of the provider config through which a resource is sent. Empty for what stays on the control plane. */
export function targetOf({ carrier }: Resource): string {
  return carrier ? (textAt(carrier.manifest, 'spec.providerConfigRef.name') ?? 'default') : '';
}

/** A resource, followed by what it wraps if it is an Object. */
export function withWrapped(resource: Resource): Resource[] {
  const manifest = wrappedBy(resource);
  if (!manifest) return [resource];
  const prefix = `${WRAPPED.join('.')}.`;
  const inner: Resource = {
    ...resource,
    manifest,
    carrier: resource,
    label: `${manifest.kind} in ${resource.label}`,
    patched: resource.patched?.flatMap((path) =>
      path.startsWith(prefix) ? [path.slice(prefix.length)] : prefix.startsWith(path) ? [''] : [],
    ),
    site: (field = []) => resource.site([...WRAPPED, ...field]),
  };
  return [resource, inner];
}

/** The resources that are known with no rendering: the manifests themselves, and patch-and-transform's bases. */
export function writtenResources({ manifests, compositions }: Inventory): Resource[] {
  const written = manifests
    .filter((source) => !isRecord(source))
    .map((source): Resource => {
      const { manifest } = source.claim ?? source;
      return {
        manifest,
        label: `${manifest.kind} ${manifest.metadata?.name ?? '(unnamed)'}`,
        site: (path) => ({ source, path }),
      };
    });
  return [...written, ...compositions.flatMap(basesOf)].flatMap(withWrapped);
}

const patchersOf = ({ steps }: CompositionEntry) => steps.filter(({ runs }) => runs === 'function-patch-and-transform');

/** The fields of its resource that an entry of patch-and-transform writes. */
function patchedBy(input: unknown, entry: unknown): string[] {
  const patches = listAt(entry, 'patches').flatMap((patch) => {
    const set = listAt(input, 'patchSets').find((one) => at(one, 'name') === at(patch, 'patchSetName'));
    return set ? listAt(set, 'patches') : [patch];
  });
  return patches
    .filter((patch) => !/^(Combine)?To/.test(textAt(patch, 'type') ?? ''))
    .flatMap((patch) => textAt(patch, 'toFieldPath') ?? textAt(patch, 'fromFieldPath') ?? []);
}

/** The fields that patches write in the resource under a key, whichever step has made it. */
export function patchedUnder(composition: CompositionEntry, key: string | undefined): string[] {
  return patchersOf(composition).flatMap(({ input }) =>
    listAt(input, 'resources').flatMap((entry) => (at(entry, 'name') === key ? patchedBy(input, entry) : [])),
  );
}

function basesOf(composition: CompositionEntry): Resource[] {
  const { source } = composition;
  return patchersOf(composition).flatMap(({ input, path }) =>
    listAt(input, 'resources').flatMap((entry, index): Resource[] => {
      const manifest = at(entry, 'base');
      if (!isManifest(manifest)) return [];
      const patched = patchedBy(input, entry);
      const key = textAt(entry, 'name') ?? String(index);
      const base = [...path, 'input', 'resources', index, 'base'];
      const site = (field: FieldPath = []) => ({ source, path: [...base, ...field], inner: manifest });
      const readyByComposition = listAt(entry, 'readinessChecks').length > 0;
      return [{ manifest, label: `${manifest.kind} "${key}"`, composition, key, patched, readyByComposition, site }];
    }),
  );
}

/** Whether patch-and-transform goes by checks of its own for the resource under a key. */
export function hasReadinessChecks(composition: CompositionEntry, key: string | undefined): boolean {
  return basesOf(composition).some((base) => base.key === key && base.readyByComposition);
}

/** The containers of a workload, each with its path. */
export function containersOf({ manifest }: Resource): { container: unknown; path: FieldPath }[] {
  const list = manifest.kind === 'Pod' ? ['spec', 'containers'] : ['spec', 'template', 'spec', 'containers'];
  return listAt(manifest, list).map((container, index) => ({ container, path: [...list, index] }));
}

/** The value of a container's environment variable: empty where it comes from elsewhere, absent where it is not set. */
export function variableOf(container: unknown, name: string): string | undefined {
  const variable = listAt(container, 'env').find((one) => at(one, 'name') === name);
  return variable === undefined ? undefined : (textAt(variable, 'value') ?? '');
}
