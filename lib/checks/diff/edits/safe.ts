import { isManagedResource } from '../../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../../kubernetes/kinds';
import { parseQuantity } from '../../../kubernetes/quantity';
import { hasKnownUpdates } from '../../immutable-fields';
import {
  ARGO_SYNC,
  CARRIER,
  DESCRIPTIVE,
  type Edit,
  type EditRule,
  FLUX_SYNC,
  PACKAGE,
  RBAC,
  RELEASE,
  RUNTIME_CONFIG,
  safe,
  USAGE,
  WORKLOAD,
} from './edit';
import { packageStep, VERSION, versionStep } from './versions';

const IN_PLACE = safe('It is updated in place.');
const UPGRADE = safe('It is a later release of the same major version.');

/** Labels and annotations that a controller acts on, and selectors. */
const ACTED_ON = /\[pod-security\.kubernetes\.io\/enforce|\[kubernetes\.io\/ingress\.class|[sS]elector[.[]/;

/** Kinds that hold no state, and whose controllers take any edit that the API server does. */
const STATELESS = [
  WORKLOAD,
  RBAC,
  /^(ConfigMap|Secret|Service|ServiceAccount|PersistentVolumeClaim)$/,
  /^(HorizontalPodAutoscaler\.autoscaling|PodDisruptionBudget\.policy|ScaledObject\.keda\.sh)$/,
  /^(Ingress|\w+Route\.gateway)\.networking\.k8s\.io$/,
  /^(ServiceMonitor|PodMonitor|PrometheusRule)\.monitoring\.coreos\.com$/,
];

/** Fields of well-known kinds that decide who may reach them or act as them. */
const ACCESS = /\.(assumeRolePolicy|permissionsBoundary|\w*[sS]ecurityGroup\w*|\w*[pP]assword\w*|bootstrap)($|[.[])/;

function grows({ before, after }: Edit): boolean {
  const [old, now] = [parseQuantity(String(before)), parseQuantity(String(after))];
  return old !== undefined && (after === undefined || (now !== undefined && now >= old));
}

/** The edits that are known to be harmless, unless they are among the harmful. Nothing else is called safe. */
export const SAFE: readonly EditRule[] = [
  { ...safe('What follows from it shows in what the XR composes.'), when: ({ isXr }) => isXr === true },
  { ...IN_PLACE, when: ({ kind }) => STATELESS.some((one) => one.test(kind)) },
  {
    ...safe('Labels, annotations, tags and descriptions only describe it.'),
    path: DESCRIPTIVE,
    when: ({ path }) => !ACTED_ON.test(path),
  },
  {
    ...safe('It changes what its provider may do, and takes no protection away.'),
    path: /^spec\.(managementPolicies|deletionPolicy)/,
    when: ({ now }) => isManagedResource(now),
  },
  {
    ...safe('It gains protection.'),
    path: /(delet(e|ion)|termination)Protection(Enabled)?$/i,
    when: ({ after }) => after === true,
  },
  { ...safe('It publishes more connection details.'), path: /^spec\.(writeConnectionSecretToRef|connectionDetails)\b/ },
  {
    ...UPGRADE,
    kind: PACKAGE,
    path: /^spec\.package$/,
    when: (edit) => packageStep(edit.before, edit.after) === 'upgrade',
  },
  { ...UPGRADE, path: VERSION, when: (edit) => versionStep(edit.before, edit.after) === 'upgrade' },
  {
    ...safe('Its provider or operator updates these fields in place.'),
    path: /^spec\./,
    when: ({ now, path }) => hasKnownUpdates(now) && !ACCESS.test(path) && !VERSION.test(path),
  },
  {
    // Charts and operators have these names from the workloads that they make. A cloud's `image` is a machine's disk.
    ...safe('It changes the image, the number or the size of pods.'),
    path: /\.(image(\.(repository|tag|digest|pullPolicy))?|replicas|replicaCount|m(in|ax)Replicas|resources\w*\.(requests|limits)\.(cpu|memory|ephemeral-storage))$/,
    when: ({ kind, now }) => RELEASE.test(kind) || !isManagedResource(now),
  },
  {
    ...safe('It changes the number of nodes.'),
    path: /^spec\.forProvider\.(.*\.)?((desired|min|max)(Size|Capacity)|(node|min|max|minNode|maxNode)Count)$/,
    when: ({ after }) => Number(after) > 0,
  },
  { ...safe('It allows more than it did.'), kind: /^ResourceQuota$/, path: /^spec\.hard\b/, when: grows },
  {
    ...IN_PLACE,
    path: /^apiVersion$/,
    when: ({ now }) => isBuiltIn(now) || now.apiVersion.includes('.crossplane.io/'),
  },
  {
    ...safe('It takes one more parameter, and passes it on.'),
    kind: /^(Cluster)?ResourceType\.openchoreo\.dev$/,
    path: /^spec\.((parameters|environmentConfigs)\.\w+\.properties|resources\[\]\.template\.spec|outputs)\b/,
    when: ({ before }) => before === undefined,
  },
  { ...IN_PLACE, kind: CARRIER, path: /^spec\.(watch|readiness)\b/ },
  { ...IN_PLACE, kind: USAGE, path: /^spec\.(reason|replayDeletion|(of|by)\.apiVersion)$/ },
  { ...IN_PLACE, kind: RELEASE, path: /^spec\.(forProvider\.(wait|waitTimeout)|rollbackLimit|install|upgrade)\b/ },
  { ...IN_PLACE, kind: PACKAGE, path: /^spec\.(packagePullPolicy|revisionHistoryLimit)$/ },
  {
    ...safe("The package's pod restarts."),
    kind: RUNTIME_CONFIG,
    path: /\.(args|tolerations|nodeSelector|affinity|priorityClassName|topologySpreadConstraints|containers\[\]\.name)\b/,
  },
  { ...IN_PLACE, kind: /\.fluxcd\.io$/, path: /^spec\.(interval|retryInterval|timeout)$/ },
  { ...IN_PLACE, kind: FLUX_SYNC, path: /^spec\.(dependsOn|healthCheck\w+|wait|prune|force|deletionPolicy|suspend)\b/ },
  { ...IN_PLACE, kind: ARGO_SYNC, path: /^spec\.syncPolicy\.(retry|automated\.(selfHeal|prune))\b/ },
  {
    ...safe('What reads it, or relies on it, is compared on its own.'),
    kind: /^(EnvironmentConfig|ManagedResourceActivationPolicy)\.apiextensions\.crossplane\.io$/,
  },
];
