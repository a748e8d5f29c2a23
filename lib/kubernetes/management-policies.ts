import { isManagedResource, isPaused, isProviderObject } from './crossplane-kinds';
import type { KubeObject } from './manifest';

/** What a managed resource lets its provider do. */
export interface Policies {
  readonly paused: boolean;
  /** Why the provider refuses the combination, if it does. */
  readonly fault: string | undefined;
  readonly observeOnly: boolean;
  readonly create: boolean;
  readonly update: boolean;
  readonly delete: boolean;
  readonly lateInitialize: boolean;
}

// Each combination by its actions' initials, sorted.
const supported = new Set('* O CO OU DO LO COU CDO CLO LOU CDOU CLOU CDLO CDLOU'.split(' '));

export function policiesOf(object: KubeObject): Policies {
  const actions = (object.spec?.managementPolicies ?? ['*']) as readonly string[];
  const initials = [...new Set(actions.map((action) => action.charAt(0)))].sort().join('');
  const may = (action: string) => actions.includes(action) || actions.includes('*');
  // The older deletionPolicy counts only while the management policies are left at their default.
  const orphans = object.spec?.deletionPolicy === 'Orphan' && !actions.includes('Delete');
  return {
    paused: isPaused(object) || actions.length === 0,
    fault: supported.has(initials)
      ? undefined
      : `\`spec.managementPolicies\` is set to a value([${actions.join(' ')}]) which is not supported. ` +
        'Check docs for supported policies',
    observeOnly: initials === 'O',
    create: may('Create'),
    update: may('Update'),
    delete: may('Delete') && !orphans,
    lateInitialize: may('LateInitialize'),
  };
}

/** Whether deleting a managed resource leaves its external resource behind. An Object's controller sees to its own. */
export function leavesExternalResource(object: KubeObject): boolean {
  if (!isManagedResource(object) || isProviderObject(object)) return false;
  const policies = policiesOf(object);
  return policies.create && !policies.delete;
}
