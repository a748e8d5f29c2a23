import { Yaml } from 'cdk8s';
import type { Files } from '../crossplane/plane-output';
import type { ObjectManifest } from '../kubernetes/manifest';
import type { Stage, Staged } from './stages';

/** A file is named after its object, so that a diff's file list already says what changed. */
export function fileName({ kind, metadata: { namespace, name } }: ObjectManifest): string {
  const stem = [kind, namespace, name].filter(Boolean).join('.').toLowerCase();
  return `${stem.replace(/[^a-z0-9.-]/g, '-').slice(0, 200)}.yaml`;
}

/** Every stage's files. Objects that differ only in their API group, such as two clouds' configs, share one. */
export function stageFiles(stages: readonly Stage[], adapt: (object: Staged, stage: Stage) => ObjectManifest): Files {
  const files: Files = {};
  for (const stage of stages) {
    for (const object of stage.objects) {
      const path = `${stage.folder}/${fileName(object.manifest)}`;
      files[path] = [files[path], Yaml.stringify(adapt(object, stage))].filter(Boolean).join('---\n');
    }
  }
  return files;
}
