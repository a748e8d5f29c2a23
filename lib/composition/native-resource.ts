import type { Construct } from 'constructs';
import type { Kind } from '../crossplane/kind';
import { toNode } from '../expr/facade';
import { condition } from '../expr/logic';
import type { Node } from '../expr/node';
import type { Input, Operand } from '../expr/types';
import { externalNameAnnotation } from '../kubernetes/crossplane-kinds';
import type { Readiness } from '../readiness/readiness';
import type { Dependable } from './dependable';
import { withFirstValues } from './own-fields';
import { checkBody } from './manifest-rules';
import type { LiveObject, ManifestPatch } from './manifest-types';
import { withField } from './patch';
import { placementOf } from './placement';
import { ComposedResource, type DependOptions } from './resource';
import { addResource, freezeFields } from './resource-entry';

/** The options that a composed resource takes, whether it is in the control plane or on a target. */
export interface LifecycleOptions<TBody = unknown, TStatus = unknown> extends DependOptions {
  /**
   * Whether the resource should exist. When this turns false the resource is deleted; while it is unknown, it is kept.
   *
   * @default true
   */
  readonly when?: Operand<boolean>;

  /**
   * What must be ready before the resource is created. Once created, it stays even if they fail.
   *
   * @default - only the values that it reads
   */
  readonly dependsOn?: readonly Dependable[];

  /**
   * What must be working, at the XR's current spec, before the resource is created or changed. Until then it stays as
   * it was last applied, so a Deployment keeps its old image while a migration runs or has failed.
   *
   * @default - changes are applied at once
   */
  readonly updateAfter?: readonly Dependable[];

  /**
   * The keys that the resource had before, the oldest first. An XR that already has the resource under one of them
   * keeps it, with that key and its name. In a loop, the item's key is appended to a plain string, as it is to the
   * current key. An expression is taken as the whole key.
   *
   * @default - none
   */
  readonly previousKeys?: readonly Operand<string>[];

  /**
   * What it means for the resource to be working.
   *
   * @default - the kind's rule; a kind that has none must be given one
   */
  readonly readiness?: Readiness<LiveObject<TBody, TStatus>>;

  /**
   * Leaves the cloud resource, or the object on the target, in place when this resource is deleted. Only managed
   * resources and remote objects can be retained.
   *
   * @default false
   */
  readonly retain?: Operand<boolean>;

  /**
   * Creates the resource anew, under a new name, whenever its manifest changes.
   *
   * @default - true for Jobs and Pods, which cannot be updated
   */
  readonly replaceOnChange?: boolean;

  /**
   * Lets a running Job finish or fail before its successor starts. The Job needs `spec.activeDeadlineSeconds`.
   *
   * @default - a running Job is deleted as soon as its manifest changes
   */
  readonly finishFirst?: boolean;
}

export interface ResourceOptions<TBody = unknown, TStatus = unknown> extends LifecycleOptions<TBody, TStatus> {
  /**
   * The name of a managed resource in its cloud. If something there has that name, it is adopted.
   *
   * @default - the provider decides
   */
  readonly externalName?: Input<string | undefined>;

  /**
   * The external name of something that exists, for a managed resource to take over. An XR can give it at any time.
   * If nothing has that name, nothing is created and the XR is not Ready.
   *
   * @default - the resource creates its own
   */
  readonly adopt?: Input<string | undefined>;

  /**
   * Whether the provider of a managed resource may copy what it first sees into `spec.forProvider`. It enforces those
   * values from then on, even where the cloud changes them by itself.
   *
   * @default true
   */
  readonly lateInitialize?: boolean;

  /**
   * Fields of `spec.forProvider`, such as `zone`, to remove where late initialisation has already written them. Each
   * must be text, a number, a boolean or a list. It needs `lateInitialize: false`.
   *
   * @default - none
   */
  readonly unpin?: readonly string[];

  /**
   * Values that replace fields of `spec.forProvider` until the provider first reports on the resource. Use it to set
   * the password of a server that already exists: a provider sends a password only when it changes, so the resource has
   * to start with a different one.
   *
   * @default - none
   */
  readonly firstValues?: TBody extends { readonly spec: { readonly forProvider: infer TFields } }
    ? ManifestPatch<TFields>
    : never;
}

const MANAGED_OPTIONS = ['lateInitialize', 'unpin', 'firstValues'] as const;

/** The management policies that stand for `retain`. */
export function retainPolicies(retain: Operand<boolean>, kept: readonly string[], others?: readonly string[]): Node {
  if (typeof retain === 'boolean') return toNode(retain ? kept : others);
  return { kind: 'when', test: condition(retain), then: toNode(kept), otherwise: toNode(others ?? ['*']) };
}

/** A resource in the control plane. */
export class NativeResource<TBody, TStatus> extends ComposedResource<TBody, TStatus> {
  constructor(scope: Construct, key: string, kind: Kind, body: unknown, options: ResourceOptions<TBody, TStatus>) {
    super(scope, key);
    const { retain = false, lateInitialize = true, externalName, firstValues } = options;
    if (
      kind.category !== 'managed' &&
      (retain !== false || externalName !== undefined || options.adopt !== undefined)
    ) {
      throw new Error(
        retain === false
          ? `${this.node.path}: only a managed resource has an external name. Set metadata.name instead.`
          : `${this.node.path}: a ${kind.kind} cannot be retained, because Kubernetes deletes it with its XR. ` +
              'Compose it as a RemoteObject with retain, on an in-cluster target if it belongs here.',
      );
    }

    const misplaced = MANAGED_OPTIONS.find((name) => kind.category !== 'managed' && options[name] !== undefined);
    if (misplaced)
      throw new Error(
        `${this.node.path}: ${misplaced} is for managed resources, and this is a ${kind.kind}. Remove it.`,
      );
    if (lateInitialize && options.unpin?.length) {
      throw new Error(
        `${this.node.path}: the provider would write the fields in unpin again. Add lateInitialize: false.`,
      );
    }

    const entry = addResource(this, placementOf(this), { ...options, key, stem: key, kind, body });
    if (retain !== false || !lateInitialize) {
      const manages = ['Observe', 'Create', 'Update'];
      const policies = lateInitialize
        ? retainPolicies(retain, [...manages, 'LateInitialize'])
        : retainPolicies(retain, manages, [...manages, 'Delete']);
      entry.body = withField(entry.body, ['spec', 'managementPolicies'], policies);
    }
    if (firstValues) entry.body = withFirstValues(entry.body, firstValues);
    if (externalName !== undefined) {
      // A new external name points the resource at something else, and abandons what it had.
      freezeFields([toNode(externalName)], placementOf(this));
      entry.body = withField(entry.body, ['metadata', 'annotations', externalNameAnnotation], toNode(externalName));
    }
    checkBody(kind, entry.body, this.node.path);
    this._record(entry, options);
  }
}
