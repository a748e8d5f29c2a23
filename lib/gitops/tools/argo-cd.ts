import { posix } from 'node:path';
import { Yaml } from 'cdk8s';
import type { Files } from '../../crossplane/plane-output';
import { ARGO_CD_KEEP, SYNC_OPTIONS, syncOptions } from '../../crossplane/pruning';
import { xrdKind } from '../../kubernetes/crossplane-kinds';
import { groupKind, groupOf, type ObjectManifest } from '../../kubernetes/manifest';
import { annotated, at } from '../fields';
import type { ArgoCdGitOpsProps } from '../gitops-props';
import { COMPOSITE, healthLua } from '../health';
import { stageFiles } from '../stage-files';
import { isSmokeJob, type Stage, type Staged } from '../stages';

const WAVE = 'argocd.argoproj.io/sync-wave';

/** An Application for this cluster. It has no finalizer, so deleting it deletes nothing. */
export function application(
  metadata: ObjectManifest['metadata'],
  spec: { project?: string; source: object; namespace: unknown; syncOptions?: string[] },
): ObjectManifest {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata,
    spec: {
      project: spec.project ?? 'default',
      source: spec.source,
      destination: { server: 'https://kubernetes.default.svc', namespace: spec.namespace },
      syncPolicy: {
        automated: { prune: true, selfHeal: true },
        retry: { limit: 10, backoff: { duration: '10s', factor: 2, maxDuration: '3m' } },
        // A large Composition does not fit in the annotation that client-side apply keeps.
        syncOptions: ['ServerSideApply=true', ...(spec.syncOptions ?? [])],
      },
    },
  };
}

/** One Application, whose waves are the stages, and the health checks without which a wave would not wait. */
export function argoCdFiles(stages: readonly Stage[], options: ArgoCdGitOpsProps, planeFolder: string): Files {
  const { name = 'crossplane-platform', namespace = 'argocd', path = 'dist', project } = options;
  const source = {
    repoURL: options.repoUrl,
    targetRevision: options.revision ?? 'HEAD',
    path: posix.join(path, planeFolder, 'control-plane'),
    directory: { recurse: true },
  };
  const patch = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'argocd-cm', namespace },
    data: scripts(stages),
  };
  return {
    ...stageFiles(stages, adapt),
    'argo-cd/application.yaml': Yaml.stringify(
      application({ name, namespace }, { project, source, namespace: 'default' }),
    ),
    // Not *.yaml: applied as a manifest, it would replace the rest of Argo CD's configuration.
    'argo-cd/argocd-cm.patch': Yaml.stringify(patch),
  };
}

function adapt(object: Staged, stage: Stage): ObjectManifest {
  const { manifest, protect } = object;
  const own = manifest.metadata.annotations ?? {};
  const group = groupOf(manifest.apiVersion);
  const custom = group.includes('.') && !group.endsWith('.k8s.io');
  const options = syncOptions(
    protect ? ARGO_CD_KEEP[SYNC_OPTIONS] : undefined,
    custom ? 'SkipDryRunOnMissingResource=true' : undefined,
    own[SYNC_OPTIONS],
  );
  return annotated(manifest, {
    // A wave that the user wrote orders objects within their stage.
    [WAVE]: String(stage.number * 100 + (Number(own[WAVE]) || 0)),
    [SYNC_OPTIONS]: options === '' ? undefined : options,
    ...(isSmokeJob(object, stage) && {
      'argocd.argoproj.io/hook': 'PostSync',
      'argocd.argoproj.io/hook-delete-policy': 'BeforeHookCreation',
    }),
  });
}

// Argo CD gives an Application no health of its own, so the packages' wave would not wait for Crossplane's chart.
const APPLICATION = `local status = obj.status or {}
if status.health == nil or status.sync == nil or status.sync.status ~= "Synced" then
  return { status = "Progressing", message = "Waiting for the application to sync" }
end
return { status = status.health.status or "Progressing", message = status.health.message }
`;

// A catch-all script for Crossplane's groups can wait for ever on a kind that has no conditions.
const EXISTS = 'return { status = "Healthy" }\n';
const WITHOUT_CONDITIONS =
  /^(Composition|EnvironmentConfig|DeploymentRuntimeConfig|ImageConfig|(Cluster)?ProviderConfig)$/;

function scripts(stages: readonly Stage[]): Record<string, string> {
  const byKind = new Map<string, string>();
  for (const { manifest, health } of stages.flatMap(({ objects }) => objects)) {
    const key = `${groupOf(manifest.apiVersion)}_${manifest.kind}`;
    if (groupKind(manifest) === xrdKind) {
      const kind = `${String(at(manifest, 'spec', 'group'))}_${String(at(manifest, 'spec', 'names', 'kind'))}`;
      byKind.set(kind, healthLua(COMPOSITE));
    }
    if (byKind.has(key)) continue;
    if (health) byKind.set(key, healthLua(health));
    else if (key === 'argoproj.io_Application') byKind.set(key, APPLICATION);
    else if (WITHOUT_CONDITIONS.test(manifest.kind)) byKind.set(key, EXISTS);
  }
  const sorted = [...byKind].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([key, script]) => [`resource.customizations.health.${key}`, script]));
}
