import type { KindName } from '../crossplane/kind';
import { field } from '../expr/field';
import { assertValid } from '../expr/inspect';
import { shapeOf } from '../expr/shape';
import { literalText, type Node, type ObjectNode } from '../expr/node';
import { groupKind } from '../kubernetes/manifest';
import { isLabelValue, isQualifiedName } from '../kubernetes/names';
import { isSecretKind, refuseSecret, checkSecretData } from './secrets';

/** Refuses what the API server would, or what would never settle. Crossplane reports either almost invisibly. */
export function checkBody(kind: KindName, body: ObjectNode, where: string): void {
  assertValid(body, where);
  const refuse = (text: string) => new Error(`${where}: ${text}`);

  for (const [key, value] of body.fields) {
    const holdsSecrets = isSecretKind(kind) && (key === 'data' || key === 'stringData');
    if (holdsSecrets) checkSecretData(value, where);
    else refuseSecret(value, where, `in a ${kind.kind}'s ${key}`);
    if (key === 'status' && value.kind !== 'absent') throw refuse('status is written by a controller. Remove it.');
  }

  const metadata = field(body, 'metadata');
  for (const part of ['labels', 'annotations']) {
    for (const [key, value] of fixedEntries(field(metadata, part))) {
      if (!isQualifiedName(key)) {
        throw refuse(
          `"${key}" is not a valid key in metadata.${part}. Use [prefix/]name, with a name of up to 63 letters, digits, "-", "_" and ".".`,
        );
      }
      if (
        /^(cdk8s-crossplane\/(revision|inputs|absences|round|adopted)$|gotemplating\.fn\.crossplane\.io\/)/.test(key)
      ) {
        throw refuse(
          `the library writes "${key}" itself. Remove it. ` +
            "To set the key or the readiness, use the resource's key and its readiness option.",
        );
      }
      if ((shapeOf(value)?.type ?? 'string') !== 'string') {
        throw refuse(`metadata.${part}["${key}"] must be a string. Wrap it in str\`...\`.`);
      }
      if (part === 'labels' && !isLabelValue(literalText(value) ?? '')) {
        throw refuse(
          `the label ${key} has the value "${literalText(value) ?? ''}". Use up to 63 letters, digits, "-", "_" and ".", or an annotation.`,
        );
      }
    }
  }

  if (groupKind(kind) === 'Job.batch' && field(field(body, 'spec'), 'ttlSecondsAfterFinished').kind !== 'absent') {
    throw refuse('a Job that cleans itself up is created and run again, for ever. Remove ttlSecondsAfterFinished.');
  }
}

function fixedEntries(map: Node): [string, Node][] {
  if (map.kind === 'call' && map.fn === 'merge') return map.args.flatMap(fixedEntries);
  return map.kind === 'object' ? [...map.fields] : [];
}
