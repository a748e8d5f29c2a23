import { Construct } from 'constructs';
import type { Xrd } from '../../core';
import { checkedLabel } from '../checked';
import { clusterObject } from './objects';

export interface OpenChoreoAgentAccessProps {
  /** The APIs that OpenChoreo's resource types render. */
  readonly xrds: readonly Pick<Xrd, 'group' | 'plural'>[];

  /**
   * Names the ClusterRole and its binding.
   *
   * @default 'openchoreo-agent-crossplane'
   */
  readonly name?: string;

  /**
   * The agent's ServiceAccount.
   *
   * @default - cluster-agent-dataplane in openchoreo-data-plane, as in a default install
   */
  readonly serviceAccount?: { readonly name: string; readonly namespace: string };
}

/** Lets OpenChoreo's agent manage the XRs of some Xrds, and nothing else. It belongs on each data plane. */
export class OpenChoreoAgentAccess extends Construct {
  constructor(scope: Construct, id: string, props: OpenChoreoAgentAccessProps) {
    super(scope, id);
    const { xrds, serviceAccount = { name: 'cluster-agent-dataplane', namespace: 'openchoreo-data-plane' } } = props;
    const name = checkedLabel(this.node.path, 'name', props.name ?? 'openchoreo-agent-crossplane');
    checkedLabel(this.node.path, 'serviceAccount.namespace', serviceAccount.namespace);
    if (xrds.length === 0) throw new Error(`${this.node.path}: xrds is empty. List the Xrds that OpenChoreo offers.`);

    const sorted = (names: string[]) => [...new Set(names)].sort();
    const rules = sorted(xrds.map(({ group }) => group)).map((group) => ({
      apiGroups: [group],
      resources: sorted(xrds.filter((xrd) => xrd.group === group).map(({ plural }) => plural)),
      verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'],
    }));
    const apiGroup = 'rbac.authorization.k8s.io';
    const shared = { apiVersion: `${apiGroup}/v1`, metadata: { name } };
    clusterObject(this, 'role', { ...shared, kind: 'ClusterRole', rules });
    clusterObject(this, 'binding', {
      ...shared,
      kind: 'ClusterRoleBinding',
      roleRef: { apiGroup, kind: 'ClusterRole', name },
      subjects: [{ kind: 'ServiceAccount', name: serviceAccount.name, namespace: serviceAccount.namespace }],
    });
  }
}
