import type { z } from 'zod';
import type { Composition, Expr, ValidationRule, Xr } from '../../core';
import type { NoFields } from '../data-service/engine';
import type { Destination } from '../destination';
import type { TargetField } from '../platform-api';
import type { WorkloadResources } from './compose';
import type { WorkloadPod, WorkloadPodAdditions } from './pod';
import type { WorkloadRelease } from './release';
import type { dataFields, workloadFields, workloadStatus } from './schema';

export type Fields = typeof workloadFields & ReturnType<typeof dataFields> & { target: TargetField };
export type Spec<TFields extends z.ZodRawShape> = z.ZodObject<Fields & TFields>;
export type Status<TStatusFields extends z.ZodRawShape> = z.ZodObject<typeof workloadStatus & TStatusFields>;

/** One composition of a Workload, as `extend` gets it. */
export interface WorkloadParts<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
> extends WorkloadResources {
  readonly composition: Composition<Spec<TFields>, Status<TStatusFields>>;
  readonly xr: Expr<Xr<Spec<TFields>>>;
  /** Adds resources beside the workload, wherever that is. */
  readonly destination: Destination;
  readonly pod: WorkloadPod;
  readonly release: WorkloadRelease;
}

/** Something that a platform lets its Workloads ask for. Make one with `defineWorkloadFeature()`. */
export interface WorkloadFeature<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
  TResources = unknown,
> {
  /**
   * The fields that it adds to the spec.
   *
   * @default - none
   */
  readonly fields?: TFields;

  /**
   * The fields that it adds to the status.
   *
   * @default - none
   */
  readonly statusFields?: TStatusFields;

  /**
   * Rules on the whole spec. It is given the names of all the features' fields, since a rule can name only those that exist.
   *
   * @default - none
   */
  readonly rules?: (fields: readonly string[]) => readonly ValidationRule[];

  /**
   * Adds to every pod that runs the image. It is called once for each composition, before the Deployment is made.
   *
   * @default - nothing
   */
  readonly pod?: (
    workload: NoInfer<Pick<WorkloadParts<TFields, TStatusFields>, 'composition' | 'xr' | 'destination'>>,
  ) => WorkloadPodAdditions;

  /**
   * Patches or adds resources, once for each composition. The WorkloadXrd's `extend` gets the resources that it returns.
   *
   * @default - no changes
   */
  readonly extend?: (workload: NoInfer<WorkloadParts<TFields, TStatusFields>>) => TResources;
}

/**
 * Defines a feature of your own. It returns its argument, and lets TypeScript infer the types of the feature's fields.
 */
export function defineWorkloadFeature<
  TFields extends z.ZodRawShape = NoFields,
  TStatusFields extends z.ZodRawShape = NoFields,
  TResources = unknown,
>(feature: WorkloadFeature<TFields, TStatusFields, TResources>): WorkloadFeature<TFields, TStatusFields, TResources> {
  return feature;
}

/** A feature, whatever its fields. */
export interface AnyFeature {
  readonly fields?: z.ZodRawShape;
  readonly statusFields?: z.ZodRawShape;
  readonly rules?: WorkloadFeature['rules'];
  readonly pod?: (workload: never) => WorkloadPodAdditions;
  readonly extend?: (workload: never) => unknown;
}

type AllOf<TUnion> = (TUnion extends unknown ? (one: TUnion) => void : never) extends (all: infer TAll) => void
  ? TAll
  : never;

type Objects<T> = T extends object ? T : never;

/** The fields that some features add to the spec or the status. */
export type FieldsOf<TFeatures extends readonly AnyFeature[], TKey extends 'fields' | 'statusFields'> =
  AllOf<NoFields | Objects<TFeatures[number][TKey]>> extends infer TAll extends z.ZodRawShape ? TAll : NoFields;

/** The resources that some features hand on. */
export type ResourcesOf<TFeatures extends readonly AnyFeature[]> = AllOf<Returned<TFeatures[number]>>;

type Returned<TFeature> = TFeature extends { readonly extend?: (workload: never) => infer TResources }
  ? Objects<TResources>
  : never;
