import type { Construct } from 'constructs';
import { Composition } from '../composition/composition';
import { entriesOf, entryOf } from '../composition/dependable';
import { Secret } from '../composition/k8s';
import { lookUpByName } from '../composition/look-up';
import { allEntries, originOf, type ResourceEntry } from '../composition/model';
import { NativeResource } from '../composition/native-resource';
import type { Placement } from '../composition/placement';
import { isRemovedFrom } from '../composition/removed';
import type { ComposedResource } from '../composition/resource';
import { isSecretKind } from '../composition/secrets';
import { encode } from '../composition/stored/digest';
import { givenName } from '../composition/stored/names';
import { checkSecretKey } from '../crossplane/secret-key-ref';
import { addValidation } from '../crossplane/validation';
import { get, isPresent } from '../expr';
import { expr, toNode } from '../expr/facade';
import { field, typed } from '../expr/field';
import { assertValid, describe, freeRefs } from '../expr/inspect';
import { ABSENT, literalText, type Node } from '../expr/node';
import { SUBDOMAIN_NAME } from '../kubernetes/names';
import { check } from '../readiness/check';
import { Readiness } from '../readiness/readiness';
import { orderDeletion } from './deletion-order';
import { type ConfigKind, configKindOf, type Sender } from './object-kind';
import type { RunTimeConfig } from './run-time-config';
import { identitySpec } from './target-credentials';
import type { ComposedTargetProps } from './target-props';

/** Providers copy a config's name into a label. */
const CONFIG_NAME = { ...SUBDOMAIN_NAME, maxLength: 63 };

/** Within one pass Crossplane lets go of a Usage at once, so only the deletion of a whole XR has an order. */
const UNORDERED_DELETION =
  'Crossplane would then delete the cluster and the objects on it in no order. ' +
  'Make the cluster an XR of its own, and compose that XR.';

/** Names the account of a target in a Composition, where the config's name is not known at synth. */
export function accountNameOf(target: Construct, { previousKeys = [] }: ComposedTargetProps): string {
  const { name } = Composition.of(target);
  // The name is in each Object, where a new one would run its Job again.
  const [firstKey = target.node.id] = previousKeys;
  return `${name}-${firstKey.toLowerCase().replace(/[^a-z0-9]+/g, '-')}`.replace(/-$/, '');
}

/** The provider configs of a target in a Composition, and the Usages that keep its cluster until they are gone. */
export class ComposedConfigs {
  readonly kind: ConfigKind;

  private readonly spec: object;
  private readonly previousKeys: readonly string[];
  private readonly config: ComposedResource;
  private helmConfig?: ComposedResource;

  constructor(
    private readonly target: Construct,
    private readonly placement: Placement,
    props: ComposedTargetProps,
  ) {
    const { id, path } = target.node;
    this.checkProps(props);
    this.previousKeys = props.previousKeys ?? [];
    this.kind = placement.xrd.scope === 'Namespaced' ? 'ProviderConfig' : 'ClusterProviderConfig';

    const { key = 'kubeconfig' } = props.kubeconfig;
    const name = typed(toNode(props.kubeconfig.secretName), "a Secret's name", 'string');
    assertValid(name, path);
    checkSecretKey(target, 'kubeconfig', { secretName: literalText(name) ?? 'computed', key });
    const writers = this.writersOf(name);
    const passing = writers.find((entry) => !isLasting(entry));
    if (passing)
      this.refuse(
        `its Secret comes from ${passing.where}, which can be deleted while the XR stays. ${UNORDERED_DELETION}`,
      );
    const namespace = this.secretNamespace(toNode(props.kubeconfig.namespace), writers);
    const secretRef = { namespace: expr<string>(namespace), name: expr<string>(name), key };
    this.spec = { credentials: { source: 'Secret', secretRef }, identity: identitySpec(target, props.identity) };

    const hasKey = check<{ data: Record<string, string> }>(
      ({ data }) => isPresent(get(data, key)),
      `it has no key "${key}"`,
    );
    const secret = lookUpByName(target, `${id}-kubeconfig`, Secret, {
      name: secretRef.name,
      namespace: secretRef.namespace,
      readiness: Readiness._from([hasKey]),
    });

    const given = props.name === undefined ? ABSENT : givenName(toNode(props.name), CONFIG_NAME);
    this.config = this.compose('provider-kubernetes', given);
    const config = entryOf(this.config, path) as ResourceEntry;
    const awaited = (props.dependsOn ?? []).flatMap((one) => entriesOf(one, path));
    config.dependsOn.push(...new Set([...writers, ...awaited, entryOf(secret, path)]));
    orderDeletion(target, config);
    addValidation(target, () =>
      this.writersOf(name)
        .filter((writer) => !writers.includes(writer))
        .map(
          (late) =>
            `its Secret is written by ${late.where}, which comes after it, so the Secret could be deleted while it ` +
            'is still needed. Create the target after that resource.',
        ),
    );
  }

  get name(): Node {
    return toNode(this.config.name);
  }

  of(sender: Sender): RunTimeConfig {
    const config = sender === 'provider-helm' ? this.helm() : this.config;
    return {
      kind: this.kind,
      name: this.name,
      order: (user, needsConfigToGo) => user.addDependency(config, { orderDeletion: needsConfigToGo }),
    };
  }

  /** It comes after the first config and goes before it, and so shares all that the first waits for and keeps. */
  private helm(): ComposedResource {
    if (!this.helmConfig) {
      this.helmConfig = this.compose('provider-helm', this.name);
      this.helmConfig.addDependency(this.config, { orderDeletion: true });
    }
    return this.helmConfig;
  }

  private compose(sender: Sender, name: Node): ComposedResource {
    const keyFrom = (id: string) => (sender === 'provider-helm' ? `${id}-helm` : id);
    const options = { previousKeys: this.previousKeys.map(keyFrom) };
    const body = { metadata: { name: expr(name) }, spec: this.spec };
    return new NativeResource(
      this.target,
      keyFrom(this.target.node.id),
      configKindOf(sender, this.kind),
      body,
      options,
    );
  }

  /** The resources that a Secret's name is read from, and those that write a Secret under the very same name. */
  private writersOf(name: Node): ResourceEntry[] {
    const resources = allEntries(this.placement.model.entries).filter((entry) => entry.type === 'resource');
    const read = readBy(name);
    return resources
      .filter((entry) => read.includes(entry) || isSame(secretWrittenBy(entry).name, name))
      .filter(({ owner }) => !isRemovedFrom(this.placement.composition, owner));
  }

  private secretNamespace(given: Node, writers: readonly ResourceEntry[]): Node {
    if (this.kind === 'ProviderConfig') {
      const own = field(field(this.placement.xr, 'metadata'), 'namespace');
      if (given.kind === 'absent' || isSame(given, own)) return own;
      this.refuse(
        `a namespaced XR's target reads its Secret in the XR's namespace, not in ${describe(given)}. Remove kubeconfig.namespace.`,
      );
    }
    const known = [given, ...writers.map((entry) => secretWrittenBy(entry).namespace)];
    return (
      known.find(({ kind }) => kind !== 'absent') ??
      this.refuse('a cluster-scoped XR has no namespace to find the Secret in. Set kubeconfig.namespace.')
    );
  }

  private checkProps({ kubeconfig, inCluster, configNamespace, identity }: Partial<ComposedTargetProps>): void {
    if (this.placement.loop)
      this.refuse(
        `a target cannot be made in a loop, since its item can be removed while the XR stays. ${UNORDERED_DELETION}`,
      );
    if (!kubeconfig || (inCluster as boolean | undefined)) {
      this.refuse('in a Composition, give kubeconfig: { secretName }. An in-cluster target belongs in a Chart.');
    }
    if ((configNamespace as string | undefined) !== undefined) {
      this.refuse("in a Composition, the XR's scope decides where the config is. Remove configNamespace.");
    }
    if (identity?.credentials && identity.credentials.namespace === undefined) {
      this.refuse('in a Composition, identity.credentials needs its namespace. Set identity.credentials.namespace.');
    }
  }

  private refuse(problem: string): never {
    throw new Error(`${this.target.node.path}: ${problem}`);
  }
}

/** Whether a resource stays for as long as its XR does. */
function isLasting({ loop, when, replaceOnChange }: ResourceEntry): boolean {
  return !loop && !when && !replaceOnChange;
}

function readBy(tree: Node): ResourceEntry[] {
  const entries = freeRefs(tree).map(({ root }) => originOf(root)?.entry);
  return entries.filter((entry) => entry?.type === 'resource');
}

const isSame = (one: Node, other: Node) => encode(one) === encode(other);

/** The Secret in the control plane that a resource is, or writes its connection details to. */
function secretWrittenBy(entry: ResourceEntry): { name: Node; namespace: Node } {
  if (entry.carrier) return { name: ABSENT, namespace: ABSENT };
  if (isSecretKind(entry.kind)) return entry;
  const to = field(field(entry.body, 'spec'), 'writeConnectionSecretToRef');
  const namespace = entry.kind.scope === 'Cluster' ? field(to, 'namespace') : entry.namespace;
  const name = field(to, 'name');
  return { name: name.kind === 'invalid' ? ABSENT : name, namespace };
}
