import type * as Generated from '../../imports/crossplane/kinds';
import { servedSchema } from '../kubernetes/built-in-schema';
import { isManagedResource, isProviderConfig } from '../kubernetes/crossplane-kinds';
import { groupOf, type Manifest, type TypeName } from '../kubernetes/manifest';
import { own } from '../kubernetes/values';
import { applyDefaults, checkValue } from '../schema/admission';
import { metadataProblems, validateBuiltIn } from '../schema/built-in';
import { noSuchType, unservedProblem } from '../schema/built-in/served';
import { type DecodingProblem, decodingProblems } from '../schema/decoding';
import type { FieldProblem } from '../schema/field';
import type { OpenApiSchema } from '../schema/openapi';
import type { Kinds } from '../simulator/kinds';

/** A reason for which an API server would refuse a manifest. */
export interface ManifestProblem extends FieldProblem, DecodingProblem {
  /** Whether it is about the manifest's type or shape, which no value of a field can cure. */
  readonly structural?: boolean;
  /** Whether another release of Crossplane, or of a provider, may take it. */
  readonly doubtful?: boolean;
}

// eslint-disable-next-line @typescript-eslint/no-require-imports -- they are large, and few commands need them
const pinned = () => (require('../../imports/crossplane/kinds') as typeof Generated).schemas;

const PINNED_GROUPS = /^(apiextensions|ops|pkg|protection|kubernetes(\.m)?)\.crossplane\.io$/;

const structural = (problem: DecodingProblem): ManifestProblem => ({ ...problem, structural: true });

function schemaProblems(schema: OpenApiSchema, manifest: Manifest): ManifestProblem[] {
  const { apiVersion, kind, metadata, status, ...body } = manifest;
  const malformed = decodingProblems(schema, body);
  if (malformed.length > 0) return malformed.map(structural);
  const { problems } = checkValue(schema, applyDefaults(schema, { apiVersion, kind, metadata, ...body }));
  return problems.map((problem) => ({ ...problem, incomplete: problem.message === 'Required value' }));
}

function crossplaneProblems(manifest: Manifest): ManifestProblem[] {
  const schema = own(pinned(), `${manifest.apiVersion} ${manifest.kind}`);
  if (schema)
    return schemaProblems(schema, manifest).map((one) => ({
      ...one,
      doubtful: one.undeclared === 'unknown' || (isProviderConfig(manifest) && !one.structural && !one.incomplete),
    }));
  const served = Object.keys(pinned()).map((key): TypeName => {
    const [apiVersion = '', kind = ''] = key.split(' ');
    return { apiVersion, kind };
  });
  const { isRecognised, ...problem } = noSuchType(manifest, served);
  return [{ ...problem, structural: true, doubtful: !isRecognised }];
}

function bodyProblems(kinds: Kinds, manifest: Manifest): ManifestProblem[] {
  const custom = kinds.get(manifest);
  if (custom?.xrd ?? custom?.claimed) return [];
  if (custom) {
    const served = [...custom.schemas.keys()].map((apiVersion) => ({ apiVersion, kind: manifest.kind }));
    const schema = custom.schemas.get(manifest.apiVersion);
    if (schema) return schemaProblems(schema, manifest);
    return custom.schemas.has(manifest.apiVersion) ? [] : [structural(noSuchType(manifest, served))];
  }
  if (PINNED_GROUPS.test(groupOf(manifest.apiVersion))) return crossplaneProblems(manifest);
  const { unserved, malformed, invalid } = validateBuiltIn(manifest);
  return [...[unserved ?? [], malformed].flat().map(structural), ...invalid];
}

/** Whether an API server is known to get the kind. Other tools, such as Backstage, have files that look like manifests. */
export function isApplied(kinds: Kinds, manifest: Manifest): boolean {
  // A function's input has a CRD only to describe it.
  if (groupOf(manifest.apiVersion).endsWith('.fn.crossplane.io')) return false;
  return (
    kinds.get(manifest) !== undefined ||
    isManagedResource(manifest) ||
    PINNED_GROUPS.test(groupOf(manifest.apiVersion)) ||
    (servedSchema(manifest) ?? unservedProblem(manifest)) !== undefined
  );
}

/**
 * Validates a manifest by its CRD, or by the schema of Kubernetes or Crossplane. Of an XR, an XRD, a Composition and a
 * kind with no schema, only the metadata is validated.
 */
export function manifestProblems(kinds: Kinds, manifest: Manifest): ManifestProblem[] {
  const metadata = servedSchema({ apiVersion: 'v1', kind: 'ConfigMap' })?.properties?.metadata ?? {};
  const malformed = decodingProblems({ properties: { metadata } }, { metadata: manifest.metadata });
  if (malformed.length > 0) return malformed.map(structural);
  // The API server clears the namespace of a cluster-scoped object.
  const isKept = ({ path }: FieldProblem) => path !== 'metadata.namespace' || kinds.isNamespaced(manifest) !== false;
  return [...bodyProblems(kinds, manifest), ...metadataProblems(manifest).filter(isKept)];
}
