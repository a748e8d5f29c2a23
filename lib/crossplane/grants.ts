import type { IConstruct } from 'constructs';
import type { ResourceType } from '../kubernetes/crossplane-kinds';
import { groupOf } from '../kubernetes/manifest';
import { KeyedRequests } from './requests';

export interface PolicyRule {
  readonly apiGroups: [string];
  readonly resources: [string];
  readonly verbs: string[];
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';
const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'escalate', 'bind'] as const;
export type Verb = (typeof VERBS)[number];

/** The rules of a role, gathered a kind at a time. */
export class Grants {
  /** By group, plural and verb. */
  private readonly granted = new KeyedRequests<string>();

  get isEmpty(): boolean {
    return this.granted.keys.length === 0;
  }

  add(by: IConstruct, kind: ResourceType, verbs: readonly Verb[]): void {
    const resource = `${groupOf(kind.apiVersion)} ${kind.plural}`;
    for (const verb of verbs) this.granted.add(by, `${resource} ${verb}`, resource);
  }

  /** Kubernetes lets nobody hand out rights that they do not hold, unless they may `escalate` a role or `bind` it. */
  addDelegation(by: IConstruct, { apiVersion, plural }: ResourceType): void {
    if (groupOf(apiVersion) !== RBAC_GROUP) return;
    if (plural.endsWith('roles')) this.add(by, { apiVersion, plural }, ['escalate']);
    else this.add(by, { apiVersion, plural: 'clusterroles' }, ['bind']);
    if (plural === 'rolebindings') this.add(by, { apiVersion, plural: 'roles' }, ['bind']);
  }

  /** One a kind, sorted, so that a new kind is a small diff. */
  get rules(): PolicyRule[] {
    const resources = new Set(this.granted.entries.map(([, { value }]) => value));
    return [...resources].sort().map((resource) => {
      const [group = '', plural = ''] = resource.split(' ');
      const verbs = VERBS.filter((verb) => this.granted.get(`${resource} ${verb}`));
      return { apiGroups: [group], resources: [plural], verbs };
    });
  }
}
