import { isDeepStrictEqual } from 'node:util';

const XRD = 'CompositeResourceDefinition';
const TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const CROSSPLANE = /^(apiextensions|pkg)\.crossplane\.io\//;
const VERSIONS = /\/(v1|v2|v1beta1|v1alpha1)$/;
const XRD_FIELDS =
  /^(group|names|versions|scope|metadata|conversion|claimNames|connectionSecretKeys|enforcedCompositionRef|defaultComposit(ionRef|ionRevisionSelector|ionUpdatePolicy|eDeletePolicy))$/;

const hasKnownTypes = (schema): boolean =>
  (TYPES.includes(schema?.type) ||
    schema === true ||
    schema?.['x-kubernetes-int-or-string'] ||
    schema?.['x-kubernetes-preserve-unknown-fields']) &&
  [...Object.values(schema?.properties ?? {}), ...[schema?.items, schema?.additionalProperties].filter(Boolean)].every(
    hasKnownTypes,
  );

/** Crossplane copies these into a CRD, and writes the levels above them itself. */
const fieldsOf = ({ schema }) =>
  ['spec', 'status'].flatMap((part) => Object.values(schema?.openAPIV3Schema?.properties?.[part]?.properties ?? {}));

/** Why an API server or Crossplane refuses a manifest that the simulator would take. */
export function refusedManifest(manifest, old, olds: any[]): string | undefined {
  const { apiVersion, kind, metadata, spec } = manifest;
  if (CROSSPLANE.test(apiVersion) && !VERSIONS.test(apiVersion)) return 'Crossplane serves no such version';
  if (kind === 'Composition' && (spec?.mode ?? 'Pipeline') !== 'Pipeline') return 'its mode is not Pipeline';
  const functions = olds.filter((one) => one.kind === 'Function').map((one) => one.metadata.name);
  const isInstalled = ({ functionRef }) => functions.length === 0 || functions.includes(functionRef?.name);
  if (kind === 'Composition' && Array.isArray(spec?.pipeline) && !spec.pipeline.every(isInstalled))
    return 'it lacks a function';
  if (kind !== XRD) return undefined;
  if (!Object.keys(spec ?? {}).every((field) => XRD_FIELDS.test(field))) return 'its spec has an unknown field';
  if (spec?.versions?.some((version) => !version.schema?.openAPIV3Schema || !fieldsOf(version).every(hasKnownTypes)))
    return 'a type is missing or unknown';
  const fixed = (xrd) => [xrd.spec?.group, xrd.spec?.names, xrd.spec?.scope ?? 'Namespaced'];
  if (old && !isDeepStrictEqual(fixed(old), fixed(manifest))) return 'its group, names or scope change';
  return metadata?.name === `${spec?.names?.plural}.${spec?.group}` ? undefined : 'it is not named plural.group';
}
