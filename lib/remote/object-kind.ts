import { KubernetesObject } from '../../imports/object-kubernetes.m.crossplane.io';
import type { KindName } from '../crossplane/kind';

export const OBJECT: KindName = {
  ...KubernetesObject.GVK,
  plural: 'objects',
  scope: 'Namespaced',
  category: 'managed',
};
