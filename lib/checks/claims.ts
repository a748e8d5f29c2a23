import { describe, type KubeObject, type Manifest } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import type { LoadedManifest } from '../manifests/origin';
import { claimedXr, claimOf } from '../simulator/claimed-xr';
import type { Kinds } from '../simulator/kinds';

function asXr(claim: LoadedManifest, kinds: Kinds): LoadedManifest {
  const xrd = kinds.get(claim.manifest)?.claimed;
  const { apiVersion, metadata: { uid, name, ...metadata } = {}, spec } = claim.manifest;
  if (!xrd || name === undefined) return claim;
  // A claim in Git and its export from a cluster must come to the same XR, so what binding adds plays no part.
  const { resourceRef, ...own } = isMapping(spec) ? spec : {};
  const unbound: KubeObject = {
    apiVersion: xrd.apiVersion,
    kind: claim.manifest.kind,
    metadata: { namespace: 'default', ...metadata, name },
    spec: own,
  };
  const existing = { ...unbound, spec: { compositionUpdatePolicy: xrd.spec.defaultCompositionUpdatePolicy, ...own } };
  const manifest = { ...claimedXr(unbound, xrd, existing), apiVersion };
  return { ...claim, manifest, claim, locate: claim.locate.bind(claim) };
}

/** The manifests with each claim replaced by the XR that Crossplane makes for it. An export of that XR is left out. */
export function withClaimsAsXrs(sources: readonly LoadedManifest[], kinds: Kinds): LoadedManifest[] {
  const holderOf = (xr: Manifest) => {
    const holder = claimOf(xr);
    return holder && describe(holder);
  };
  const all = sources.map((source) => asXr(source, kinds));
  const claims = new Set(all.flatMap(({ claim, manifest }) => (claim && holderOf(manifest)) ?? []));
  return all.filter(({ manifest }) => manifest.metadata?.uid === undefined || !claims.has(holderOf(manifest) ?? ''));
}
