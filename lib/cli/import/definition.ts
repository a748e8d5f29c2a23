import { at } from '../../checks/fields';
import type { KindName } from '../../crossplane/kind';
import type { FieldPath } from '../../kubernetes/field-path';
import { isMapping } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { describeOrigin, type LoadedManifest } from '../../manifests/load';
import type { CompositeScope } from '../../schema/composite';
import { type OpenApi, type Refuse, readSchema } from './open-api';

/** A version of a kind that the API server serves. */
export interface ServedVersion {
  readonly name: string;
  readonly schema: OpenApi;
  /** The warning, if the version is deprecated. */
  readonly deprecation?: string;
  /** The version's entry in the manifest. */
  readonly fields: Readonly<Record<string, unknown>>;
}

/** What a CRD or an XRD defines. */
export interface Definition {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  readonly scope: CompositeScope;
  readonly category: KindName['category'];
  readonly isXrd: boolean;
  /** The preferred version comes first. */
  readonly versions: readonly ServedVersion[];
  readonly source: LoadedManifest;
}

const DEFINING_KINDS = new Map([
  ['CustomResourceDefinition', 'apiextensions.k8s.io/'],
  ['CompositeResourceDefinition', 'apiextensions.crossplane.io/'],
  ['ManagedResourceDefinition', 'apiextensions.crossplane.io/'],
]);

// These names become paths and identifiers, so nothing looser than the API server's own rules gets through.
const GROUP = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)+$/;
const LABEL = /^[a-z]([a-z\d-]{0,61}[a-z\d])?$/;
const KIND = new RegExp(LABEL, 'i');

/** Whether a manifest is a CRD, an XRD or a ManagedResourceDefinition. */
export function isDefinition({ manifest }: LoadedManifest): boolean {
  const prefix = DEFINING_KINDS.get(manifest.kind);
  return prefix !== undefined && manifest.apiVersion.startsWith(prefix);
}

/** Reads a definition. Any other manifest gives undefined. */
export function readDefinition(source: LoadedManifest): Definition | undefined {
  const { manifest } = source;
  if (!isDefinition(source)) return undefined;

  const refuse: Refuse = (path, problem) => {
    throw new InputError(`${describeOrigin(source, path)}: ${path.join('.')} of this ${manifest.kind} ${problem}.`);
  };
  const name = (path: FieldPath, pattern: RegExp, example: string, fallback?: string) => {
    const value = at(manifest, path) ?? fallback;
    if (typeof value === 'string' && pattern.test(value)) return value;
    return refuse(
      path,
      `${value === undefined ? 'is missing' : `is ${JSON.stringify(value)}`}, but must be ${example}`,
    );
  };

  if (manifest.apiVersion === 'apiextensions.k8s.io/v1beta1') {
    refuse(['apiVersion'], 'was removed in Kubernetes 1.22. Use a release that has apiextensions.k8s.io/v1 CRDs');
  }
  const isXrd = manifest.kind === 'CompositeResourceDefinition';
  const group = name(['spec', 'group'], GROUP, 'a domain name such as platform.example.org');
  const kind = name(['spec', 'names', 'kind'], KIND, 'a name such as Bucket');
  const plural = name(['spec', 'names', 'plural'], LABEL, 'a lower-case name such as buckets');
  const xrdScope = manifest.apiVersion.endsWith('/v1') ? 'LegacyCluster' : 'Namespaced';
  const scope = isXrd
    ? name(['spec', 'scope'], /^(Namespaced|(Legacy)?Cluster)$/, 'Namespaced, Cluster or LegacyCluster', xrdScope)
    : name(['spec', 'scope'], /^(Namespaced|Cluster)$/, 'Namespaced or Cluster');

  const entries = at(manifest, ['spec', 'versions']);
  if (!Array.isArray(entries) || entries.length === 0 || !entries.every(isMapping)) {
    return refuse(['spec', 'versions'], 'must be a list of at least one version');
  }
  const versions = entries.flatMap((fields, index): ServedVersion[] => {
    const path = ['spec', 'versions', index];
    const version = name([...path, 'name'], LABEL, 'a name such as v1beta1');
    if (entries.findIndex((other) => other.name === version) < index) refuse([...path, 'name'], `repeats ${version}`);
    if (fields.served === false) return [];
    const schemaPath = [...path, 'schema', 'openAPIV3Schema'];
    const warning = typeof fields.deprecationWarning === 'string' ? fields.deprecationWarning : 'It is deprecated.';
    const deprecation = fields.deprecated === true ? warning : undefined;
    return [{ name: version, schema: readSchema(at(manifest, schemaPath), schemaPath, refuse), deprecation, fields }];
  });

  const categories = at(manifest, ['spec', 'names', 'categories']);
  const isIn = (category: string) => Array.isArray(categories) && categories.includes(category);
  const isManaged = isIn('managed') || versions.some(({ schema }) => schema.properties?.spec?.properties?.forProvider);
  const category = isXrd || isIn('composite') ? 'composite' : isManaged ? 'managed' : undefined;
  versions.sort(byPreference);
  return { group, kind, plural, scope: scope as CompositeScope, category, isXrd, versions, source };
}

// An XRD's referenceable version, then those that are not deprecated, then Kubernetes' order: v2, v1, v1beta2, v1alpha1.
function byPreference(first: ServedVersion, second: ServedVersion): number {
  const rank = ({ name, fields, deprecation }: ServedVersion) => {
    const [, major, stage, minor] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(name) ?? [];
    const maturity = major === undefined ? -1 : ['alpha', 'beta', undefined].indexOf(stage);
    return [fields.referenceable === true, deprecation === undefined, maturity, major ?? 0, minor ?? 0].map(Number);
  };
  const other = rank(first);
  const differences = rank(second).map((value, index) => value - (other[index] ?? 0));
  return differences.find((difference) => difference !== 0) ?? (first.name < second.name ? -1 : 1);
}
