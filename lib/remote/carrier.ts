import type { IConstruct } from 'constructs';
import { EXTERNAL_NAME } from '../composition/annotations';
import { type Carrier, own } from '../composition/model';
import type { Placement } from '../composition/placement';
import { defaultName, objectName } from '../composition/stored/names';
import { toNode } from '../expr/facade';
import { literal, type Node, object } from '../expr/node';
import { accountAnnotation } from '../kubernetes/crossplane-kinds';
import { currentCondition } from '../readiness/conditions';
import { composedHome, type Delivery, isOwning, objectBuilder } from './object';
import { OBJECT } from './object-kind';

/** The provider-kubernetes Object that takes a composed manifest to its target. */
export function objectCarrier(scope: IConstruct, placement: Placement, delivery: Delivery, namespace: Node): Carrier {
  const { kind, target } = delivery;
  const { id, path } = scope.node;
  const { xr, xrd, loop } = placement;
  const home = composedHome(placement, delivery, path);
  const account = toNode(target.account);
  const updates = isOwning(delivery.access);
  const build = objectBuilder(scope, delivery);
  return {
    kind: OBJECT,
    writtenAt: ['spec', 'forProvider', 'manifest'],
    reportedAt: ['status', 'atProvider', 'manifest'],
    updates,
    target: target.name,
    cluster: target.cluster,
    // An Object that cannot reach its target keeps its old Ready, and only Synced tells.
    before: [currentCondition('Synced')],
    after: [currentCondition('Ready')],
    wrap: (manifest, name) =>
      build(manifest, {
        name: updates
          ? objectName(target.name, kind, namespace, name)
          : defaultName(xr, xrd, id, loop ? own('id') : literal(id), 63),
        namespace: home,
        // Left out, the provider would add it in a write that counts against the XR's circuit breaker.
        annotations: object({ [EXTERNAL_NAME]: name, [accountAnnotation]: account }),
      }),
  };
}
