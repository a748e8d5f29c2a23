import { Construct } from 'constructs';
import { dnsLabel } from '../../kubernetes/names';
import { ClusterObject } from '../manifest-object';
import type { KindName } from '../kind';
import { Needs } from '../needs';
import { Plane } from '../plane';
import type { RuntimeSettings } from '../runtime';
import { REQUESTS } from '../tuning';
import { type Cloud, cloudProviderOf } from './cloud';

/** The value of a managed resource's `spec.providerConfigRef`. */
export interface ProviderConfigRef {
  readonly kind: 'ClusterProviderConfig';
  readonly name: string;
}

/** One account of a cloud: a provider family, which stands for its `default` config, or the result of `addConfig()`. */
export interface CloudProviderConfig {
  readonly ref: ProviderConfigRef;
}

export interface ProviderFamilyProps {
  /**
   * Kinds to install and activate besides those that compositions use, such as kinds written directly in a Chart.
   *
   * @default - none
   */
  readonly kinds?: readonly KindName[];
}

/** What a cloud makes of one config's props. */
type Describe<TConfig> = (scope: Construct, config: TConfig) => { spec: object; pod?: RuntimeSettings };

/** A cloud's providers. It installs one for each service whose kinds the control plane uses, all at one version. */
export abstract class ProviderFamily<TConfig> extends Construct implements CloudProviderConfig {
  /** The config named `default`, which a managed resource uses unless it names another. */
  readonly ref: ProviderConfigRef;
  /** The account, in Crossplane's namespace, on which every provider of the family runs. Bind the cloud identity to it. */
  readonly serviceAccountName: string;

  private readonly cloud: Cloud;
  private readonly describe: Describe<TConfig>;

  /** @internal */
  protected constructor(
    scope: Construct,
    id: string,
    props: TConfig & ProviderFamilyProps,
    cloud: Cloud,
    describe: Describe<TConfig>,
  ) {
    super(scope, id);
    this.cloud = cloud;
    this.describe = describe;
    Plane.of(this).claim(`the ${cloud} providers`, this, 'For another account, call addConfig() on that one.');

    const needs = Needs.of(this);
    const family = needs.provider(this, `provider-family-${cloud}`);
    family.configure(this, { requests: REQUESTS.cloudProvider, serviceAccount: {} });
    this.serviceAccountName = family.runtime.name;
    this.ref = this.addConfig('default', props).ref;

    needs.onManagedKind(this, (kind, user) => {
      const provider = cloudProviderOf(kind);
      if (provider?.cloud === cloud) needs.familyMember(user, family, provider.key);
    });
    for (const kind of props.kinds ?? []) {
      if (cloudProviderOf(kind)?.cloud !== cloud) {
        throw new Error(
          `${this.node.path}: ${kind.kind} (${kind.apiVersion}) is not a kind of ${cloud}. Remove it from kinds.`,
        );
      }
      needs.use(this, { ...kind, category: 'managed' });
    }
  }

  /** The namespace of that account. A `CrossplaneSettings` that is created later can change it, so read it last. */
  get namespace(): string {
    return Needs.of(this).namespace;
  }

  /** Adds a config for another account. A managed resource chooses it with `providerConfigRef: config.ref`. */
  addConfig(name: string, config: TConfig): CloudProviderConfig {
    if (this.node.tryFindChild(dnsLabel(this, "a config's name", name))) {
      throw new Error(`${this.node.path}: there is already a config named "${name}". Choose another name.`);
    }
    const { spec, pod = {} } = this.describe(this, config);
    const kind = 'ClusterProviderConfig';
    new ClusterObject(this, name, { apiVersion: `${this.cloud}.m.upbound.io/v1beta1`, kind, metadata: { name }, spec });
    // The account's annotations name one identity. Further configs name theirs in their spec.
    const settings = name === 'default' ? pod : { podLabels: pod.podLabels };
    Needs.of(this).provider(this, `provider-family-${this.cloud}`).configure(this, settings);
    return { ref: { kind, name } };
  }
}
