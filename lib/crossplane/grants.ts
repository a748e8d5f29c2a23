import { groupOf } from '../kubernetes/manifest';
import type { KindName } from './kind';

export interface Rule {
  readonly apiGroups: [string];
  readonly resources: [string];
  readonly verbs: string[];
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';
const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'escalate', 'bind'] as const;
export type Verb = (typeof VERBS)[number];

/** The rules of a role, gathered a kind at a time. */
export class Grants {
  private readonly verbs = new Map<string, Set<Verb>>();

  get isEmpty(): boolean {
    return this.verbs.size === 0;
  }

  add(kind: Pick<KindName, 'apiVersion' | 'plural'>, verbs: readonly Verb[]): void {
    const key = `${groupOf(kind.apiVersion)} ${kind.plural}`;
    this.verbs.set(key, new Set([...(this.verbs.get(key) ?? []), ...verbs]));
  }

  /** Kubernetes lets nobody hand out rights that they do not hold, unless they may `escalate` a role or `bind` it. */
  addDelegation({ apiVersion, plural }: KindName): void {
    if (groupOf(apiVersion) !== RBAC_GROUP) return;
    if (plural.endsWith('roles')) this.add({ apiVersion, plural }, ['escalate']);
    else this.add({ apiVersion, plural: 'clusterroles' }, ['bind']);
    if (plural === 'rolebindings') this.add({ apiVersion, plural: 'roles' }, ['bind']);
  }

  /** One a kind, sorted, so that a new kind is a small diff. */
  get rules(): Rule[] {
    return [...this.verbs]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, verbs]) => {
        const [group = '', plural = ''] = key.split(' ');
        return { apiGroups: [group], resources: [plural], verbs: VERBS.filter((verb) => verbs.has(verb)) };
      });
  }
}

// The ClusterRole in Crossplane's chart.
const STOCK_GROUPS = /^(apiextensions|ops|pkg|protection)\.crossplane\.io$/;
const STOCK_KINDS = new Set([
  'configmaps',
  'secrets',
  'serviceaccounts',
  'services',
  'deployments.apps',
  'leases.coordination.k8s.io',
  'customresourcedefinitions.apiextensions.k8s.io',
  'mutatingwebhookconfigurations.admissionregistration.k8s.io',
  'validatingwebhookconfigurations.admissionregistration.k8s.io',
]);

/** `<plural>.<group>`, as kubectl and activation policies name a kind. */
export function resourceName({ apiVersion, plural }: Pick<KindName, 'apiVersion' | 'plural'>): string {
  const group = groupOf(apiVersion);
  return group === '' ? plural : `${plural}.${group}`;
}

/** Whether a stock Crossplane may already write the kind. Its RBAC manager grants it every XR and managed resource. */
export function crossplaneHolds(kind: KindName): boolean {
  return (
    kind.category !== undefined || STOCK_GROUPS.test(groupOf(kind.apiVersion)) || STOCK_KINDS.has(resourceName(kind))
  );
}
