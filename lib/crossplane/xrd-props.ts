import type { z } from 'zod';
import type { ValidationRule } from '../schema/openapi';

export interface XrdProps<TSpec extends z.ZodObject = z.ZodObject, TStatus extends z.ZodObject = z.ZodObject> {
  /** The API group. Use a domain of yours, such as `platform.example.org`. */
  readonly group: string;

  /** The kind of the XRs, in PascalCase, such as `Store`. */
  readonly kind: string;

  /** The schema of the XR's spec, which users write. Crossplane adds the field `crossplane` to it. */
  readonly spec: TSpec;

  /**
   * The schema of the XR's status, which every composition must write. Crossplane adds the field `conditions` to it.
   *
   * @default - no fields
   */
  readonly status?: TStatus;

  /**
   * The plural of the kind. It is part of the XRD's name, so changing it deletes the XRD and every XR.
   *
   * @default - the English plural of the kind, in lower case
   */
  readonly plural?: string;

  /** @default 'Namespaced' */
  readonly scope?: 'Namespaced' | 'Cluster';

  /**
   * The version that is stored, and that compositions refer to.
   *
   * @default 'v1alpha1'
   */
  readonly version?: string;

  /**
   * Further versions to serve. They share the schema, since different ones need a conversion webhook.
   *
   * @default - none
   */
  readonly servedVersions?: readonly (string | ServedVersion)[];

  /**
   * Shown by `kubectl explain`.
   *
   * @default - none
   */
  readonly description?: string;

  /** @default - none */
  readonly shortNames?: readonly string[];

  /** @default - only Crossplane's `composite` */
  readonly categories?: readonly string[];

  /**
   * Columns of `kubectl get`, ahead of Crossplane's own.
   *
   * @default - none
   */
  readonly printerColumns?: readonly PrinterColumn[];

  /**
   * Serves the scale subresource, so that `kubectl scale` and autoscalers work on an XR.
   *
   * @default - none
   */
  readonly scale?: NoInfer<ScaleSubresource<z.output<TSpec>, z.output<TStatus>>>;

  /**
   * Rules on the whole spec, as `withRules` adds them. They can read `self.crossplane`.
   *
   * @default - none
   */
  readonly rules?: readonly ValidationRule[];

  /**
   * The longest name of an XR.
   *
   * @default - 63, which is Crossplane's limit
   */
  readonly maxNameLength?: number;

  /**
   * Rules that read `self.metadata.name`. Crossplane before 2.2 drops them.
   *
   * @default - none
   */
  readonly nameRules?: readonly ValidationRule[];

  /**
   * The name of the composition for XRs that choose none.
   *
   * @default - the only composition, or the one that says it is the default
   */
  readonly defaultComposition?: string;

  /**
   * The names of compositions that are defined outside this app, so that the default and XRs may name them.
   *
   * @default - none
   */
  readonly externalCompositions?: readonly string[];

  /**
   * Refuses a change of composition once one is chosen. A change deletes whatever the new one does not compose.
   *
   * @default false
   */
  readonly immutableComposition?: boolean;

  /**
   * Whether XRs move to each new revision of their composition.
   *
   * @default 'Automatic'
   */
  readonly defaultCompositionUpdatePolicy?: 'Automatic' | 'Manual';

  /** @default - the chart's */
  readonly labels?: Readonly<Record<string, string>>;

  /** @default - only those that stop Argo CD and Flux from pruning the XRD */
  readonly annotations?: Readonly<Record<string, string>>;
}

export interface ServedVersion {
  readonly name: string;

  /**
   * Marks the version as deprecated, and is shown to those who use it.
   *
   * @default - not deprecated
   */
  readonly deprecationWarning?: string;
}

/** The paths, such as `.a.b`, of the fields that have a type. Below the third level, only synth checks them. */
type PathTo<TField, T, TDepth extends unknown[] = []> = unknown extends T
  ? '' | `.${string}`
  : T extends TField
    ? ''
    : T extends string | number | boolean | null | undefined | readonly unknown[]
      ? never
      : TDepth['length'] extends 3
        ? `.${string}`
        : { [Key in keyof T & string]: `.${Key}${PathTo<TField, T[Key], [...TDepth, Key]>}` }[keyof T & string];

/** Code that serves any API passes its props on to an Xrd of a generic schema, and only `any` fits such a path. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Path<TRoot extends string, TField, T> = string extends keyof T ? any : `${TRoot}${PathTo<TField, T>}`;

/** The fields that an XR's scale subresource reads and writes. */
export interface ScaleSubresource<TSpec = unknown, TStatus = unknown> {
  /** The whole number that scaling sets, such as `.spec.replicas`. */
  readonly specReplicasPath: Path<'.spec', number, TSpec>;

  /** The whole number that says how many there are, such as `.status.replicas`. */
  readonly statusReplicasPath: Path<'.status', number, TStatus>;

  /**
   * Text that selects the pods, such as `app=web`. A HorizontalPodAutoscaler needs it.
   *
   * @default - none
   */
  readonly labelSelectorPath?: Path<'.status', string, TStatus> | Path<'.spec', string, TSpec>;
}

export interface PrinterColumn {
  readonly name: string;

  /** Such as `.status.host`. */
  readonly jsonPath: string;

  /** @default - the field's type */
  readonly type?: 'string' | 'integer' | 'number' | 'boolean' | 'date';

  /** @default - none */
  readonly description?: string;

  /**
   * Above 0, the column shows only with `-o wide`.
   *
   * @default 0
   */
  readonly priority?: number;
}

/** `spec.crossplane`: how an XR chooses its composition. */
export interface CompositionChoice {
  /** @default - the XRD's default */
  readonly compositionRef?: { readonly name: string };
  /** @default - none */
  readonly compositionSelector?: { readonly matchLabels: Readonly<Record<string, string>> };
  /** @default - the latest revision */
  readonly compositionRevisionRef?: { readonly name: string };
  /** @default - the XRD's default */
  readonly compositionRevisionSelector?: { readonly matchLabels: Readonly<Record<string, string>> };
  /** @default - the XRD's default */
  readonly compositionUpdatePolicy?: 'Automatic' | 'Manual';
}

/** An XR's spec as it is written. */
export type XrSpec<TSpec extends z.ZodObject> = (keyof TSpec['shape'] extends never ? unknown : z.input<TSpec>) & {
  readonly crossplane?: CompositionChoice;
};

export interface XrInstanceProps<TSpec extends z.ZodObject = z.ZodObject> {
  /** @default - the construct's id */
  readonly name?: string;

  /** @default - the chart's, for a namespaced XR */
  readonly namespace?: string;

  /** @default - the chart's */
  readonly labels?: Readonly<Record<string, string>>;

  /** @default - none */
  readonly annotations?: Readonly<Record<string, string>>;

  readonly spec: XrSpec<TSpec>;

  /**
   * A composition of the XRD, or its name.
   *
   * @default - the XRD's default
   */
  readonly composition?: string | { readonly name: string };
}
