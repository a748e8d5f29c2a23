import type { Files, Synthesised, SynthFinding } from '../../crossplane/plane-output';
import type { ObjectManifest } from '../../kubernetes/manifest';
import { stageFiles } from '../stage-files';
import { isSmokeJob, type Stage, type Staged, STAGES } from '../stages';
import { annotated } from './annotated';

/**
 * Templates that Helm renders back to the manifests. A release cannot wait for a CRD, so the value `lastStage` lets the
 * first install go a stage at a time.
 */
export function helmFiles(stages: readonly Stage[]): Files {
  const guarded = stages.flatMap((stage) => {
    const guard = `{{- if ge (int (.Values.lastStage | default ${STAGES.length})) ${stage.number} }}\n`;
    return Object.entries(stageFiles([stage], adapt)).map(([path, text]): [string, string] => [
      path,
      `${guard}${keepLineEnds(text).replace(/\{\{+/g, (braces) => `{{ "${braces}" }}`)}{{ end }}\n`,
    ]);
  });
  return Object.fromEntries(guarded);
}

/** Helm trims each document, which would cut the line ends of a last field's text. A comment shields them. */
function keepLineEnds(text: string): string {
  return text.replace(/^(?=---\n)|(?![^])/gm, '# end\n');
}

function adapt(object: Staged, stage: Stage): ObjectManifest {
  return annotated(object.manifest, {
    'helm.sh/resource-policy': object.protect ? 'keep' : undefined,
    'helm.sh/hook': isSmokeJob(object, stage) ? 'post-install,post-upgrade' : undefined,
  });
}

/** Helm deletes this text from whatever it renders, and no escape prevents that. */
export function helmFaults(objects: readonly Synthesised[]): SynthFinding[] {
  const message =
    'Helm would delete the text "<no value>" from this object. Reword it, or deliver it with another tool.';
  return objects
    .filter(({ manifest }) => JSON.stringify(manifest).includes('<no value>'))
    .map(({ path }) => ({ level: 'error', path, message }));
}
