import type { IConstruct } from 'constructs';
import * as k8s from '../composition/k8s';
import { retainPolicies } from '../composition/native-resource';
import type { Kind } from '../crossplane/kind';
import { eq, not, str } from '../expr';
import { expr, toNode } from '../expr/facade';
import { describe, secretIn } from '../expr/inspect';
import { literalText, type Node } from '../expr/node';
import { externalNameAnnotation } from '../kubernetes/crossplane-kinds';
import { SUBDOMAIN_NAME } from '../kubernetes/names';
import { check } from '../readiness/check';
import { currentCondition } from '../readiness/conditions';
import { Readiness } from '../readiness/readiness';
import { resolveKind } from './built-in';
import type { HelmReleaseProps, HelmValuesSource } from './helm-release-props';
import { RELEASE } from './object-kind';
import type { ObjectTarget } from './object-target';
import type { RemoteKind } from './remote-object-props';

/** Helm's own limit. */
export const RELEASE_NAME = { ...SUBDOMAIN_NAME, maxLength: 53 };

export const VALUES_KEY = 'values.yaml';

/** Without a limit, the provider never tries a failed or interrupted install again. */
const ROLLBACK_LIMIT = 3;

/** What an ordinary app's chart holds. Helm also keeps its own records in Secrets. */
const APP_KINDS = [
  k8s.ConfigMap,
  k8s.CronJob,
  k8s.DaemonSet,
  k8s.Deployment,
  k8s.HorizontalPodAutoscaler,
  k8s.Ingress,
  k8s.Job,
  k8s.NetworkPolicy,
  k8s.PersistentVolumeClaim,
  k8s.PodDisruptionBudget,
  k8s.Secret,
  k8s.Service,
  k8s.ServiceAccount,
  k8s.StatefulSet,
];

/** The Ready condition of a release that has failed has no message. */
const hasNotFailed = check<{ status: { atProvider: { state: string; releaseDescription: string } } }>(
  ({ status }) => not(eq(status.atProvider.state, 'failed')),
  ({ status }) => str`Helm says: ${status.atProvider.releaseDescription}`,
);

export const JUDGED_RELEASE: Kind = {
  ...RELEASE,
  readiness: Readiness._from([currentCondition('Synced'), hasNotFailed, currentCondition('Ready')], 'Release'),
};

/** Where a chart is installed, and as what. */
export interface Installation {
  readonly target: ObjectTarget;
  readonly name: Node;
  readonly namespace: Node;
}

/** Records the rights that a release takes, and gives its Release without apiVersion and kind. */
export function releaseBody(
  scope: IConstruct,
  props: HelmReleaseProps,
  { target, name, namespace }: Installation,
  place: { readonly name: Node; readonly namespace: Node },
  valuesFrom: readonly HelmValuesSource[],
) {
  const { chart, values, createNamespace, retain = false } = props;
  checkRelease(props, scope.node.path);
  const kinds = kindsOf(props, scope.node.path);
  const skipCreateNamespace = target.each((rights) => {
    const createsNamespace = createNamespace ?? !rights.namespaces;
    rights.release(scope, { kinds, createsNamespace });
    return !createsNamespace;
  });
  const sources = valuesFrom.map(({ secretName, key = VALUES_KEY }) => ({ secretKeyRef: { name: secretName, key } }));
  return {
    metadata: {
      name: expr(place.name),
      namespace: expr(place.namespace),
      annotations: { [externalNameAnnotation]: expr(name) },
    },
    spec: {
      providerConfigRef: { kind: expr(target.configKind), name: expr(target.configName) },
      managementPolicies: expr(retainPolicies(retain, ['Observe', 'Create', 'Update', 'LateInitialize'])),
      rollbackLimit: ROLLBACK_LIMIT,
      forProvider: {
        chart: {
          repository: chart.repository,
          name: chart.name,
          version: chart.version,
          pullSecretRef: chart.pullSecretName === undefined ? undefined : { name: chart.pullSecretName },
        },
        namespace: expr(namespace),
        skipCreateNamespace: expr(skipCreateNamespace),
        // Not `set`: the provider parses a Secret's value there as `--set` does, so a comma in it sets other values.
        valuesFrom: sources.length > 0 ? sources : undefined,
        values,
      },
    },
  };
}

function kindsOf({ kinds = [], workloads = {} }: HelmReleaseProps, where: string): Kind[] | 'any' {
  if (kinds === 'any') return kinds;
  const resolve = (kind: RemoteKind) => (typeof kind === 'string' ? resolveKind(kind, undefined, [], where) : kind);
  return [...APP_KINDS, ...[...kinds, ...Object.values(workloads).map(({ kind }) => kind)].map(resolve)];
}

function checkRelease({ chart, values }: HelmReleaseProps, where: string): void {
  for (const part of ['repository', 'name', 'version'] as const) {
    const node = toNode((chart as Partial<typeof chart> | undefined)?.[part]);
    if (node.kind === 'absent' || literalText(node) === '') {
      throw new Error(`${where}: chart.${part} is missing. Give chart: { repository, name, version }.`);
    }
  }
  const version = literalText(toNode(chart.version));
  if (version !== undefined && !/^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(version)) {
    throw new Error(
      `${where}: chart.version is "${version}". provider-helm compares it with the installed version as text, and ` +
        'would upgrade at every poll. Give one exact version, such as 1.2.3.',
    );
  }
  const secret = secretIn(toNode(values));
  if (secret) {
    throw new Error(
      `${where}: ${describe(secret)} is secret, and anyone who may read the Release can read its values. Move it to secretValues.`,
    );
  }
}
