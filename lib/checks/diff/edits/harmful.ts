import { isManagedResource } from '../../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../../kubernetes/kinds';
import { policiesOf } from '../../../kubernetes/management-policies';
import type { KubeObject } from '../../../kubernetes/manifest';
import { at, listAt, textAt, textsAt } from '../../fields';
import { RUNTIME_CONTAINERS } from '../../inventory';
import { narrowsAccess } from './access';
import {
  ARGO_SYNC,
  breaking,
  CARRIER,
  DESCRIPTIVE,
  type Edit,
  type EditRule,
  FLUX_SYNC,
  PACKAGE,
  PROVIDER_CONFIG,
  RBAC,
  RELEASE,
  RUNTIME_CONFIG,
  UNKNOWN,
  USAGE,
  WORKLOAD,
} from './edit';
import { databaseMajor, packageStep, versionStep } from './versions';

const isOn = (value: unknown) => value === true || value === 'true';
const turnsOn = ({ before, after }: Edit) => !isOn(before) && isOn(after);
const turnsOff = ({ before, after }: Edit) => isOn(before) && !isOn(after);
const wasSet = ({ before }: Edit) => before !== undefined;
const loses = (text: RegExp) => (edit: Edit) => text.test(String(edit.before)) && !text.test(String(edit.after));
const gains = (text: RegExp) => (edit: Edit) => !text.test(String(edit.before)) && text.test(String(edit.after));
const dropsOneOf = (valuesOf: (object: KubeObject) => unknown[]) => (edit: Edit) =>
  valuesOf(edit.old).some((value) => !valuesOf(edit.now).includes(value));

/** A field of something that a provider or an operator makes. The fields of an XR mean what its composition says. */
const isSetting = ({ isXr, now, path }: Edit) =>
  !isXr && !isBuiltIn(now) && path.startsWith('spec.') && !DESCRIPTIVE.test(path);

const POLICIES = /^spec\.(managementPolicies|deletionPolicy)/;
const ARGO_OPTIONS = /^metadata\.annotations\[argocd\.argoproj\.io\/sync-options\]$/;
const unprotected = (message: string) => breaking('protection-withdrawn', message);
const DELETABLE = unprotected('It loses its protection from being deleted.');

const PROTECTION: readonly EditRule[] = [
  {
    ...unprotected('It is no longer retained: whatever removes it from now on deletes it, with its data.'),
    path: POLICIES,
    when: ({ old, now }) => isManagedResource(now) && !policiesOf(old).delete && policiesOf(now).delete,
  },
  {
    ...breaking('released', 'Its provider stops managing it, so later changes never reach it.'),
    path: POLICIES,
    when: ({ old, now }) => {
      const [could, can] = [policiesOf(old), policiesOf(now)];
      return isManagedResource(now) && ((could.update && !can.update) || (could.create && !can.create) || !!can.fault);
    },
  },
  {
    ...DELETABLE,
    path: /(delet(e|ion)|termination|purge)Protection(Enabled)?$|\.(disableApiTermination|preventDestroy)$/i,
    when: (edit) => isSetting(edit) && turnsOff(edit),
  },
  {
    ...unprotected('Deleting it would no longer spare its data.'),
    path: /\.(skipFinalSnapshot|force(Destroy|Delete)|deleteAutomatedBackups)$/,
    when: (edit) => isSetting(edit) && turnsOn(edit),
  },
  {
    ...unprotected('Deleting it would no longer spare its data.'),
    path: /(([dD]eletion|[rR]eclaim)Policy|RetentionPolicy\.when\w+)$/,
    when: (edit) =>
      !edit.isXr &&
      edit.path !== 'spec.deletionPolicy' &&
      (gains(/^delete$/i)(edit) || (!isBuiltIn(edit.now) && loses(/^(retain|orphan|abandon|prevent)$/i)(edit))),
  },
  {
    ...unprotected('Fewer of its backups are kept.'),
    path: /(backup|snapshot)Retention\w*$|\.retainedBackups$|\.backupConfiguration\.\w*[eE]nabled$|\.finalSnapshotIdentifier$|^spec\.backup\.|\.versioning\w*(\[\])?\.enabled$/,
    when: (edit) =>
      isSetting(edit) && wasSet(edit) && (!edit.after || Number(edit.after) < Number(edit.before)) && !!edit.before,
  },
  { ...unprotected('It no longer guards what it did.'), kind: USAGE, path: /^spec\.(of|by)\.(?!apiVersion)/ },
  { ...DELETABLE, path: /^metadata\.annotations\[helm\.sh\/resource-policy\]$/, when: loses(/keep/) },
  { ...DELETABLE, path: /^metadata\.\w+\[kustomize\.toolkit\.fluxcd\.io\/prune\]$/, when: loses(/^disabled$/i) },
  { ...DELETABLE, path: ARGO_OPTIONS, when: loses(/Prune=(false|confirm)/) },
  { ...DELETABLE, path: ARGO_OPTIONS, when: loses(/Delete=(false|confirm)/) },
  ...[
    { kind: FLUX_SYNC, path: /^spec\.(prune|force)$/, when: turnsOn },
    { kind: FLUX_SYNC, path: /^spec\.deletionPolicy$/, when: ({ after }: Edit) => after !== 'Orphan' },
    { kind: ARGO_SYNC, path: /\.automated\.(prune|allowEmpty)$/, when: turnsOn },
    { kind: ARGO_SYNC, path: /\.preserveResourcesOnDeletion$/, when: turnsOff },
    { kind: ARGO_SYNC, path: /metadata\.finalizers/, when: gains(/^resources-finalizer/) },
  ].map((rule) => ({ ...rule, ...unprotected('It may delete what it has applied, where it could not before.') })),
];

const LOCATION =
  /\.(\w*(Region|Zone|Location)|region|zone|location|(authorized|private|virtual)?[nN]etwork|subnetwork|\w*[sS]ubnet(Group)?|vpc|\w*[cC]idr(Block|Range)?|addressSpace|addressPrefix(es)?|project|account|subscription|tenant|resourceGroup|cluster)s?(Ids?|Names?)?(Refs?|Selector)?($|[.[])/;
const moved = (message: string) => breaking('moved', message);

const PLACE: readonly EditRule[] = [
  {
    ...breaking(
      'refused',
      "A composition's type is immutable. Give it another name, or have it deleted and created anew.",
    ),
    kind: /^Composition\.apiextensions\.crossplane\.io$/,
    path: /^spec\.compositeTypeRef/,
  },
  {
    ...moved(
      'Another provider config may be another account or cluster. It is made anew there, and the old one stays.',
    ),
    path: /^spec\.providerConfigRef\./,
    when: ({ isXr }) => !isXr,
  },
  {
    ...moved('Everything that uses it may reach another account or cluster, and be made anew there.'),
    kind: PROVIDER_CONFIG,
    path: /^spec\b/,
  },
  {
    ...moved(
      'A provider config takes its credentials from it, so what uses that may reach another account or cluster.',
    ),
    path: /^data\b/,
    when: (edit) => edit.holdsCredentials === true && wasSet(edit),
  },
  {
    ...moved('It acts as another identity in the cloud.'),
    path: /annotations\[(eks\.amazonaws\.com\/role-arn|iam\.gke\.io\/gcp-service-account|azure\.workload\.identity\/\w+-id)\]$/,
    when: wasSet,
  },
  {
    ...moved('The package runs as another account, with other rights.'),
    kind: RUNTIME_CONFIG,
    path: /^spec\.serviceAccountTemplate\.metadata\.name$|\.serviceAccountName$/,
  },
  {
    ...moved('It is installed anew under another name or in another place, without its data.'),
    kind: RELEASE,
    path: /^spec\.(forProvider\.namespace|releaseName|(target|storage)Namespace|kubeConfig\b.*)$/,
  },
  {
    ...moved('It applies other files, or applies them somewhere else. What it no longer finds may be pruned.'),
    kind: new RegExp(`${FLUX_SYNC.source}|${ARGO_SYNC.source}`),
    path: /^spec\.(path|sourceRef|targetNamespace|kubeConfig|destination|sources?(\[\])?\.(path|repoURL|directory))\b/,
  },
  {
    ...moved(
      'These fields say where it is. As a rule it cannot move, so the edit is refused or it is made anew, empty.',
    ),
    path: LOCATION,
    when: isSetting,
  },
  {
    ...breaking(
      'orphaned',
      'Its name in the cloud changes. The edit is refused, or what has the old name is left behind.',
    ),
    path: /^spec\.forProvider\.(name|identifier|bucket)$/,
  },
  {
    ...breaking('orphaned', 'Its external name changes. The old external resource stays, with nothing to manage it.'),
    path: /^metadata\.annotations\[crossplane\.io\/external-name\]$/,
    when: ({ before, after, now }) =>
      isManagedResource(now) && (before ?? now.metadata.name) !== (after ?? now.metadata.name),
  },
  {
    ...moved('Its pods no longer find their data where it was.'),
    kind: WORKLOAD,
    path: /\.(volumes|volumeMounts|env)\[\]/,
    when: dropsOneOf(storedPaths),
  },
];

/** Each place at which a pod has a volume that outlives it, with the claim. */
function storedPaths(workload: KubeObject): string[] {
  const pod = at(workload, 'spec.template.spec') ?? at(workload, 'spec.jobTemplate.spec.template.spec');
  const claims = new Map([
    ...listAt(workload, 'spec.volumeClaimTemplates').map((one) => [at(one, 'metadata.name'), 'its own'] as const),
    ...listAt(pod, 'volumes').map((one) => [at(one, 'name'), at(one, 'persistentVolumeClaim.claimName')] as const),
  ]);
  return listAt(pod, 'containers').flatMap((container) => {
    const folder = listAt(container, 'env').find((one) => at(one, 'name') === 'PGDATA');
    return listAt(container, 'volumeMounts').flatMap((mount) => {
      const claim = claims.get(at(mount, 'name'));
      return claim ? JSON.stringify([claim, at(mount, 'mountPath'), at(mount, 'subPath'), at(folder, 'value')]) : [];
    });
  });
}

export const VERSION =
  /^spec\.(forProvider\.(chart\.version|(engine|database|redis|kubernetes)?[vV]ersion)|chart\.spec\.version|source\.targetRevision)$/;
const OTHER_PACKAGE = breaking(
  'package-replaced',
  'It becomes another package. What the old one installed goes with it.',
);
const DOWNGRADE = breaking('downgraded', 'An older version may not read what the newer one has stored.');
const MAJOR = breaking(
  'major-upgrade',
  'A new major version may drop or change what is in use, and there may be no way back.',
);
const packageGoes = (step: ReturnType<typeof packageStep>) => ({
  kind: PACKAGE,
  path: /^spec\.package$/,
  when: ({ before, after }: Edit) => packageStep(before, after) === step,
});

const VERSIONS: readonly EditRule[] = [
  { ...OTHER_PACKAGE, ...packageGoes('other package') },
  { ...DOWNGRADE, ...packageGoes('downgrade') },
  { ...MAJOR, ...packageGoes('major') },
  {
    ...OTHER_PACKAGE,
    kind: RELEASE,
    path: /^spec\.(forProvider\.chart\.(name|repository|url)|chart\.spec\.(chart|sourceRef\..*)|chartRef\..*)$/,
  },
  {
    ...DOWNGRADE,
    path: VERSION,
    when: (edit) => isSetting(edit) && versionStep(edit.before, edit.after) === 'downgrade',
  },
  { ...MAJOR, path: VERSION, when: (edit) => isSetting(edit) && versionStep(edit.before, edit.after) === 'major' },
  {
    ...breaking('major-upgrade', 'Another major version of the database cannot open its files as they are.'),
    kind: /^(StatefulSet\.apps|Cluster\.postgresql\.cnpg\.io)$/,
    path: /\.containers\[\]\.image$|^spec\.imageName$/,
    when: ({ before, after }) => {
      const [old, now] = [databaseMajor(before), databaseMajor(after)];
      return old !== undefined && now !== undefined && old !== now;
    },
  },
];

const STOPPED = breaking('stopped', 'It stops running, or stops being reconciled.');
const WEAKENED = breaking('readiness-weakened', 'It counts as ready whether or not what it applies is working.');
const UNREACHABLE = breaking('output-removed', 'It is no longer reached at the address that its clients have.');
const featureFlags = (config: KubeObject) =>
  listAt(config, RUNTIME_CONTAINERS).flatMap((one) =>
    textsAt(one, 'args').filter((arg) => arg.startsWith('--enable-')),
  );
const hostsOf = (route: KubeObject) => [
  ...textsAt(route, 'spec.hostnames'),
  ...listAt(route, 'spec.rules').flatMap((rule) => textAt(rule, 'host') ?? []),
];

const SERVICE: readonly EditRule[] = [
  { ...STOPPED, path: /^metadata\.annotations\[crossplane\.io\/paused\]$/, when: turnsOn },
  { ...STOPPED, path: /^spec\.(suspend|paused)$/, when: (edit) => !edit.isXr && turnsOn(edit) },
  { ...STOPPED, path: /\.(replicas|replicaCount)$/, when: ({ after, isXr }) => !isXr && after === 0 },
  {
    ...WEAKENED,
    kind: CARRIER,
    path: /^spec\.readiness\./,
    when: ({ old, now }) => {
      const asks = (object: KubeObject) =>
        (at(object, 'spec.readiness.policy') ?? 'SuccessfulCreate') !== 'SuccessfulCreate' &&
        textAt(object, 'spec.readiness.celQuery')?.trim() !== 'true';
      return asks(old) && !asks(now);
    },
  },
  { ...WEAKENED, path: /^spec\.(forProvider\.)?wait$/, when: (edit) => !edit.isXr && turnsOff(edit) },
  {
    ...breaking('output-removed', 'Its connection details are no longer written where they are read.'),
    path: /^spec\.(writeConnectionSecretToRef\.|connectionDetails\[\]\.toConnectionSecretKey$)/,
    when: wasSet,
  },
  {
    ...UNREACHABLE,
    kind: /^Service$/,
    path: /^spec\.type$/,
    when: ({ before, after }) => before === 'LoadBalancer' || ['ClusterIP', 'ExternalName'].includes(String(after)),
  },
  {
    ...UNREACHABLE,
    kind: /^(Ingress|\w+Route\.gateway)\.networking\.k8s\.io$/,
    path: /\.host(names\[\])?$/,
    when: dropsOneOf(hostsOf),
  },
  {
    ...breaking(UNKNOWN, 'The package loses a feature, and what relies on that cannot be known.'),
    kind: RUNTIME_CONFIG,
    path: /\.args\[\]$/,
    when: dropsOneOf(featureFlags),
  },
  {
    ...breaking('right-withdrawn', 'Somebody loses a right, and whether they need it cannot be known.'),
    kind: RBAC,
    path: /^(rules|subjects|aggregationRule)/,
    when: ({ grantsKnownRights, old, now }) => !grantsKnownRights && narrowsAccess(old, now),
  },
];

/** The edits that are known to do harm. The first that fits gives the verdict. */
export const HARMFUL: readonly EditRule[] = [...PROTECTION, ...VERSIONS, ...PLACE, ...SERVICE];
