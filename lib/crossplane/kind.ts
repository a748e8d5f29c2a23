import type { Readiness } from '../readiness/readiness';

/**
 * A Kubernetes kind that a composition can create, send to a target or look up. Built-in kinds are in `k8s`, an `Xrd`
 * is one, and `cdk8s-crossplane import` writes them from CRDs.
 *
 * @typeParam TBody - The fields that you write, named as in YAML: all but apiVersion, kind, metadata and status.
 * @typeParam TStatus - The status that is read.
 */
export interface Kind<TBody = unknown, TStatus = unknown> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly scope: 'Namespaced' | 'Cluster';

  /**
   * Marks a provider's managed resource, or a composite resource. Both have a readiness rule of their own.
   *
   * @default - an ordinary kind
   */
  readonly category?: 'managed' | 'composite';

  /**
   * The kind's readiness rule. Give an imported kind one with `{ ...kind, readiness }`.
   *
   * @default - the library's rule for the kind, if it has one
   */
  readonly readiness?: Readiness<never>;

  /** Only tells TypeScript the types of the body and the status. It never has a value. */
  readonly types?: { readonly body: TBody; readonly status: TStatus };
}

/** Identifies a kind, without its types. Any `Kind` or `Xrd` fits. */
export type KindName = Pick<Kind, 'apiVersion' | 'kind' | 'plural' | 'scope' | 'category'>;
