import type { TypeName } from '../kubernetes/manifest';
import { at, listAt, mapAt, textAt } from './fields';
import type { CompositionEntry, Inventory } from './inventory';
import type { Scope } from './rule';
import type { Site } from './site';
import { siteOfText } from './template-sites';

/** An entry of function-extra-resources or function-environment-configs. */
export interface Selector {
  readonly composition: CompositionEntry;
  readonly list: 'extraResources' | 'environmentConfigs';
  readonly entry: unknown;
  /** The `spec` of the step's input. */
  readonly spec: unknown;
  readonly site: Required<Pick<Site, 'source' | 'path'>>;
}

export function selectorsOf({ compositions }: Inventory): Selector[] {
  return compositions.flatMap((composition) =>
    composition.steps.flatMap(({ runs, input: { spec }, path }): Selector[] => {
      if (runs !== 'function-extra-resources' && runs !== 'function-environment-configs') return [];
      const list = runs === 'function-extra-resources' ? 'extraResources' : 'environmentConfigs';
      return listAt(spec, list).map((entry, index) => {
        const site = { source: composition.source, path: [...path, 'input', 'spec', list, index] };
        return { composition, list, entry, spec, site };
      });
    }),
  );
}

/** A request for resources of a namespaced kind. */
export interface LookUp {
  readonly composition: CompositionEntry;
  readonly type: TypeName;
  readonly byName: boolean;
  /** The namespace that reaches Crossplane. */
  readonly namespace?: string;
  readonly site: Site;
}

/** Look-ups of namespaced kinds: those that steps declare, those of function-extra-resources, and those in templates. */
export function lookUpsOf({ inventory, runs }: Scope): LookUp[] {
  const lookUp = (composition: CompositionEntry, entry: unknown, byName: boolean, site: Site): LookUp => {
    const type = { apiVersion: textAt(entry, 'apiVersion') ?? '', kind: textAt(entry, 'kind') ?? '' };
    return { composition, type, byName, namespace: textAt(entry, 'namespace') || undefined, site };
  };
  const declared = inventory.compositions.flatMap((composition) =>
    composition.steps.flatMap((step) => {
      const [{ source }, path] = [composition, [...step.path, 'requirements', 'requiredResources']];
      return listAt(source.manifest, path).map((entry, index) =>
        lookUp(composition, entry, at(entry, 'name') !== undefined, { source, path: [...path, index] }),
      );
    }),
  );
  const selected = selectorsOf(inventory)
    .filter(({ list }) => list === 'extraResources')
    .map(({ composition, entry, site }) => lookUp(composition, entry, at(entry, 'type') !== 'Selector', site));
  const templated = runs.flatMap(({ composition, documents }) =>
    documents
      .flat()
      .filter(({ kind }) => kind === 'ExtraResources')
      .flatMap(({ resource }) => Object.entries(mapAt(resource, 'requirements')))
      .map(([key, entry]) => {
        const keyed = siteOfText(composition, `${key}:`);
        const site = keyed.line === undefined ? siteOfText(composition, 'kind: ExtraResources') : keyed;
        const one = lookUp(composition, entry, Boolean(textAt(entry, 'matchName')), site);
        // function-go-templating drops the namespace of a look-up by label.
        return one.byName ? one : { ...one, namespace: undefined };
      }),
  );
  return [...declared, ...selected, ...templated].filter(({ type }) => inventory.kinds.isNamespaced(type) === true);
}
