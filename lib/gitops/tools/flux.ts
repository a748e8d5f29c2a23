import { posix } from 'node:path';
import { Yaml } from 'cdk8s';
import {
  Kustomization,
  KustomizationSpecDeletionPolicy,
  type KustomizationSpecHealthCheckExprs,
} from '../../../imports/kustomization-kustomize.toolkit.fluxcd.io';
import { emptyKustomization, kustomization } from '../../crossplane/plane-files';
import type { Files } from '../../crossplane/plane-output';
import { FLUX_KEEP } from '../../crossplane/pruning';
import { compositionKind, xrdKind } from '../../kubernetes/crossplane-kinds';
import { groupKind, type ObjectManifest } from '../../kubernetes/manifest';
import { type FluxGitOpsProps, healthSeconds } from '../gitops-props';
import { healthCel } from '../health';
import { withAppDigest } from '../smoke-job';
import { fileName, stageFiles } from '../stage-files';
import { isSmokeJob, type Stage, type Staged } from '../stages';
import { annotated } from './annotated';
import { SOURCE_KINDS } from './flux-sources';

export const FLUX_REQUIREMENTS = '- Flux 2.7 or later, which has `readyExpr`. Its controllers need no other setting';

// Flux looks at a dependency every 30 s, so each stage that waits for the same commit delays an XR's change by that
// much. These stages wait only until the one before has worked once. If they come too early after that, they fail and
// try again. An XRD, a composition and an XR do keep their order, since out of order they can delete a resource.
const WAITS_ONCE = ['packages', 'definitions'];
const HAS_WORKED = 'has(dep.status) && has(dep.status.lastAppliedRevision)';

/** A folder and a Kustomization for each stage. Flux dry-runs a whole Kustomization, so one could not hold them all. */
export function fluxFiles(all: readonly Stage[], options: FluxGitOpsProps, planeFolder: string): Files {
  // An empty stage keeps its Kustomization, which then prunes the last object that was in it.
  const stages = all.filter(({ name, objects }) => name !== 'smoke-test' || objects.length > 0);
  const files = {
    ...emptyKustomization('control-plane'),
    ...stageFiles(stages, (object, stage) => adapt(object, stage, stages)),
  };
  const { namePrefix = 'crossplane', namespace = 'flux-system', path = 'dist' } = options;
  const { kind, ...source } = options.sourceRef ?? { kind: 'GitRepository', name: 'flux-system' };

  for (const [index, stage] of stages.entries()) {
    const previous = stages[index - 1];
    const readyExpr = WAITS_ONCE.includes(stage.name) ? HAS_WORKED : undefined;
    const entry: unknown = Kustomization.manifest({
      metadata: { name: `${namePrefix}-${stage.name}`, namespace },
      spec: {
        sourceRef: { kind: SOURCE_KINDS[kind], ...source },
        path: `./${posix.join(path, planeFolder, stage.folder)}`,
        dependsOn: previous && [{ name: `${namePrefix}-${previous.name}`, readyExpr }],
        interval: '10m',
        retryInterval: '30s',
        // While a stage waits for health it takes no new commit, not even the fix.
        timeout: `${healthSeconds(options)}s`,
        prune: true,
        // Deleting or renaming a Kustomization must not delete the platform.
        deletionPolicy: stage.name === 'smoke-test' ? undefined : KustomizationSpecDeletionPolicy.ORPHAN,
        wait: true,
        healthCheckExprs: healthChecks(stage),
      },
    });
    files[`flux/${stage.number}-${stage.name}.yaml`] = Yaml.stringify(JSON.parse(JSON.stringify(entry)));
    const resources = new Set(stage.objects.map(({ manifest }) => fileName(manifest)));
    files[`${stage.folder}/Kustomization`] = kustomization([...resources]);
  }
  return files;
}

function adapt(object: Staged, stage: Stage, stages: readonly Stage[]): ObjectManifest {
  const { manifest, protect } = object;
  const job = isSmokeJob(object, stage);
  const code =
    [compositionKind, xrdKind].includes(groupKind(manifest)) ||
    (stage.name === 'packages' && manifest.kind === 'ConfigMap');
  return annotated(job ? withAppDigest(manifest, stages) : manifest, {
    ...(protect && { ...FLUX_KEEP, ...manifest.metadata.annotations }),
    // Substitution would blank every ${NAME} in a template, a script or a KCL module.
    'kustomize.toolkit.fluxcd.io/substitute': code || job ? 'disabled' : undefined,
    'kustomize.toolkit.fluxcd.io/force': job ? 'enabled' : undefined,
  });
}

function healthChecks({ objects }: Stage): KustomizationSpecHealthCheckExprs[] | undefined {
  const checks = new Map<string, KustomizationSpecHealthCheckExprs>();
  for (const { manifest, health } of objects) {
    if (!health || checks.has(groupKind(manifest))) continue;
    checks.set(groupKind(manifest), {
      apiVersion: manifest.apiVersion,
      kind: manifest.kind,
      current: healthCel(health),
    });
  }
  return checks.size > 0 ? [...checks.values()] : undefined;
}
