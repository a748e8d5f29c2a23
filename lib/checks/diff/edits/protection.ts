import { isManagedResource } from '../../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../../kubernetes/kinds';
import { policiesOf } from '../../../kubernetes/management-policies';
import { gains, isSetting, loses, turnsOff, turnsOn, wasSet } from './conditions';
import { ARGO_SYNC, breaking, type Edit, type EditRule, FLUX_SYNC, USAGE } from './edit';

const POLICIES = /^spec\.(managementPolicies|deletionPolicy)/;
const ARGO_OPTIONS = /^metadata\.annotations\[argocd\.argoproj\.io\/sync-options\]$/;
const unprotected = (message: string) => breaking('protection-withdrawn', message);
const DELETABLE = unprotected('It loses its protection from being deleted.');

/** The edits that take a protection away. */
export const PROTECTION: readonly EditRule[] = [
  {
    ...unprotected('It is no longer retained: whatever removes it from now on deletes it, with its data.'),
    path: POLICIES,
    when: ({ old, now }) => isManagedResource(now) && !policiesOf(old).delete && policiesOf(now).delete,
  },
  {
    ...breaking('released', 'Its provider stops managing it, so later changes never reach it.'),
    path: POLICIES,
    when: ({ old, now }) => {
      const [could, can] = [policiesOf(old), policiesOf(now)];
      return isManagedResource(now) && ((could.update && !can.update) || (could.create && !can.create) || !!can.fault);
    },
  },
  {
    ...DELETABLE,
    path: /(delet(e|ion)|termination|purge)Protection(Enabled)?$|\.(disableApiTermination|preventDestroy)$/i,
    when: (edit) => isSetting(edit) && turnsOff(edit),
  },
  {
    ...unprotected('Deleting it would no longer spare its data.'),
    path: /\.(skipFinalSnapshot|force(Destroy|Delete)|deleteAutomatedBackups)$/,
    when: (edit) => isSetting(edit) && turnsOn(edit),
  },
  {
    ...unprotected('Deleting it would no longer spare its data.'),
    path: /(([dD]eletion|[rR]eclaim)Policy|RetentionPolicy\.when\w+)$/,
    when: (edit) =>
      !edit.isXr &&
      edit.path !== 'spec.deletionPolicy' &&
      (gains(/^delete$/i)(edit) || (!isBuiltIn(edit.now) && loses(/^(retain|orphan|abandon|prevent)$/i)(edit))),
  },
  {
    ...unprotected('Fewer of its backups are kept.'),
    path: /(backup|snapshot)Retention\w*$|\.retainedBackups$|\.backupConfiguration\.\w*[eE]nabled$|\.finalSnapshotIdentifier$|^spec\.backup\.|\.versioning\w*(\[\])?\.enabled$/,
    when: (edit) =>
      isSetting(edit) && wasSet(edit) && (!edit.after || Number(edit.after) < Number(edit.before)) && !!edit.before,
  },
  {
    ...unprotected('The Usage names another resource, so it no longer guards the old one from deletion.'),
    kind: USAGE,
    path: /^spec\.(of|by)\.(?!apiVersion)/,
  },
  { ...DELETABLE, path: /^metadata\.annotations\[helm\.sh\/resource-policy\]$/, when: loses(/keep/) },
  { ...DELETABLE, path: /^metadata\.\w+\[kustomize\.toolkit\.fluxcd\.io\/prune\]$/, when: loses(/^disabled$/i) },
  { ...DELETABLE, path: ARGO_OPTIONS, when: loses(/Prune=(false|confirm)/) },
  { ...DELETABLE, path: ARGO_OPTIONS, when: loses(/Delete=(false|confirm)/) },
  ...[
    { kind: FLUX_SYNC, path: /^spec\.(prune|force)$/, when: turnsOn },
    { kind: FLUX_SYNC, path: /^spec\.deletionPolicy$/, when: ({ after }: Edit) => after !== 'Orphan' },
    { kind: ARGO_SYNC, path: /\.automated\.(prune|allowEmpty)$/, when: turnsOn },
    { kind: ARGO_SYNC, path: /\.preserveResourcesOnDeletion$/, when: turnsOff },
    { kind: ARGO_SYNC, path: /metadata\.finalizers/, when: gains(/^resources-finalizer/) },
  ].map((rule) => ({ ...rule, ...unprotected('It may delete what it has applied, where it could not before.') })),
];
