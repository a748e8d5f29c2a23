import type { KubeObject } from '../../../kubernetes/manifest';
import type { Draft } from '../result';

export type Verdict = Pick<Draft, 'type' | 'impact' | 'message'>;

/** What the rest of the platform tells about a resource. */
export interface ResourceFacts {
  /** It is an XR whose composition is run, so what an edit to it does shows in what it composes. */
  readonly isXr?: boolean;
  /** It gives rights to Crossplane or to the account on a target, which are compared with what those need. */
  readonly grantsKnownRights?: boolean;
  /** It is a Secret from which a provider config takes its credentials. */
  readonly holdsCredentials?: boolean;
}

/** One value that differs between two versions of a resource. */
export interface Edit extends ResourceFacts {
  /** Such as `Deployment.apps`. */
  readonly kind: string;
  /** Without positions, as in `spec.containers[].image`. */
  readonly path: string;
  readonly before: unknown;
  readonly after: unknown;
  readonly old: KubeObject;
  readonly now: KubeObject;
}

/** A verdict, and the edits that get it: those that meet every condition given. */
export interface EditRule extends Verdict {
  readonly kind?: RegExp;
  readonly path?: RegExp;
  readonly when?: (edit: Edit) => boolean;
}

export function firstMatch(rules: readonly EditRule[], edit: Edit): EditRule | undefined {
  return rules.find(
    ({ kind, path, when }) =>
      (kind?.test(edit.kind) ?? true) && (path?.test(edit.path) ?? true) && (when?.(edit) ?? true),
  );
}

/** The type of a change that may be harmless, and is not known to be. */
export const UNKNOWN = 'unknown-effect';

export const breaking = (type: string, message: string): Verdict => ({ type, impact: 'breaking', message });
export const safe = (message: string): Verdict => ({ type: 'changed', impact: 'safe', message });
export const notUpdated = (message: string): Verdict => ({ type: 'not-updated', impact: 'new-objects-only', message });

export const PACKAGE = /^(Provider|Function|Configuration)\.pkg\.crossplane\.io$/;
export const RUNTIME_CONFIG = /^DeploymentRuntimeConfig\.pkg\.crossplane\.io$/;
export const RELEASE = /^(Release\.helm(\.m)?\.crossplane\.io|HelmRelease\.helm\.toolkit\.fluxcd\.io)$/;
export const CARRIER = /^Object\.kubernetes(\.m)?\.crossplane\.io$/;
export const USAGE = /^(Cluster)?Usage\.(protection|apiextensions)\.crossplane\.io$/;
export const RBAC = /^(Cluster)?Role(Binding)?\.rbac\.authorization\.k8s\.io$/;
export const PROVIDER_CONFIG = /^(Cluster)?ProviderConfig\./;
export const FLUX_SYNC = /^Kustomization\.kustomize\.toolkit\.fluxcd\.io$/;
export const ARGO_SYNC = /^Application(Set)?\.argoproj\.io$/;
export const WORKLOAD = /^((Deployment|StatefulSet|DaemonSet|ReplicaSet)\.apps|(Cron)?Job\.batch)$/;

/** A path in the labels, annotations or tags of a resource or of anything in it, or of its description. */
export const DESCRIPTIVE =
  /(^|\.)((common|pod|user|resource)?([lL]abels|[aA]nnotations)|tags(All)?|description|displayName|comment)($|[.[])/;
