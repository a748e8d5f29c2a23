import type { IConstruct } from 'constructs';
import { type Carrier, own } from '../composition/model';
import { withField } from '../composition/patch';
import type { Placement } from '../composition/placement';
import { defaultName, objectName } from '../composition/stored/names';
import { toNode } from '../expr/facade';
import { field } from '../expr/field';
import { literal, type Node, object, type ObjectNode } from '../expr/node';
import { accountAnnotation, externalNameAnnotation } from '../kubernetes/crossplane-kinds';
import { groupKind } from '../kubernetes/manifest';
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
        annotations: object({ [externalNameAnnotation]: name, [accountAnnotation]: account }),
      }),
    tune: (wrapped, manifest) =>
      isWorthWatching(delivery, manifest) ? wrapped : withField(wrapped, ['spec', 'watch'], literal(false)),
  };
}

/**
 * For each namespace that has a watched Object of a kind, the provider caches all of that kind on the target. A Service
 * of the default type is ready once it exists, so no rollout waits for news of it.
 */
function isWorthWatching({ kind, rule, access, watch }: Delivery, manifest: ObjectNode): boolean {
  const isPlainService = groupKind(kind) === 'Service' && field(field(manifest, 'spec'), 'type').kind === 'absent';
  return watch !== undefined || !['manage', 'keep'].includes(access) || !isPlainService || rule.name !== 'Service';
}
