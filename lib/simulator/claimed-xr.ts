import { externalNameAnnotation } from '../kubernetes/crossplane-kinds';
import { type KubeObject, type Reference, referenceTo } from '../kubernetes/manifest';
import { type Fields, isMapping } from '../kubernetes/values';
import { sha256, uidOf } from './identity';
import type { Definition } from './xrd';

function withoutReserved(entries: Readonly<Record<string, string>> | undefined): Record<string, string> {
  const all = isMapping(entries) ? Object.entries(entries) : [];
  return Object.fromEntries(all.filter(([key]) => !/^[^/]*(kubernetes|k8s)\.io(\/|$)/.test(key)));
}

/** The claim that an XR is bound to. */
export function claimOf(xr: Fields): Reference | undefined {
  const reference = isMapping(xr.spec) ? xr.spec.claimRef : undefined;
  return isMapping(reference) ? (reference as unknown as Reference) : undefined;
}

/** The XR that a claim names, or else gets. Crossplane draws the suffix at random, and here it follows from the uid. */
export function xrReferenceOf(claim: KubeObject, xrd: Definition): Reference {
  const { name, uid = uidOf(referenceTo(claim), '') } = claim.metadata;
  const bound = isMapping(claim.spec?.resourceRef) ? claim.spec.resourceRef.name : undefined;
  const generated = `${name}-`.slice(0, 58) + sha256(uid).slice(0, 5);
  return { apiVersion: xrd.apiVersion, kind: xrd.spec.names.kind, name: typeof bound === 'string' ? bound : generated };
}

/**
 * The fields of its XR that Crossplane writes for a claim.
 *
 * @param existing - The XR as it is now, if there is one.
 */
export function claimedXr(claim: KubeObject, xrd: Definition, existing?: KubeObject): KubeObject {
  const { name, namespace = 'default' } = claim.metadata;
  const { apiVersion, kind, name: xrName } = xrReferenceOf(claim, xrd);
  const {
    resourceRef,
    compositeDeletePolicy,
    writeConnectionSecretToRef,
    compositionRef,
    compositionRevisionRef,
    ...shared
  } = isMapping(claim.spec) ? claim.spec : {};
  const isManual = existing?.spec?.compositionUpdatePolicy === 'Manual';
  const externalName = existing?.metadata.annotations?.[externalNameAnnotation];
  const annotations = {
    ...withoutReserved(claim.metadata.annotations),
    ...(externalName && { [externalNameAnnotation]: externalName }),
  };
  const labels = {
    ...withoutReserved(claim.metadata.labels),
    'crossplane.io/claim-name': name,
    'crossplane.io/claim-namespace': namespace,
  };
  return {
    apiVersion,
    kind,
    metadata: { name: xrName, labels, ...(Object.keys(annotations).length > 0 && { annotations }) },
    spec: {
      ...shared,
      ...(compositionRef !== undefined && !xrd.spec.enforcedCompositionRef && { compositionRef }),
      ...(compositionRevisionRef !== undefined && isManual && { compositionRevisionRef }),
      claimRef: { apiVersion, kind: claim.kind, name, namespace },
    },
  };
}
