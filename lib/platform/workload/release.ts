import type { ComposedResource, Dependable } from '../../core';

type Member = Pick<ComposedResource, 'addUpdateDependency'>;

/**
 * The resources that take a new image and new variables together, and what they wait for. You can call its methods in
 * any order.
 */
export interface WorkloadRelease {
  /** Makes a resource a part of the release. The Deployment and its ConfigMap are parts of it already. */
  add(resource: Member): void;
  /** Holds every part as it was last applied until something, such as a Job, is working at the XR's current spec. */
  waitFor(gate: Dependable): void;
}

export function releaseOf(...members: Member[]): WorkloadRelease {
  const gates: Dependable[] = [];
  return {
    add(resource) {
      members.push(resource);
      for (const gate of gates) resource.addUpdateDependency(gate);
    },
    waitFor(gate) {
      gates.push(gate);
      for (const member of members) member.addUpdateDependency(gate);
    },
  };
}
