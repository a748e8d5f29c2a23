import { servedTypes } from '../../kubernetes/built-in-schema';
import { groupOf, type TypeName } from '../../kubernetes/manifest';
import { intendedBy } from '../../kubernetes/spelling';
import type { Problem } from '../openapi';

/** The refusal of a type that is not among those served. It is recognised where it is plain what was meant. */
export function noSuchType(
  { apiVersion, kind }: TypeName,
  served: readonly TypeName[],
): Problem & { isRecognised: boolean } {
  const message = `no matches for kind "${kind}" in version "${apiVersion}"`;
  const versions = served.filter((one) => one.kind === kind).map((one) => one.apiVersion);
  if (versions.length > 0) {
    return { path: 'apiVersion', message: `${message}. It is served as ${versions.join(', ')}`, isRecognised: true };
  }
  const neighbours = served.filter((one) => groupOf(one.apiVersion) === groupOf(apiVersion)).map((one) => one.kind);
  const intended = intendedBy(kind, neighbours);
  return {
    path: 'kind',
    message: intended ? `${message}. Did you mean ${intended}?` : message,
    isRecognised: !!intended,
  };
}

/** Kubernetes 1.34 still has these previews, and serves them when it is told to. */
const OPTIONAL =
  /^(resource\.k8s\.io\/.*|.*\/v1(alpha|beta)\d (MutatingAdmissionPolicy(Binding)?|ClusterTrustBundle|PodCertificateRequest|LeaseCandidate|VolumeAttributesClass|IPAddress|ServiceCIDR))$/;

/** For a type that Kubernetes does not serve: why no CRD can serve it either, if none can. */
export function unservedProblem(type: TypeName): Problem | undefined {
  const group = groupOf(type.apiVersion);
  if ((group.includes('.') && !group.endsWith('.k8s.io')) || OPTIONAL.test(`${type.apiVersion} ${type.kind}`)) return;
  const served = servedTypes();
  const isOwnGroup = group === 'extensions' || served.some(({ apiVersion }) => groupOf(apiVersion) === group);
  // The group of a CRD has a dot.
  const isMisplaced = !group.includes('.') && served.some(({ kind }) => kind === type.kind);
  return isOwnGroup || isMisplaced ? noSuchType(type, served) : undefined;
}
