import type { Construct } from 'constructs';
import type { z } from 'zod';
import { Composition, type Expr, type Xr, Xrd } from '../../core';
import type { NoFields } from '../data-service/engine';
import { Destination } from '../destination';
import { placements, type PlatformApiProps, type TargetField, targetField, withFields } from '../platform-api';
import { composeWorkload, type WorkloadResources } from './compose';
import { dataFields, dataRules, workloadFields, workloadRules, workloadStatus } from './schema';
import { type DataServiceKind, wireDataServices } from './wiring';

type Fields = typeof workloadFields & ReturnType<typeof dataFields> & { target: TargetField };
type Spec<TFields extends z.ZodRawShape> = z.ZodObject<Fields & TFields>;
type Status<TStatusFields extends z.ZodRawShape> = z.ZodObject<typeof workloadStatus & TStatusFields>;

/** One composition of a Workload, as `extend` gets it. */
export interface WorkloadParts<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
> extends WorkloadResources {
  readonly composition: Composition<Spec<TFields>, Status<TStatusFields>>;
  readonly xr: Expr<Xr<Spec<TFields>>>;
  /** Adds resources beside the workload, wherever that is. */
  readonly destination: Destination;
}

export interface WorkloadXrdProps<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
> extends PlatformApiProps {
  /** @default 'Workload' */
  readonly kind?: string;

  /**
   * The API that `dataServiceRef` and `bindings` name XRs of. Given several, `dataServiceRef` names an XR of the first.
   *
   * @default - none, and the spec has neither field
   */
  readonly dataService?: DataServiceKind | readonly DataServiceKind[];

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
   * Patches or adds resources. It is called once for each composition.
   *
   * @default - no changes
   */
  readonly extend?: (workload: NoInfer<WorkloadParts<TFields, TStatusFields>>) => void;
}

/** An API for long-running applications: a Deployment, its Service and its config, in the control plane or on a target. */
export class WorkloadXrd<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
> extends Xrd<Spec<TFields>, Status<TStatusFields>> {
  private fallback?: string;

  constructor(scope: Construct, id: string, props: WorkloadXrdProps<TFields, TStatusFields>) {
    const where = `${scope.node.path}/${id}`;
    const { kind = 'Workload', targets = [], compositionPrefix = kind.toLowerCase() } = props;
    const [main, ...others] = new Set([props.dataService ?? []].flat());
    const data = main && dataFields([main, ...others].map((one) => one.kind));

    super(scope, id, {
      ...props,
      kind,
      spec: withFields({ ...workloadFields, ...data, ...targetField(props, where) } as Fields, props.fields, where),
      status: withFields(workloadStatus, props.statusFields, where),
      rules: [...workloadRules, ...(data ? dataRules : []), ...(props.rules ?? [])],
      printerColumns: [
        { name: 'TARGET', jsonPath: '.status.target' },
        { name: 'CONNECTED', jsonPath: '.status.connected' },
        { name: 'IMAGE', jsonPath: '.spec.image', priority: 1 },
        ...(props.printerColumns ?? []),
      ],
    });

    for (const placement of placements(props, where)) {
      const composition = new Composition(this, placement, { xrd: this, name: `${compositionPrefix}-${placement}` });
      this.fallback = composition.name;
      const base = composition as unknown as Composition<Spec<NoFields>, Status<NoFields>>;
      const { spec } = base.xr;
      const destination = new Destination(
        base,
        placement === 'remote' ? { among: targets, name: spec.target } : undefined,
      );
      const wiring = main && wireDataServices(base, destination, spec, [main, ...others]);
      const resources = composeWorkload(base, destination, spec, wiring?.env);
      base.status({ connected: wiring?.connected ?? false, target: destination.name });
      props.extend?.({ ...resources, composition, xr: composition.xr, destination });
    }
  }

  protected override fallbackComposition(): string | undefined {
    return this.fallback;
  }
}
