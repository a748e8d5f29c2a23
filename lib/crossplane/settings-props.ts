import type { DefaultPackage } from './versions';

/** Kubernetes quantities, such as `100m` and `256Mi`. */
export type ResourceAmounts = Readonly<Partial<Record<'cpu' | 'memory' | 'ephemeral-storage', string>>>;

/** The last part of a package's repository, such as `function-go-templating`. */
export type PackageName = DefaultPackage | (string & Record<never, never>);

export interface PackageSettings {
  /**
   * A tag or a digest. On a provider family, it applies to every provider of the family.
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
   * Arguments, each `--flag` or `--flag=value`. Each replaces any argument with the same flag that the library sets.
   *
   * @default - those that the app's constructs need
   */
  readonly args?: readonly string[];

  /** @default - those that the app's constructs need */
  readonly env?: Readonly<Record<string, string>>;

  /** @default - the library's own for a provider, and none for a function */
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
   * A mirror of the default packages, and of what they depend on. An ImageConfig sends Crossplane's pulls there.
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
   * What is installed outside this app. Give `true` for everything, or list any of: Crossplane itself (`core`), its
   * rights to composed kinds (`rbac`), the activation policy (`activation`), and packages by name. Synth leaves those
   * out, and lists what must be provided in `requirements.md`.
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
