import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { ClusterObject, ManifestObject } from '../crossplane/manifest-object';
import type { Kind } from '../crossplane/kind';
import { Needs } from '../crossplane/needs';
import { nameRule } from '../kubernetes/kinds';
import { isValidName } from '../kubernetes/names';
import type { ManifestMetadata } from './manifest-types';
import { findPlacement } from './placement';
import { refuseExpressions } from './plain-values';

export interface StaticResourceProps<TBody = unknown> {
  readonly kind: Kind<TBody>;

  /**
   * The manifest, without apiVersion and kind. Its name defaults to the id, and its namespace to the chart's or
   * `default`.
   */
  readonly manifest: NoInfer<TBody> & { readonly metadata?: ManifestMetadata };

  /**
   * Whether `GitOps` applies it a stage early, so that workloads and XRs wait until it is healthy.
   *
   * @default false
   */
  readonly prerequisite?: boolean;
}

/**
 * An object of a typed kind, written once in a Chart. For a managed kind, the provider is installed and the kind is
 * activated.
 */
export class StaticResource<TBody = unknown> extends Construct {
  readonly name: string;
  readonly prerequisite: boolean;

  constructor(scope: Construct, id: string, { kind, manifest, prerequisite = false }: StaticResourceProps<TBody>) {
    super(scope, id);
    const where = this.node.path;
    if (findPlacement(this))
      throw new Error(`${where}: a StaticResource belongs in a Chart. In a Composition, use resource().`);
    refuseExpressions(manifest, where, 'has a value only in a Composition. Use resource() there.');
    const { name = id, namespace = Chart.of(this).namespace ?? 'default', ...rest } = manifest.metadata ?? {};
    if (!isValidName(name, nameRule(kind))) {
      throw new Error(`${where}: "${name}" is not a valid name for a ${kind.kind}. Set metadata.name.`);
    }
    this.name = name;
    this.prerequisite = prerequisite;
    new (kind.scope === 'Cluster' ? ClusterObject : ManifestObject)(this, 'Resource', {
      ...manifest,
      apiVersion: kind.apiVersion,
      kind: kind.kind,
      metadata: { name, namespace, ...rest },
    });
    Needs.of(this).use(this, kind);
  }
}
