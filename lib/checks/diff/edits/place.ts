import { isManagedResource } from '../../../kubernetes/crossplane-kinds';
import type { KubeObject } from '../../../kubernetes/manifest';
import { at, listAt } from '../../fields';
import { dropsOneOf, isSetting, wasSet } from './conditions';
import {
  ARGO_SYNC,
  breaking,
  type EditRule,
  FLUX_SYNC,
  PROVIDER_CONFIG,
  RELEASE,
  RUNTIME_CONFIG,
  WORKLOAD,
} from './edit';

const LOCATION =
  /\.(\w*(Region|Zone|Location)|region|zone|location|(authorized|private|virtual)?[nN]etwork|subnetwork|\w*[sS]ubnet(Group)?|vpc|\w*[cC]idr(Block|Range)?|addressSpace|addressPrefix(es)?|project|account|subscription|tenant|resourceGroup|cluster)s?(Ids?|Names?)?(Refs?|Selector)?($|[.[])/;
const moved = (message: string) => breaking('moved', message);

/** The edits that change where or what a resource is. */
export const PLACE: readonly EditRule[] = [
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
