import type { Construct } from 'constructs';
import type { z } from 'zod';
import { Composition, Xrd } from '../../core';
import type { NoFields } from '../data-service/engine';
import { Destination } from '../destination';
import { placements, type PlatformApiProps, targetField, withFields } from '../platform-api';
import { composeWorkload } from './compose';
import type { AnyFeature, Fields, FieldsOf, ResourcesOf, Spec, Status, WorkloadParts } from './feature';
import { Pod } from './pod';
import { releaseOf } from './release';
import { dataFields, dataRules, workloadFields, workloadRules, workloadStatus } from './schema';
import { type DataServiceKind, wireDataServices } from './wiring';

export interface WorkloadXrdProps<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
  TFeatures extends readonly AnyFeature[] = [],
> extends PlatformApiProps {
  /** @default 'Workload' */
  readonly kind?: string;

  /**
   * The data service API whose XRs a Workload can name in `dataServiceRef` and `bindings`. Given several,
   * `dataServiceRef` names an XR of the first.
   *
   * @default - none, and the spec has neither field
   */
  readonly dataService?: DataServiceKind | readonly DataServiceKind[];

  /**
   * The optional features that Workloads can use: any of `workloadFeatures`, and features of your own.
   *
   * @default - none
   */
  readonly features?: TFeatures;

  /**
   * Your own fields of the spec.
   *
   * @default - none
   */
  readonly fields?: TFields;

  /**
   * Your own fields of the status.
   *
   * @default - none
   */
  readonly statusFields?: TStatusFields;

  /**
   * Patches or adds resources. It is called once for each composition, after the features, and gets their resources too.
   *
   * @default - no changes
   */
  readonly extend?: (
    workload: NoInfer<
      WorkloadParts<TFields & FieldsOf<TFeatures, 'fields'>, TStatusFields & FieldsOf<TFeatures, 'statusFields'>> &
        ResourcesOf<TFeatures>
    >,
  ) => void;
}

/** An API for long-running applications: a Deployment, its Service and its config, in the control plane or on a target. */
export class WorkloadXrd<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
  const TFeatures extends readonly AnyFeature[] = [],
> extends Xrd<
  Spec<TFields & FieldsOf<TFeatures, 'fields'>>,
  Status<TStatusFields & FieldsOf<TFeatures, 'statusFields'>>
> {
  private fallback?: string;

  constructor(scope: Construct, id: string, props: WorkloadXrdProps<TFields, TStatusFields, TFeatures>) {
    const where = `${scope.node.path}/${id}`;
    const { kind = 'Workload', targets = [], compositionPrefix = kind.toLowerCase() } = props;
    const [main, ...others] = new Set([props.dataService ?? []].flat());
    const data = main && dataFields([main, ...others].map((one) => one.kind));
    const features = checkedFeatures(props.features ?? [], where);
    const ours = { ...workloadFields, ...data, ...targetField(props, where) } as Fields;
    const spec = withFields(ours, addedFields(features, props, 'fields', where), where);

    super(scope, id, {
      ...props,
      kind,
      spec: spec as never,
      status: withFields(workloadStatus, addedFields(features, props, 'statusFields', where), where) as never,
      rules: [
        ...workloadRules,
        ...(data ? dataRules : []),
        ...features.flatMap((one) => one.rules?.(features.flatMap(({ fields = {} }) => Object.keys(fields))) ?? []),
        ...(props.rules ?? []),
      ],
      printerColumns: [
        { name: 'TARGET', jsonPath: '.status.target' },
        { name: 'CONNECTED', jsonPath: '.status.connected' },
        { name: 'IMAGE', jsonPath: '.spec.image', priority: 1 },
        ...(props.printerColumns ?? []),
      ],
    });

    for (const placement of placements(props, where)) {
      const made = new Composition(this, placement, { xrd: this, name: `${compositionPrefix}-${placement}` });
      this.fallback = made.name;
      const composition = made as unknown as Composition<Spec<NoFields>, Status<NoFields>>;
      const { xr } = composition;
      const target = placement === 'remote' ? { among: targets, name: xr.spec.target } : undefined;
      const destination = new Destination(composition, target);
      const wiring = main && wireDataServices(composition, destination, xr.spec, [main, ...others]);
      const additions = features.flatMap((one) => one.pod?.({ composition, xr, destination } as never) ?? []);
      const pod = new Pod(this, xr.metadata.name, xr.spec, wiring ? [...additions, wiring] : additions);

      const resources = composeWorkload(destination, xr.metadata.name, xr.spec, pod);
      const { config, deployment } = resources;
      // The Deployment waits for its data services by reading them.
      for (const dependency of additions.flatMap((one) => one.dependsOn ?? [])) deployment.addDependency(dependency);
      if (wiring) deployment.restartOn(wiring.secretVersions);
      composition.status({ connected: wiring?.connected ?? false, target: destination.name });

      const parts = { ...resources, composition, xr, destination, pod, release: releaseOf(config, deployment) };
      const added = features.map((one) => one.extend?.(parts as never));
      props.extend?.(Object.assign({}, ...added, parts) as never);
    }
  }

  protected override fallbackComposition(): string | undefined {
    return this.fallback;
  }
}

function checkedFeatures(features: readonly AnyFeature[], where: string): readonly AnyFeature[] {
  const index = features.findIndex((one) => typeof one !== 'object');
  if (index < 0) return features;
  throw new Error(
    `${where}: features[${index}] is not a feature. Call its function, as in workloadFeatures.command().`,
  );
}

/** The fields of the features and the team's own, of which no two may have one name. */
function addedFields(
  features: readonly AnyFeature[],
  own: Pick<AnyFeature, 'fields' | 'statusFields'>,
  key: 'fields' | 'statusFields',
  where: string,
): z.ZodRawShape {
  const owners = new Map<string, string>();
  const sources = [...features.map((one, index) => [`features[${index}]`, one] as const), [key, own] as const];
  for (const [source, { [key]: fields = {} }] of sources) {
    for (const name of Object.keys(fields)) {
      const first = owners.get(name);
      if (first) throw new Error(`${where}: both ${first} and ${source} add the field "${name}". Remove one of them.`);
      owners.set(name, source);
    }
  }
  return Object.fromEntries(sources.flatMap(([, one]) => Object.entries(one[key] ?? {})));
}
