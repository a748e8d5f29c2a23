import type { z } from 'zod';
import type { Xrd } from '../../core';
import type { OpenChoreoOutput } from './outputs';

export type FieldOf<TSpec extends z.ZodObject> = keyof TSpec['shape'] & string;

/** Some of a spec's fields, as they are written. */
export type Part<TSpec extends z.ZodObject, TKeys> = [TKeys] extends [never]
  ? Readonly<Record<string, never>>
  : Pick<z.input<TSpec>, TKeys & keyof z.input<TSpec>>;

export interface OpenChoreoResourceTypeProps<
  TSpec extends z.ZodObject,
  TStatus extends z.ZodObject,
  TEnvironment extends FieldOf<TSpec> = never,
  TFixed extends FieldOf<TSpec> = never,
> {
  /** A namespaced Xrd. Each spec field that is not in `perEnvironment` or `fixed` becomes a parameter. */
  readonly xrd: Xrd<TSpec, TStatus>;

  /** What workloads can bind, by name. */
  readonly outputs: Readonly<Record<string, OpenChoreoOutput<z.output<NoInfer<TStatus>>>>>;

  /** @default - the construct's id */
  readonly name?: string;

  /**
   * The spec fields that each environment's binding sets.
   *
   * @default - none
   */
  readonly perEnvironment?: readonly TEnvironment[];

  /**
   * Spec fields that the type sets, and developers never see.
   *
   * @default - none
   */
  readonly fixed?: { readonly [K in TFixed]: z.input<NoInfer<TSpec>['shape'][K]> };

  /**
   * The composition that every XR of this type uses, or its name.
   *
   * @default - the data plane's default
   */
  readonly composition?: string | { readonly name: string };

  /**
   * What happens to the XR when its binding is deleted.
   *
   * @default 'Delete'
   */
  readonly retainPolicy?: 'Delete' | 'Retain';

  /**
   * Shown in OpenChoreo's portal.
   *
   * @default - the Xrd's description
   */
  readonly description?: string;

  /** @default - the chart's */
  readonly labels?: Readonly<Record<string, string>>;

  /** @default - only the description, and the one that keeps Flux from substituting in the templates */
  readonly annotations?: Readonly<Record<string, string>>;
}

export interface OpenChoreoResourceProps<TParameters> {
  /** @default - the construct's id */
  readonly name?: string;

  /** @default - the chart's */
  readonly namespace?: string;

  /** The name of the Project that owns the Resource. */
  readonly project: string;

  readonly parameters: TParameters;
}

export interface OpenChoreoBindingProps<TSettings> {
  /** @default - `<resource>-<environment>` */
  readonly name?: string;

  /** @default - the chart's */
  readonly namespace?: string;

  /** The name of the Project that owns the Resource. */
  readonly project: string;

  /** A Resource of this type, or its name. */
  readonly resource: string | { readonly name: string };

  /** The name of an Environment. */
  readonly environment: string;

  /** The values of the type's `perEnvironment` fields. */
  readonly settings: TSettings;

  /**
   * The ResourceRelease to deploy.
   *
   * @default - none, so nothing is deployed until the binding is promoted
   */
  readonly release?: string;

  /** @default - the type's */
  readonly retainPolicy?: 'Delete' | 'Retain';
}
