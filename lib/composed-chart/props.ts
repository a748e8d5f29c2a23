import type { Chart } from 'cdk8s';
import type { LifecycleOptions, ResourceOptions } from '../composition/native-resource';
import type { Kind } from '../crossplane/kind';
import type { Operand, SecretText } from '../expr/types';
import type { Readiness } from '../readiness/readiness';
import type { RemoteObjectProps } from '../remote/remote-object-props';

/**
 * Makes markers, which are plain strings and numbers that you give to cdk8s constructs in place of expressions. In the
 * output, each is replaced by its expression. Pass a marker on or join it to text, but do not inspect or change it.
 */
export interface ChartMarkers {
  /** A marker for text. The marker of a secret may end up only in a Secret's data. */
  readonly text: (value: Operand<string | SecretText>) => string;

  /** A marker for a whole number. */
  readonly integer: (value: Operand<number>) => number;

  /** A marker for a name of up to 30 characters that is different for each XR, such as for a Helm release. */
  readonly name: string;
}

/** The options of one object of a `ComposedChart`. */
export interface ChartObjectOptions
  extends Omit<ResourceOptions, 'readiness'>, Pick<RemoteObjectProps, 'createOnly' | 'updateOnly' | 'watch'> {
  /**
   * The resource's key. On a target, `remote-` is put before it.
   *
   * @default - the ComposedChart's id and the object's, joined by dots
   */
  readonly key?: string;

  /**
   * What it means for the object to be working.
   *
   * @default - the kind's rule; a kind that has none must be given one
   */
  readonly readiness?: Readiness<never>;
}

export interface ComposedChartProps
  extends
    Pick<LifecycleOptions, 'when' | 'dependsOn' | 'updateAfter' | 'orderDeletion'>,
    Pick<RemoteObjectProps, 'objectNamespace'> {
  /** Adds constructs to the chart. It is called several times, with different markers, so it must do nothing else. */
  readonly build: (chart: Chart, markers: ChartMarkers) => unknown;

  /**
   * The cluster that the objects go to.
   *
   * @default - the control plane
   */
  readonly target?: RemoteObjectProps['target'];

  /**
   * The namespace of the objects that name none. `chart.namespace` is a marker for it.
   *
   * @default - the XR's namespace
   */
  readonly namespace?: Operand<string>;

  /**
   * The kinds of the objects that are not built in.
   *
   * @default - none
   */
  readonly kinds?: readonly Kind[];

  /**
   * Options for single objects, by id, such as `web` or `web/Service`.
   *
   * @default - none
   */
  readonly objects?: Readonly<Record<string, ChartObjectOptions>>;

  /**
   * The ids that the ComposedChart had before, the oldest first. Existing XRs keep their keys and names, and every XR's
   * selectors and `name` marker are made from the oldest id.
   *
   * @default - none
   */
  readonly previousKeys?: readonly string[];

  /**
   * Allows names that are the same for every XR. Use it where each XR has a namespace or a cluster to itself.
   *
   * @default false
   */
  readonly allowFixedNames?: boolean;
}
