import type { IConstruct } from 'constructs';
import { retainPolicies } from '../composition/native-resource';
import type { Placement } from '../composition/placement';
import type { KindName } from '../crossplane/kind';
import { printCel } from '../expr/cel';
import { assertValid } from '../expr/inspect';
import { toNode } from '../expr/facade';
import { ABSENT, call, literal, type Node, object, type ObjectNode } from '../expr/node';
import type { Operand } from '../expr/types';
import { SUBJECT } from '../readiness/check';
import type { ReadinessRule } from '../readiness/readiness';
import { inspectCel } from '../schema/cel';
import { OBJECT } from './object-kind';
import type { ObjectTarget } from './object-target';
import type { Access } from './target-access';

/** Shows the active policy in `kubectl get objects -L cdk8s-crossplane/readiness`. */
const POLICY_LABEL = 'cdk8s-crossplane/readiness';

const POLICIES: Readonly<Record<Access, readonly string[] | undefined>> = {
  manage: undefined,
  keep: ['Observe', 'Create', 'Update'],
  create: ['Observe', 'Create'],
  update: ['Observe', 'Update'],
  observe: ['Observe'],
};

/** How an object gets to its target. */
export interface Delivery {
  readonly kind: KindName;
  readonly rule: ReadinessRule;
  readonly target: ObjectTarget;
  readonly access: Access;
  readonly retain: Operand<boolean>;
  /** Absent where its author has left the choice to us. */
  readonly watch: boolean | undefined;
  readonly objectNamespace: string | undefined;
}

/** Whether the Object keeps its object as written, so that a second one would fight it. */
export const isOwning = (access: Access) => ['manage', 'keep', 'update'].includes(access);

type ObjectMetadata = Readonly<Record<'name' | 'namespace', Node>> & { readonly annotations?: Node };

/**
 * Records a delivery with its target, and gives the function that wraps a manifest in an Object. In a Composition, the
 * revision is made from that tree, so the order of its fields is a part of the stored format.
 */
export function objectBuilder(scope: IConstruct, { kind, rule, target, access, retain, watch }: Delivery) {
  const readiness = readinessSpec(rule, scope.node.path);
  const labels = toNode({ [POLICY_LABEL]: readiness.policy });
  const spec = {
    providerConfigRef: object({ kind: target.configKind, name: target.configName }),
    managementPolicies: access === 'manage' ? retainPolicies(retain, POLICIES.keep ?? []) : toNode(POLICIES[access]),
    watch: target.each((rights) => rights.send(scope, kind, access, watch ?? true)),
    readiness: toNode(readiness),
  };
  return (manifest: Node, { name, namespace, annotations = ABSENT }: ObjectMetadata): ObjectNode =>
    object({
      apiVersion: literal(OBJECT.apiVersion),
      kind: literal(OBJECT.kind),
      metadata: object({ name, namespace, labels, annotations }),
      spec: object({ ...spec, forProvider: object({ manifest }) }),
    });
}

type Route = Pick<Delivery, 'target' | 'objectNamespace'>;

/** The namespace of a composed Object or Release, which is absent where it is the XR's. */
export function composedHome({ xrd }: Placement, route: Route, where: string): Node {
  if (xrd.scope === 'Cluster') return literal(homeOf(route, 'default', where));
  if (route.objectNamespace === undefined) return ABSENT;
  throw new Error(`${where}: a namespaced XR's Objects are in its own namespace. Remove objectNamespace.`);
}

/** The namespace of an Object or a Release that no XR gives one. */
export function homeOf({ target, objectNamespace }: Route, otherwise: string, where: string): string {
  const wanted = new Set([objectNamespace, ...target.configNamespaces].filter((name) => name !== undefined));
  const [only = otherwise, ...others] = wanted;
  if (others.length === 0) return only;
  const homes = [...new Set(target.configNamespaces)];
  throw new Error(
    homes.length === 1
      ? `${where}: the target's ProviderConfig serves only Objects in ${homes.join()}. Remove objectNamespace.`
      : `${where}: the Object must be in its ProviderConfig's namespace, but that could be ` +
          `${[...wanted].join(' or ')}. Give the targets one configNamespace, and remove objectNamespace.`,
  );
}

/** A rule as an Object's `spec.readiness`. */
function readinessSpec({ policy, checks, cel }: ReadinessRule, where: string): { policy: string; celQuery?: string } {
  if (policy !== 'DeriveFromCelQuery') return { policy };
  if (cel !== undefined) return { policy, celQuery: checked(cel, where) };
  const tree = call('and', ...checks.map(({ holds }) => holds));
  assertValid(tree, where);
  return { policy, celQuery: printCel(tree, SUBJECT, where) };
}

/** Nothing checks a query at admission, and one that is not a bool is never ready and gives no message. */
function checked(query: string, where: string): string {
  const { syntaxError, extensions, variables, isBoolean } = inspectCel(query);
  const unknown = variables.filter((name) => name !== 'object');
  const refuse = (text: string) => new Error(`${where}: the readiness query ${text}`);
  if (syntaxError !== undefined) throw refuse(`is not valid CEL: ${syntaxError}`);
  if (extensions.length > 0)
    throw refuse(`uses ${extensions.join(', ')}, which provider-kubernetes lacks. Use standard CEL.`);
  if (unknown.length > 0) throw refuse(`reads ${unknown.join(', ')}. Its only variable is "object".`);
  if (!isBoolean)
    throw refuse('is not known to be a bool, so it would never be ready. Compare it, as in "... == true".');
  return query;
}
