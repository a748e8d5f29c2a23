import { posix } from 'node:path';
import { Yaml } from 'cdk8s';
import type { Files } from '../../crossplane/plane-output';
import { ARGO_CD_KEEP, SYNC_OPTIONS, syncOptions } from '../../crossplane/pruning';
import { groupOf, type ObjectManifest } from '../../kubernetes/manifest';
import { type ArgoCdGitOpsProps, healthSeconds } from '../gitops-props';
import { awaitingReady, withAppDigest } from '../smoke-job';
import { stageFiles } from '../stage-files';
import { isSmokeJob, type Stage, type Staged } from '../stages';
import { annotated } from './annotated';
import { healthScripts } from './argo-cd-health';

export const ARGO_CD_REQUIREMENTS = `- Argo CD 3.2 or later, which has \`retry.refresh\`, on this control plane
  - the health checks in \`argo-cd/argocd-cm.patch\`, patched into the ConfigMap \`argocd-cm\``;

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
        // Without `refresh`, a failed sync is tried again at the commit that failed, and its fix waits.
        retry: { limit: 60, refresh: true, backoff: { duration: '10s', factor: 2, maxDuration: '30s' } },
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
    data: healthScripts(stages, healthSeconds(options)),
  };
  const smokeWave = lastWave(stages);
  const write = (object: Staged, stage: Stage) => {
    const manifest = adapt(object, stage.name === 'smoke-test' ? smokeWave : waveOf(object, stage));
    if (!isSmokeJob(object, stage)) return manifest;
    return annotated(awaitingReady(withAppDigest(manifest, stages)), { [SYNC_OPTIONS]: 'Force=true,Replace=true' });
  };
  return {
    ...stageFiles(stages, write),
    'argo-cd/application.yaml': Yaml.stringify(
      application({ name, namespace }, { project, source, namespace: 'default' }),
    ),
    // Not *.yaml: applied as a manifest, it would replace the rest of Argo CD's configuration.
    'argo-cd/argocd-cm.patch': Yaml.stringify(patch),
  };
}

/** A wave that the user wrote orders objects within their stage. */
function waveOf({ manifest }: Staged, stage: Stage): number {
  return stage.number * 100 + (Number(manifest.metadata.annotations?.[WAVE]) || 0);
}

/**
 * The wave of the XRs. A sync waits for every wave but the last, and for that one too if there is a hook, and meanwhile
 * takes no commit. So the smoke test is no hook, and shares this wave: then an XR that does not work holds up nothing.
 */
function lastWave(stages: readonly Stage[]): number {
  const waves = stages
    .filter(({ name }) => name !== 'smoke-test')
    .flatMap((stage) => stage.objects.map((object) => waveOf(object, stage)));
  return waves.reduce((last, wave) => Math.max(last, wave), 0);
}

function adapt({ manifest, protect }: Staged, wave: number): ObjectManifest {
  const group = groupOf(manifest.apiVersion);
  const custom = group.includes('.') && !group.endsWith('.k8s.io');
  const options = syncOptions(
    protect ? ARGO_CD_KEEP[SYNC_OPTIONS] : undefined,
    custom ? 'SkipDryRunOnMissingResource=true' : undefined,
    manifest.metadata.annotations?.[SYNC_OPTIONS],
  );
  return annotated(manifest, { [WAVE]: String(wave), [SYNC_OPTIONS]: options === '' ? undefined : options });
}
