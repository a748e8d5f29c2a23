import { Construct, type IConstruct } from 'constructs';
import { entryOf } from '../composition/dependable';
import { lookUpByName } from '../composition/look-up';
import { originOf, type ResourceEntry, treesOf } from '../composition/model';
import { findPlacement, placementOf } from '../composition/placement';
import { freezeFields } from '../composition/resource-entry';
import { addUsageOf } from '../composition/usage';
import { eq, not } from '../expr';
import { expr, toNode } from '../expr/facade';
import { freeRefs } from '../expr/inspect';
import { ABSENT, type Node, ref } from '../expr/node';
import type { Input } from '../expr/types';
import type { ObjectManifest } from '../kubernetes/manifest';
import { dnsLabel } from '../kubernetes/names';
import { check } from '../readiness/check';
import { Readiness } from '../readiness/readiness';
import { configKindOf, type Sender } from './object-kind';
import type { RunTimeConfig } from './run-time-config';
import type { TargetAccount } from './target-props';
import { TargetRights } from './target-rights';

export interface FleetProps {
  /**
   * Names the folder under `targets/` that lists the rights.
   *
   * @default - the construct's id
   */
  readonly name?: string;

  /**
   * Which configs an XR can name: those of its own namespace, or the shared ones.
   *
   * @default 'ProviderConfig'
   */
  readonly configKind?: 'ClusterProviderConfig' | 'ProviderConfig';

  /**
   * Whether changes on the clusters are seen at once, rather than at the next poll.
   *
   * @default - true, unless the account is limited to namespaces
   */
  readonly watch?: boolean;

  /**
   * The account whose rights are written to `targets/`. Give `false` to have none written.
   *
   * @default - a ServiceAccount with cluster-wide rights to just the kinds that are sent
   */
  readonly account?: TargetAccount | false;
}

/**
 * Clusters that are not known at synth. It lets an XR name any provider config of one kind, through a `FleetTarget`,
 * and writes the rights that each of them needs to `<outdir>/targets/<name>/`.
 */
export class Fleet extends Construct {
  readonly name: string;
  readonly configKind: 'ClusterProviderConfig' | 'ProviderConfig';
  /** @internal */
  readonly _rights: TargetRights;

  constructor(scope: Construct, id: string, props: FleetProps = {}) {
    super(scope, id);
    if (findPlacement(this)) {
      throw new Error(
        `${this.node.path}: a Fleet belongs in a Chart. ` +
          'In a Composition, choose one of its clusters with a FleetTarget.',
      );
    }
    this.name = dnsLabel(this, 'the name (props.name, or else the id)', props.name ?? id);
    this.configKind = props.configKind ?? 'ProviderConfig';
    this._rights = new TargetRights(this, { name: this.name, account: props.account ?? {}, watch: props.watch });
    this._rights.install(this, 'provider-kubernetes');
  }

  /** The manifests that synth writes to `targets/<name>/`, for a snapshot test. */
  accessManifests(): ObjectManifest[] {
    return this._rights.manifests();
  }
}

export interface FleetTargetProps {
  readonly fleet: Fleet;

  /**
   * The name of a provider config, from the XR or from a look-up. The fields of the XR that lead to it become
   * immutable. While it is absent, what is sent there waits.
   */
  readonly name: Input<string | undefined>;
}

/** With the provider's own identity, a config would let an XR write to the control plane. */
const isElsewhere = check<{ spec: { credentials: { source: string } } }>(
  ({ spec }) => not(eq(spec.credentials.source, 'InjectedIdentity')),
  'it reaches the control plane itself, which is no part of a fleet',
);

/**
 * The cluster of a `Fleet` that an XR names. Objects that are sent there wait for its provider config, and that config
 * is not deleted before they are.
 */
export class FleetTarget extends Construct {
  /** @internal */
  readonly _rights: TargetRights;

  private readonly fleet: Fleet;
  private readonly wanted: Node;
  private readonly configs = new Map<Sender, RunTimeConfig>();

  constructor(scope: Construct, id: string, { fleet, name }: FleetTargetProps) {
    super(scope, id);
    const placement = placementOf(this);
    if (placement.xrd.scope === 'Cluster' && fleet.configKind === 'ProviderConfig') {
      throw new Error(
        `${this.node.path}: a cluster-scoped XR has no namespace to find a ProviderConfig in. ` +
          `Set configKind to 'ClusterProviderConfig' in ${fleet.node.path}.`,
      );
    }
    fleet._rights.requireSamePlane(this);
    this.fleet = fleet;
    this._rights = fleet._rights;
    this.wanted = toNode(name);
    // An Object that is pointed at another cluster leaves its object on the first.
    freezeFields(withLookUps(this.wanted), placement);
  }

  /**
   * Records that `scope` reaches this through a provider, and gives that provider's config.
   *
   * @internal
   */
  _use(scope: IConstruct, sender: Sender): RunTimeConfig {
    if (sender === 'provider-helm') this._rights.install(scope, sender);
    const config = this.configs.get(sender) ?? this.find(sender);
    this.configs.set(sender, config);
    return config;
  }

  private find(sender: Sender): RunTimeConfig {
    const key = this.node.id + (sender === 'provider-helm' ? '-helm' : '');
    const kind = configKindOf(sender, this.fleet.configKind);
    const readiness = Readiness._from([isElsewhere], 'fleet-config');
    const { root } = lookUpByName(this, key, kind, { name: expr<string>(this.wanted), readiness });
    const name = ref(root, ['metadata', 'name'], 'waits', { type: 'string' });
    return {
      kind: this.fleet.configKind,
      name,
      order: (user, needsConfigToGo) => {
        if (!needsConfigToGo) return;
        const entry = entryOf(user, user.node.path) as ResourceEntry;
        addUsageOf(user, placementOf(user), entry, { key, kind, name, namespace: ABSENT });
      },
    };
  }
}

/** A tree, and those that decide what the look-ups in it find. */
function withLookUps(tree: Node): Node[] {
  const origins = freeRefs(tree).map(({ root }) => originOf(root));
  return [tree, ...origins.flatMap((one) => (one?.part === 'found' ? treesOf(one.entry).flatMap(withLookUps) : []))];
}
