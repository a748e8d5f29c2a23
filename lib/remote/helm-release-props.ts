import type { LifecycleOptions } from '../composition/native-resource';
import type { Input, Operand } from '../expr/types';
import type { Readiness } from '../readiness/readiness';
import type { FleetTarget } from './fleet';
import type { ProviderConfigTarget } from './provider-config-target';
import type { RemoteKind, TargetChoice } from './remote-object-props';

/** Where a chart comes from. */
export interface HelmChart {
  /** Such as `https://charts.example.org` or `oci://registry.example.org/charts`. */
  readonly repository: Operand<string>;
  readonly name: Operand<string>;
  /** One exact version, written exactly as in the chart's `Chart.yaml`. */
  readonly version: Operand<string>;

  /**
   * A Secret with a `username` and a `password`, in the Release's namespace on the control plane.
   *
   * @default - none
   */
  readonly pullSecretName?: Operand<string>;
}

/** A Secret that holds a file of values, in the Release's namespace on the control plane. */
export interface HelmValuesSource {
  readonly secretName: Operand<string>;

  /** @default 'values.yaml' */
  readonly key?: string;
}

/** An object that a chart installs, and that must be working. */
export interface HelmWorkload {
  readonly kind: RemoteKind;

  /** @default - the release's name */
  readonly name?: Operand<string>;

  /** @default - the release's namespace */
  readonly namespace?: Operand<string>;

  /** @default - the kind's rule */
  readonly readiness?: Readiness<never>;
}

export interface HelmReleaseProps extends Omit<LifecycleOptions, 'readiness' | 'replaceOnChange' | 'finishFirst'> {
  readonly chart: HelmChart;

  /**
   * The cluster to install on.
   *
   * @default - the control plane, through an in-cluster target named `control-plane`
   */
  readonly target?: ProviderConfigTarget | TargetChoice | FleetTarget;

  /**
   * What Helm calls the release. Any field of the XR's spec that it reads becomes immutable.
   *
   * @default - in a Chart, the id. In a Composition, made from the XR's name, the id and a hash, which differs for each
   *   item of a loop
   */
  readonly name?: Operand<string>;

  /**
   * The namespace to install in. Any field of the XR's spec that it reads becomes immutable.
   *
   * @default - the XR's or the Chart's namespace, or else `default`
   */
  readonly namespace?: Operand<string>;

  /**
   * Whether a missing namespace is created. It is never deleted.
   *
   * @default - true, unless the target's account is limited to namespaces
   */
  readonly createNamespace?: boolean;

  /**
   * The chart's values. Anyone who may read the Release can read them, so a secret is refused here.
   *
   * @default - the chart's own
   */
  readonly values?: Input<Record<string, unknown>>;

  /**
   * In a Composition, values that may hold secrets. They go in a Secret, which the Release refers to. `values` wins
   * over them. Unless an earlier Secret holds it, a `generateSecret()` is stored under its path in these values, so
   * moving it generates a new value.
   *
   * @default - none
   */
  readonly secretValues?: Readonly<Record<string, unknown>>;

  /**
   * Secrets that hold files of values. A later one wins over an earlier one, and `secretValues` wins over all of them.
   *
   * @default - none
   */
  readonly valuesFrom?: readonly HelmValuesSource[];

  /**
   * What must be working for the release to be ready, each under a key of your choice.
   *
   * @default - nothing, so that ready means only that Helm has deployed it
   */
  readonly workloads?: Readonly<Record<string, HelmWorkload>>;

  /**
   * Further kinds that the chart installs, besides those of an ordinary app, such as Deployments and Services. The
   * target's account is given rights to them. `'any'` makes the account an administrator.
   *
   * @default - none
   */
  readonly kinds?: readonly RemoteKind[] | 'any';

  /**
   * The namespace of the Release in the control plane, in a Chart or under a cluster-scoped XR.
   *
   * @default - the target's `configNamespace`, or else the Chart's namespace, or else `default`
   */
  readonly objectNamespace?: string;
}
