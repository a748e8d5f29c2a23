import type { IConstruct } from 'constructs';
import { EXTERNAL_NAME } from '../composition/annotations';
import { type Carrier, own } from '../composition/model';
import { defaultName, hashedName } from '../composition/names';
import { retainPolicies } from '../composition/native-resource';
import type { Placement } from '../composition/placement';
import type { KindName } from '../crossplane/kind';
import { toNode } from '../expr/facade';
import { typed } from '../expr/field';
import { shapeOf } from '../expr/inspect';
import { ABSENT, call, literal, type Node, object } from '../expr/node';
import type { Operand } from '../expr/types';
import { groupKind } from '../kubernetes/manifest';
import { currentCondition } from '../readiness/conditions';
import type { Rule } from '../readiness/readiness';
import { OBJECT, POLICIES, POLICY_LABEL, readinessSpec } from './object-spec';
import { ProviderConfigTarget } from './provider-config-target';
import type { TargetChoice } from './remote-object-props';
import type { Access } from './target-access';

export interface Delivery {
  readonly key: string;
  readonly kind: KindName;
  readonly rule: Rule;
  readonly target: ProviderConfigTarget | TargetChoice;
  readonly access: Access;
  readonly retain: Operand<boolean>;
  readonly watch: boolean;
  readonly objectNamespace: string | undefined;
}

/** The provider-kubernetes Object that takes a composed manifest to its target. */
export function objectCarrier(scope: IConstruct, placement: Placement, delivery: Delivery, namespace: Node): Carrier {
  const { kind, access, target } = delivery;
  const where = scope.node.path;
  const targets = target instanceof ProviderConfigTarget ? [target] : target.among;
  const chosen =
    target instanceof ProviderConfigTarget
      ? literal(target.name)
      : typed(toNode(target.name), "a target's name", 'string');
  if (targets.length === 0)
    throw new Error(`${where}: target.among is empty. Give it the targets that the name can choose.`);

  const perTarget = (value: (one: ProviderConfigTarget) => string | boolean): Node => {
    const values = targets.map(value);
    if (new Set(values).size === 1) return toNode(values[0]);
    return { kind: 'match', on: chosen, arms: new Map(targets.map((one, index) => [one.name, toNode(values[index])])) };
  };
  // Rights are granted only on the listed targets, and no XR may pick some other provider config.
  const isListed = chosen.kind === 'literal' ? [chosen.value] : shapeOf(chosen)?.enum;
  const configName: Node = isListed?.every((name) => targets.some((one) => one.name === name))
    ? chosen
    : { kind: 'match', on: call('format', chosen), arms: new Map(targets.map((one) => [one.name, literal(one.name)])) };

  const readiness = readinessSpec(delivery.rule, where);
  const updates = access === 'manage' || access === 'keep';
  const spec = {
    providerConfigRef: object({ kind: perTarget((one) => one.configKind), name: configName }),
    managementPolicies:
      access === 'manage' ? retainPolicies(delivery.retain, POLICIES.keep ?? []) : toNode(POLICIES[access]),
    watch: perTarget((one) => one._send(scope, kind, { verbs: access, watch: delivery.watch })),
    readiness: toNode(readiness),
  };
  const labels = toNode({ [POLICY_LABEL]: readiness.policy });
  const home = homeOf(placement, targets, delivery.objectNamespace, where);
  const fullKey = placement.loop ? own('id') : literal(delivery.key);

  return {
    kind: OBJECT,
    writtenAt: ['spec', 'forProvider', 'manifest'],
    reportedAt: ['status', 'atProvider', 'manifest'],
    updates,
    target: chosen,
    // An Object that cannot reach its target keeps its old Ready, and only Synced tells.
    before: [currentCondition('Synced')],
    after: [currentCondition('Ready')],
    wrap(manifest, name) {
      // The provider checks no ownership. With the Object named after what it owns, Crossplane refuses a second claimant.
      const owned = [chosen, literal(groupKind(kind)), namespace.kind === 'absent' ? literal('') : namespace, name];
      const objectName = updates
        ? hashedName(call('format', literal(`${kind.kind}-`), name), owned)
        : defaultName(placement.xr, placement.xrd, delivery.key, fullKey, 63);
      // Left out, the provider would add it in a write that counts against the XR's circuit breaker. It never reads it.
      const annotations = object({ [EXTERNAL_NAME]: name });
      return object({
        apiVersion: literal(OBJECT.apiVersion),
        kind: literal(OBJECT.kind),
        metadata: object({ name: objectName, namespace: home, labels, annotations }),
        spec: object({ ...spec, forProvider: object({ manifest }) }),
      });
    },
  };
}

/** The namespace of the Object itself. */
function homeOf(
  { xrd }: Placement,
  targets: readonly ProviderConfigTarget[],
  given: string | undefined,
  where: string,
): Node {
  if (xrd.scope === 'Namespaced') {
    if (given === undefined) return ABSENT;
    throw new Error(`${where}: a namespaced XR's Objects are in its own namespace. Remove objectNamespace.`);
  }
  const wanted = new Set([given, ...targets.map((one) => one.configNamespace)].filter((name) => name !== undefined));
  const [only = 'default', ...others] = wanted;
  if (others.length === 0) return literal(only);
  throw new Error(
    `${where}: the Object must be in its ProviderConfig's namespace, but that could be ${[...wanted].join(' or ')}. Use one.`,
  );
}
