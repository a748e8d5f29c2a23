import { ABSENCES, REMEMBERED, REVISION, ROUND_KEY } from '../../composition/stored/annotations';
import { RENDERED_GENERATION, withReadyGuard } from '../../schema/ready-guard';
import { isManagedResource, isProviderObject, keyAnnotation } from '../../kubernetes/crossplane-kinds';
import { contentOf, type KubeObject } from '../../kubernetes/manifest';
import { type Fields, isMapping } from '../../kubernetes/values';
import type { OpenApiSchema } from '../../schema/openapi';
import { unlessEmpty } from '../../simulator/pipeline';
import { at, textsAt } from '../fields';
import type { Placed } from '../trials/placed';

// What a compiled composition and Crossplane note for their own use. None of it changes what runs.

const NOTES = [
  REVISION,
  REMEMBERED,
  ABSENCES,
  ROUND_KEY,
  'cdk8s-crossplane/readiness',
  'crossplane.io/composite',
  keyAnnotation,
  'kubectl.kubernetes.io/last-applied-configuration',
];

function omit(map: unknown, keys: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(isMapping(map) ? map : {}).filter(([key]) => !keys.includes(key)));
}

/** The key of a resource that is replaced on change ends in the start of its revision. This gives it without that. */
export function keyWithoutRevision({ key, wanted }: Placed): string {
  const revision = wanted.metadata.annotations?.[REVISION] ?? '';
  return key.replace(/\/([0-9a-f]{8})$/, (ending, start: string) => (revision.startsWith(start) ? '' : ending));
}

/** A status schema without the field and the rule that guard Ready. */
export function withoutReadyGuard(status: OpenApiSchema): OpenApiSchema {
  const guards = (withReadyGuard({})['x-kubernetes-validations'] ?? []).map(({ rule }) => rule);
  return {
    ...status,
    properties: omit(status.properties, [RENDERED_GENERATION]) as OpenApiSchema['properties'],
    'x-kubernetes-validations': status['x-kubernetes-validations']?.filter(({ rule }) => !guards.includes(rule)),
  };
}

/** The part of a resource that is compared. The manifest in an Object is left out, since it is compared as a resource of its own. */
export function comparedPartOf(object: KubeObject): Fields {
  const { metadata, ...rest } = contentOf(object);
  const kept = {
    ...omit(metadata, ['labels', 'annotations', 'ownerReferences', 'finalizers', 'generateName']),
    labels: omit(metadata.labels, NOTES),
    annotations: omit(metadata.annotations, NOTES),
    // With this finalizer, deleting an Argo CD Application deletes what it has applied.
    finalizers: textsAt(metadata, 'finalizers').filter((one) => one.startsWith('resources-finalizer.argocd')),
  };
  if (!isManagedResource(object)) return { ...rest, metadata: kept };
  const providerConfigRef = {
    ...(object.apiVersion.includes('.m.') && { kind: 'ClusterProviderConfig' }),
    name: 'default',
  };
  const spec = { providerConfigRef, ...object.spec };
  if (!isProviderObject(object)) return { ...rest, metadata: kept, spec };
  const readiness = { policy: 'SuccessfulCreate', ...omit(object.spec?.readiness, []) };
  const forProvider = unlessEmpty('forProvider', omit(object.spec?.forProvider, ['manifest']));
  return { ...rest, metadata: kept, spec: { ...omit(spec, ['forProvider']), ...forProvider, readiness } };
}

/**
 * The part of an XR that is compared: what its author wrote, which composition it has, and what it publishes. How it
 * chooses a composition is compared in xr-machinery.ts.
 *
 * @param successor - The XR after the change. `status.observedGeneration` is compared only if that no longer has it.
 */
export function comparedPartOfXr(xr: KubeObject, successor = xr): Fields {
  const machinery = [
    'resourceRefs',
    'compositionSelector',
    'compositionUpdatePolicy',
    'compositionRevisionRef',
    'compositionRevisionSelector',
  ];
  const spec = { ...omit(xr.spec, machinery), crossplane: omit(xr.spec?.crossplane, machinery) };
  const generation = at(successor, ['status', RENDERED_GENERATION]) === undefined ? [] : [RENDERED_GENERATION];
  const status = omit(xr.status, ['conditions', 'connectionDetails', ...generation]);
  return { ...comparedPartOf(xr), spec, status };
}
