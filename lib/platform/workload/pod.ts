import type { Container, EnvFromSource, EnvVar, PodSpec, Volume, VolumeMount } from '../../../imports/kubernetes/core';
import {
  and,
  concat,
  type Dependable,
  entries,
  type Expr,
  type Input,
  type ManifestBody,
  map,
  replace,
  str,
  toMap,
  type Xrd,
} from '../../core';
import { type Labels, podLabels, RESTRICTED_CONTAINER, RESTRICTED_POD, SELF_CONTAINED_POD } from '../pods';
import type { WorkloadSpec } from './schema';

type Plain<T> = Omit<ManifestBody<T>, 'metadata'>;
type ListOf<T> = Input<readonly T[] | undefined>;

/** What a feature gives every pod of a Workload: the app's, and those of its migration and its jobs. */
export interface WorkloadPodAdditions {
  /** @default - none */
  readonly env?: ListOf<EnvVar>;
  /** @default - none */
  readonly envFrom?: ListOf<EnvFromSource>;
  /** @default - none */
  readonly volumes?: ListOf<Volume>;
  /** @default - none */
  readonly volumeMounts?: ListOf<VolumeMount>;

  /**
   * Other fields of the pod's spec. Each replaces the Workload's own, and that of an earlier feature.
   *
   * @default - none
   */
  readonly spec?: Plain<Omit<PodSpec, 'containers' | 'volumes'>>;

  /**
   * What must be ready before a pod can run.
   *
   * @default - nothing
   */
  readonly dependsOn?: readonly Dependable[];

  /**
   * Whether the app listens on its port. If not, it has no port, Service or TCP probe.
   *
   * @default true
   */
  readonly listens?: Expr<boolean>;
}

/** The app's pod, for whatever else runs its image. */
export interface WorkloadPod {
  /** The pod's spec, without containers. */
  readonly spec: Plain<Omit<PodSpec, 'containers'>>;
  /** The app's container, without its command, ports and probes. Its `env` has the XR's `env` too. */
  readonly container: Plain<Container>;
  /** What must be ready for the pod to work, such as its data services. */
  readonly dependsOn: readonly Dependable[];
  /** Picks the app's own pods. */
  readonly selector: Labels;
  /** The labels of one part of the Workload. The Service sends requests to the part `app`. */
  labels(component?: string): Labels;
}

/** A Workload's pod, from its spec and from what its features and data services add. */
export class Pod implements WorkloadPod {
  readonly selector: Labels;
  readonly dependsOn: readonly Dependable[];

  constructor(
    private readonly xrd: Pick<Xrd, 'group' | 'kind'>,
    private readonly name: Expr<string>,
    private readonly given: Expr<WorkloadSpec>,
    private readonly additions: readonly WorkloadPodAdditions[],
  ) {
    this.selector = podLabels(xrd, name, 'app').selector;
    this.dependsOn = additions.flatMap((one) => one.dependsOn ?? []);
  }

  labels(component = 'app'): Labels {
    return podLabels(this.xrd, this.name, component).labels;
  }

  // Expressions are built only when read, since one that reaches no output is reported.
  get spec(): WorkloadPod['spec'] {
    const own = { ...SELF_CONTAINED_POD, securityContext: RESTRICTED_POD, volumes: this.all('volumes') };
    return this.additions.reduce<WorkloadPod['spec']>((spec, one) => ({ ...spec, ...one.spec }), own);
  }

  get container(): WorkloadPod['container'] {
    // Kubernetes expands $(NAME) in a variable, and not in one that comes from the app's ConfigMap.
    const own = map(entries(this.given.env), ({ key, value }) => ({ name: key, value: replace(value, '$', '$$') }));
    const byName = toMap(concat(own, this.all('env')), (one) => [one.name, one]);
    return {
      name: 'app',
      image: this.given.image,
      envFrom: this.all('envFrom'),
      env: map(entries(byName), ({ value }) => value),
      ...this.settings,
    };
  }

  /** Left out where no feature can say otherwise. */
  get listens(): Expr<boolean> | undefined {
    const tests = this.additions.flatMap((one) => one.listens ?? []);
    return tests.length === 0 ? undefined : and(...tests);
  }

  /** What every container of the image has, besides its variables. */
  get settings(): Pick<WorkloadPod['container'], 'resources' | 'securityContext' | 'volumeMounts'> {
    const { cpu, memory } = this.given;
    return {
      resources: { requests: { cpu: str`${cpu}`, memory: str`${memory}` }, limits: { memory: str`${memory}` } },
      securityContext: RESTRICTED_CONTAINER,
      volumeMounts: this.all('volumeMounts'),
    };
  }

  /** One of the additions' lists, if any has it. */
  all<TKey extends keyof Items>(key: TKey): Expr<Items[TKey][]> | undefined {
    const lists = this.additions.map((one) => one[key]).filter((list) => list !== undefined);
    return (lists.length > 1 ? concat(...lists) : lists[0]) as unknown as Expr<Items[TKey][]> | undefined;
  }
}

interface Items {
  env: EnvVar;
  envFrom: EnvFromSource;
  volumes: Volume;
  volumeMounts: VolumeMount;
}
