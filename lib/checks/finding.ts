import type { FieldPath } from '../kubernetes/field-path';
import type { LoadedManifest, Origin } from '../manifests/origin';

/** `unchecked` means that something could not be checked. */
export type FindingLevel = 'error' | 'warning' | 'unchecked';

/**
 * The worst first.
 *
 * @internal
 */
export const LEVELS: readonly FindingLevel[] = ['error', 'warning', 'unchecked'];

/** Where a finding is. */
export interface FindingOrigin extends Origin {
  /** The manifest's kind and name, such as `Composition store-aws`. */
  readonly resource: string;
}

/** Something that a check found. */
export interface Finding {
  /** The id of its rule, which never changes. */
  readonly id: string;
  readonly level: FindingLevel;
  /** What is wrong, and what would come of it. */
  readonly message: string;
  /** What to do about it. */
  readonly fix: string;
  readonly origin: FindingOrigin;
  /** The other places where the same cause shows. Absent if there are none. */
  readonly alsoAt?: readonly FindingOrigin[];
}

/** @internal */
export function originOf(source: LoadedManifest, path: FieldPath = [], lineInValue?: number): FindingOrigin {
  const { kind, metadata } = (source.claim ?? source).manifest;
  const { name = '(unnamed)', namespace } = metadata ?? {};
  // v1's resources mode is run as a step, whose input is the Composition's own spec.
  const written = path.slice(0, 3).join() === 'spec,resources,input' ? ['spec', ...path.slice(3)] : path;
  return { ...source.locate(written, lineInValue), resource: `${kind} ${namespace ? `${namespace}/` : ''}${name}` };
}
