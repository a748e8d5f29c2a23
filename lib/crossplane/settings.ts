import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { dnsLabel } from '../kubernetes/names';
import { Needs } from './needs';
import { parsePackage, printPackage } from './package-reference';
import { Plane } from './plane';
import { byFlag, type ResourceAmounts } from './runtime';
import { type DefaultPackage, PACKAGE_VERSIONS, REGISTRY } from './versions';

/** The last part of a package's repository, such as `function-go-templating`. */
export type PackageName = DefaultPackage | (string & Record<never, never>);

export interface PackageSettings {
  /**
   * A tag or a digest. On a provider family, it moves every provider of the family.
   *
   * @default - the version that this library is tested with
   */
  readonly version?: string;

  /**
   * The whole OCI reference, for a fork.
   *
   * @default - from `registry`, the package's name and `version`
   */
  readonly package?: string;

  /**
   * The name of the Function or Provider object. Set it to use one that is installed under another name.
   *
   * @default - the last part of the repository
   */
  readonly name?: string;

  /**
   * Arguments, each `--flag` or `--flag=value`. One replaces the derived argument with the same flag.
   *
   * @default - those derived from use
   */
  readonly args?: readonly string[];

  /** @default - those derived from use */
  readonly env?: Readonly<Record<string, string>>;

  /** @default - a provider's are set, and a function has none */
  readonly requests?: ResourceAmounts;

  /** @default - none */
  readonly limits?: ResourceAmounts;

  /**
   * Runs the pod on a ServiceAccount with a fixed name and these annotations, such as a cloud identity's.
   *
   * @default - none
   */
  readonly serviceAccountAnnotations?: Readonly<Record<string, string>>;
}

export interface CrossplaneSettingsProps {
  /**
   * Where Crossplane runs.
   *
   * @default 'crossplane-system'
   */
  readonly namespace?: string;

  /**
   * A mirror of the default packages.
   *
   * @default 'xpkg.crossplane.io/crossplane-contrib'
   */
  readonly registry?: string;

  /**
   * Secrets in Crossplane's namespace with which packages are pulled.
   *
   * @default - none
   */
  readonly pullSecrets?: readonly string[];

  /**
   * Changes to the packages that are installed. Naming one here does not install it.
   *
   * @default - none
   */
  readonly packages?: Readonly<Partial<Record<PackageName, PackageSettings>>>;

  /**
   * What somebody else installs: everything, or some of Crossplane itself (`core`), its rights to composed kinds
   * (`rbac`), the activation policy (`activation`) and packages. Synth leaves those out, and lists what they must
   * provide in `requirements.md`.
   *
   * @default - nothing
   */
  readonly managedElsewhere?: boolean | readonly ('core' | 'rbac' | 'activation' | PackageName)[];

  /**
   * Further managed kinds to activate, as `<plural>.<group>`, with an optional leading `*`. Kinds that this library's
   * constructs use are activated without it.
   *
   * @default - none
   */
  readonly activate?: readonly string[];
}

/** Adjusts what is derived for a control plane. It has the same effect wherever in that plane it is written. */
export class CrossplaneSettings extends Construct {
  constructor(scope: Construct, id: string, props: CrossplaneSettingsProps) {
    super(scope, id);
    Plane.of(this).claim('a CrossplaneSettings', this, 'Merge the two.');
    if (props.namespace !== undefined) dnsLabel(this, 'namespace', props.namespace);
    for (const [key, pkg = {}] of Object.entries(props.packages ?? {})) {
      const repository = `${props.registry ?? REGISTRY}/${key}`;
      parsePackage(this, pkg.package ?? printPackage({ repository, version: pkg.version ?? 'v1' }));
      byFlag(this, pkg.args);
    }
    if (props.registry !== undefined) parsePackage(this, `${props.registry}/provider-kubernetes:v1`);

    const needs = Needs.of(this);
    needs.adopt(props);
    if (props.activate && scope.node.scopes.some((parent) => Chart.isChart(parent))) needs.activateFrom(this);
    this.node.addValidation({
      validate: () => {
        const packages = [...new Set([...Object.keys(PACKAGE_VERSIONS), ...needs.packages.map(({ key }) => key)])];
        const parts = typeof props.managedElsewhere === 'object' ? props.managedElsewhere : [];
        return [
          ...unknown('packages', Object.keys(props.packages ?? {}), packages),
          ...unknown('managedElsewhere', parts, ['core', 'rbac', 'activation', ...packages]),
        ];
      },
    });
  }
}

function unknown(prop: string, given: readonly string[], known: readonly string[]): string[] {
  return given
    .filter((name) => !known.includes(name))
    .map((name) => `${prop} names "${name}", which this control plane does not use. Choose from ${known.join(', ')}.`);
}
