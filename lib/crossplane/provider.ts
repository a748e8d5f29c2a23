import { Construct } from 'constructs';
import { parsePackage, shortName } from '../kubernetes/package-reference';
import { Needs } from './needs';
import { Plane } from './plane';
import type { ResourceAmounts } from './settings-props';

export interface ProviderProps {
  /** The package, with its registry and a tag or digest: `xpkg.crossplane.io/crossplane-contrib/provider-sql:v0.16.0`. */
  readonly package: string;

  /** The API groups that it serves. `*.sql.m.crossplane.io` stands for every group with that suffix. */
  readonly groups: readonly string[];

  /**
   * Arguments of its pod, each `--flag` or `--flag=value`.
   *
   * @default - none
   */
  readonly args?: readonly string[];

  /** @default - none */
  readonly env?: Readonly<Record<string, string>>;

  /** @default - none */
  readonly requests?: ResourceAmounts;

  /** @default - none */
  readonly limits?: ResourceAmounts;

  /** @default - none */
  readonly podLabels?: Readonly<Record<string, string>>;

  /**
   * Runs the pod on a ServiceAccount with a fixed name and these annotations, such as a cloud identity's. Give `{}` for
   * the fixed name alone.
   *
   * @default - Crossplane makes an account, whose name changes with the package's version
   */
  readonly serviceAccountAnnotations?: Readonly<Record<string, string>>;
}

const GROUP = /^(\*|[a-z\d]([a-z\d-]*[a-z\d])?)(\.[a-z\d]([a-z\d-]*[a-z\d])?)+$/;

/**
 * Installs any provider package. In `CrossplaneSettings`, name it by the last part of its repository, such as
 * `provider-sql`.
 */
export class Provider extends Construct {
  /** Its account in Crossplane's namespace, if it has `serviceAccountAnnotations`. */
  readonly serviceAccountName: string | undefined;

  constructor(scope: Construct, id: string, props: ProviderProps) {
    super(scope, id);
    const key = shortName(parsePackage(this, props.package));
    const { groups, args, env, requests, limits, podLabels, serviceAccountAnnotations: serviceAccount } = props;
    if (!Array.isArray(groups) || groups.length === 0 || !groups.every((group: string) => GROUP.test(group))) {
      throw new Error(
        `${this.node.path}: groups is ${JSON.stringify(groups)}. List the API groups of the provider's kinds, ` +
          "without versions, such as ['tf.m.upbound.io'] or ['*.sql.m.crossplane.io'].",
      );
    }

    const provider = Needs.of(this).providerPackage(this, key, props.package, props.groups);
    provider.configure(this, { args, env, requests, limits, podLabels, serviceAccount });
    this.serviceAccountName = serviceAccount && provider.runtime.name;
    this.node.addValidation({ validate: () => this.familyClashes(key) });
  }

  /** A family's providers share one tag and one set of pod settings. */
  private familyClashes(key: string): string[] {
    const cloud = /^provider-(?:family-(aws|azure|gcp)$|(aws|azure|gcp)-)/.exec(key)?.slice(1).join('');
    const family = cloud && Plane.of(this).ownerOf(`the ${cloud} providers`);
    if (!family) return [];
    return [
      `${key} belongs to the family that ${family.node.path} installs. Remove this Provider, and name its kinds in ` +
        "that construct's kinds, or its package in CrossplaneSettings.packages.",
    ];
  }
}
