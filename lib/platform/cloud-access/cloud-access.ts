import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import {
  type CloudProviderConfig,
  type ComposedResource,
  Composition,
  CompositionScope,
  type Dependable,
  type Expr,
  type Kind,
  type ManifestBody,
  StaticResource,
} from '../../core';
import { checked, checkedLabel } from '../checked';
import { hasExpression, type Text, uniqueName, text } from './text';

export interface CloudAccessProps {
  /** The name of the ServiceAccount that the workload runs on. You create it. */
  readonly serviceAccount: string | Expr<string>;

  /**
   * The workload's namespace.
   *
   * @default - the XR's, or the chart's, or `default`
   */
  readonly namespace?: string | Expr<string>;

  /**
   * Adds a bucket that the workload can read and write. It is never deleted, even when this turns false.
   *
   * @default false
   */
  readonly bucket?: boolean | Expr<boolean>;

  /**
   * The account that the resources are made in.
   *
   * @default - the config named `default`
   */
  readonly providerConfig?: CloudProviderConfig;
}

interface Options {
  readonly name: Text;
  readonly externalName?: Text;
  readonly when?: boolean | Expr<boolean>;
  readonly dependsOn?: readonly (Dependable | undefined)[];
}

/** Everything but Delete. */
export const NEVER_DELETE = ['Observe', 'Create', 'Update', 'LateInitialize'] as const;

/** A workload's rights in a cloud. It works in a Chart and in a Composition. */
export abstract class CloudAccess extends Construct {
  /** @internal */
  protected readonly _serviceAccount: Text;
  /**
   * None in a Chart.
   *
   * @internal
   */
  protected readonly _composed: CompositionScope | undefined;
  /**
   * What a workload waits for.
   *
   * @internal
   */
  protected readonly _parts: Dependable[] = [];

  /** The namespace of the managed resources, where it is not the XR's. */
  private readonly home: Text | undefined;
  /** None where it is the XR's. */
  private readonly fixedNamespace: Text | undefined;

  /** @internal */
  protected constructor(scope: Construct, id: string, props: CloudAccessProps, inputs: unknown) {
    super(scope, id);
    const where = this.node.path;
    const { serviceAccount, namespace, bucket } = props;
    const composition = Composition.find(this);
    if (!composition && hasExpression([serviceAccount, namespace, bucket, inputs])) {
      throw new Error(`${where}: an expression has a value only in a Composition. Pass a Composition as the scope.`);
    }
    const isClusterWide = composition?.xrd.scope === 'Cluster';
    if (isClusterWide && namespace === undefined) {
      throw new Error(`${where}: a cluster-scoped XR has no namespace to give the workload. Set namespace.`);
    }
    if (!hasExpression(serviceAccount)) {
      checked(where, 'serviceAccount', serviceAccount, /^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/, 'external-dns');
    }
    if (typeof namespace === 'string') checkedLabel(where, 'namespace', namespace);

    const chartNamespace = Chart.of(this).namespace;
    this._serviceAccount = serviceAccount;
    this._composed = composition && new CompositionScope(this, 'resources');
    this.fixedNamespace = composition ? namespace : (namespace ?? chartNamespace ?? 'default');
    if (composition) this.home = isClusterWide ? namespace : undefined;
    else this.home = chartNamespace ?? this._namespace;
  }

  /**
   * In a Composition, runs a Deployment, StatefulSet, DaemonSet or Job on the ServiceAccount, and does not create it
   * until the access is ready. In a Chart, `GitOps` does the waiting.
   */
  attach(workload: Pick<ComposedResource<{ spec?: { template?: object } }>, 'addDependency' | 'patch'>): void {
    if (!this._composed) {
      throw new Error(
        `${this.node.path}: attach() works in a Composition. In a Chart, set the pod's serviceAccountName yourself; ` +
          'GitOps applies the access first.',
      );
    }
    for (const part of this._parts) workload.addDependency(part);
    const annotations = this._podAnnotations();
    const spec = { serviceAccountName: this._serviceAccount };
    workload.patch({ spec: { template: { spec, ...(annotations && { metadata: { annotations } }) } } });
  }

  /**
   * Built only when read, since an expression that reaches no output is reported.
   *
   * @internal
   */
  protected get _namespace(): Text {
    return this.fixedNamespace ?? Composition.of(this).xr.metadata.namespace;
  }

  /** @internal */
  protected _podAnnotations(): Record<string, Expr<string>> | undefined {
    return undefined;
  }

  /**
   * A name for something of this workload's. `owner` is the account or project, since bucket names are global.
   *
   * @internal
   */
  protected _cloudName(prefix: string, owner: string): Text {
    const { _namespace: namespace, _serviceAccount: serviceAccount } = this;
    const identity = text`${owner}/${prefix}/${namespace}/${serviceAccount}`;
    return uniqueName(text`${prefix}${namespace}-${serviceAccount}`, identity, 63);
  }

  /**
   * Writes a managed resource. Only in a Composition is there something to read it by.
   *
   * @internal
   */
  protected _managed<TBody, TStatus>(
    key: string,
    kind: Kind<TBody, TStatus>,
    body: NoInfer<ManifestBody<TBody>>,
    { name, externalName, when, dependsOn = [] }: Options,
    scope = this._composed,
  ): ComposedResource<TBody, TStatus> | undefined {
    const annotations = externalName === undefined ? undefined : { 'crossplane.io/external-name': externalName };
    const manifest = { ...body, metadata: { name, namespace: this.home, annotations } };
    if (!scope) {
      new StaticResource(this, key, { kind, manifest: manifest as never, prerequisite: true });
      return undefined;
    }
    const options = { when, dependsOn: dependsOn.filter((one) => one !== undefined) };
    const resource = scope.resource(`${this.node.id}-${key}`, kind, manifest, options);
    if (scope === this._composed) this._parts.push(resource);
    return resource;
  }
}
