import { KubernetesObject } from '../../imports/object-kubernetes.m.crossplane.io';
import type { Kind, KindName } from '../crossplane/kind';

export const OBJECT: KindName = {
  ...KubernetesObject.GVK,
  plural: 'objects',
  scope: 'Namespaced',
  category: 'managed',
};

export const RELEASE: KindName = {
  apiVersion: 'helm.m.crossplane.io/v1beta1',
  kind: 'Release',
  plural: 'releases',
  scope: 'Namespaced',
  category: 'managed',
};

/** The providers that reach a target. Each has a config of its own, under one name. */
export type Sender = 'provider-kubernetes' | 'provider-helm';

export type ConfigKind = 'ClusterProviderConfig' | 'ProviderConfig';

export const sentKindOf = (sender: Sender) => (sender === 'provider-helm' ? RELEASE : OBJECT);

export function configKindOf(sender: Sender, kind: ConfigKind): Kind {
  const scope = kind === 'ProviderConfig' ? 'Namespaced' : 'Cluster';
  return { apiVersion: sentKindOf(sender).apiVersion, kind, plural: `${kind.toLowerCase()}s`, scope };
}
