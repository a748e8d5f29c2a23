import { isManagedResource } from '../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../kubernetes/kinds';
import { policiesOf } from '../../kubernetes/management-policies';
import { groupKind, type KubeObject } from '../../kubernetes/manifest';
import { listAt, textAt } from '../fields';
import type { Placed } from '../trials/placed';
import type { Verdict } from './edits/edit';

/** Kinds that run to an end, or that only order deletions. */
const DISPOSABLE = /^(Job\.batch|(Cluster)?Usage\.\w+\.crossplane\.io)$/;

const LOSSES = new Map([
  ['Namespace', 'Everything in it is deleted too.'],
  ['PersistentVolumeClaim', 'Its data is lost, unless the volume has the Retain policy.'],
  ['PersistentVolume', 'Its data is lost, unless it has the Retain policy.'],
  ['Secret', 'Its values are lost.'],
  ['CustomResourceDefinition.apiextensions.k8s.io', 'Every resource of its kind is deleted too.'],
  [
    'CompositeResourceDefinition.apiextensions.crossplane.io',
    'Every XR of it is deleted too, with all that it composes.',
  ],
  ['Provider.pkg.crossplane.io', 'Its CRDs go with it, and so does every managed resource of theirs.'],
  ['Configuration.pkg.crossplane.io', 'Its XRDs go with it, and so does every XR of theirs.'],
]);

function lossOf(object: KubeObject, isXr: boolean): string {
  const known = LOSSES.get(groupKind(object));
  if (known) return known;
  if (isXr) return 'What it composes goes with it.';
  if (isManagedResource(object)) return 'The external resource is deleted too, with its data.';
  if (groupKind(object) === 'StatefulSet.apps' && listAt(object, 'spec.volumeClaimTemplates').length > 0) {
    return textAt(object, 'spec.persistentVolumeClaimRetentionPolicy.whenDeleted') === 'Delete'
      ? 'Its volumes are deleted too, with their data.'
      : 'Its volumes stay, with their data.';
  }
  return isBuiltIn(object) ? 'It stores no data of its own.' : 'Whatever it stores may be lost.';
}

/** What it means that Crossplane or a GitOps tool deletes a resource, or the Object that sends it. */
export function removalOf({ object, carrier, isXr = false }: Placed): Verdict {
  const managed = carrier ?? (isManagedResource(object) ? object : undefined);
  const policies = managed && policiesOf(managed);
  if (policies?.observeOnly) {
    return { type: 'released', impact: 'safe', message: 'It was only observed, and stays as it is.' };
  }
  if (policies && !policies.delete) {
    const message = 'It is retained: it stays, with its data, and nothing manages it any more.';
    return { type: 'released', impact: 'breaking', message };
  }
  const impact = DISPOSABLE.test(groupKind(object)) ? 'safe' : 'destructive';
  return { type: 'deleted', impact, message: lossOf(object, isXr) };
}
