import type { Files } from '../../crossplane/plane-output';
import { groupKind } from '../../kubernetes/manifest';
import { fileName, stageFiles } from '../stage-files';
import { isSmokeJob, type Stage, type Staged } from '../stages';

/** Conditions of kinds that GitOps tools read without being told. */
const CONDITIONS = new Map([
  ['CustomResourceDefinition.apiextensions.k8s.io', 'condition=Established'],
  ['HelmRelease.helm.toolkit.fluxcd.io', 'condition=Ready'],
  ['Application.argoproj.io', "'jsonpath={.status.health.status}=Healthy'"],
]);

const HEADER = `#!/bin/sh
# Applies each stage, and waits until it works. Arguments go to kubectl, as in: sh apply.sh --context staging
set -eu
dir="$(dirname "$0")/.."
timeout="\${TIMEOUT:-15m}"
`;

/** The stages, and a script that applies them in order. */
export function kubectlFiles(stages: readonly Stage[]): Files {
  const steps = stages.filter(({ objects }) => objects.length > 0).map((stage) => `${commands(stage).join('\n')}\n`);
  return { ...stageFiles(stages, ({ manifest }) => manifest), 'kubectl/apply.sh': [HEADER, ...steps].join('\n') };
}

function commands(stage: Stage): string[] {
  // File names hold only letters, digits, dots and dashes, so nothing that a user wrote is read by the shell.
  const files = (objects: readonly Staged[]) =>
    [...new Set(objects.map(({ manifest }) => ` \\\n  -f "$dir/${stage.folder}/${fileName(manifest)}"`))].join('');
  const on = (command: string, objects: readonly Staged[]) =>
    objects.length > 0 ? [`kubectl "$@" ${command}${files(objects)}`] : [];

  const waits = new Map<string, Staged[]>();
  for (const object of stage.objects) {
    for (const condition of waitsFor(object, stage)) {
      const waiting = waits.get(condition) ?? [];
      waiting.push(object);
      waits.set(condition, waiting);
    }
  }
  const apply = 'apply --server-side --force-conflicts';
  return [
    ...on(
      apply,
      stage.objects.filter(({ manifest }) => manifest.kind === 'Namespace'),
    ),
    ...on(
      'delete --ignore-not-found',
      stage.objects.filter((object) => isSmokeJob(object, stage)),
    ),
    `kubectl "$@" ${apply} -f "$dir/${stage.folder}"`,
    ...[...waits].flatMap(([condition, objects]) => on(`wait --timeout="$timeout" --for=${condition}`, objects)),
  ];
}

/** `kubectl wait` passes over a condition that records an older generation. */
function waitsFor(object: Staged, stage: Stage): string[] {
  if (isSmokeJob(object, stage)) return ['condition=Complete'];
  const { health, manifest } = object;
  if (health) return [...health.current, ...(health.undated ?? [])].map((type) => `condition=${type}`);
  const condition = CONDITIONS.get(groupKind(manifest));
  return condition === undefined ? [] : [condition];
}
