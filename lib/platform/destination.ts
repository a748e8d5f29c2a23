import {
  type ManifestBody,
  type ComposedResource,
  type CompositionScope,
  type Dependable,
  includes,
  type Input,
  type Kind,
  k8s,
  match,
  type LifecycleOptions,
  Composition,
  RemoteObject,
  type RemoteObjectProps,
  str,
  type TargetChoice,
} from '../core';

/** What `status.target` says of the control plane itself. */
const LOCAL = 'local';

const OBJECT: Kind<{ spec: Readonly<Record<string, unknown>> }> = {
  apiVersion: 'kubernetes.m.crossplane.io/v1alpha1',
  kind: 'Object',
  plural: 'objects',
  scope: 'Namespaced',
  category: 'managed',
};

/**
 * The cluster that a composition's resources go to: the control plane, or a target. One function can then describe
 * both the local and the remote form of an API.
 */
export class Destination {
  /** `local`, or the target's name. */
  readonly name: Input<string>;

  /** Whether it is a target. */
  readonly isRemote: boolean;

  private readonly namespace: Dependable[] = [];

  /**
   * On a target, this makes sure that the XR's namespace exists, and never deletes it.
   *
   * @param target - Leave it out for the control plane.
   */
  constructor(
    private readonly scope: CompositionScope,
    private readonly target?: TargetChoice,
  ) {
    this.name = target?.name ?? LOCAL;
    this.isRemote = target !== undefined;
    // An account that is limited to namespaces cannot create one, and has them already.
    const among = target?.among.filter((one) => !one.namespaces) ?? [];
    if (!target || among.length === 0) return;
    const names = among.map((one) => one.name);
    this.namespace.push(
      new RemoteObject(scope, 'namespace', {
        target: { among, name: target.name },
        when: among.length === target.among.length || includes(names, target.name),
        createOnly: true,
        manifest: { kind: k8s.Namespace, metadata: { name: Composition.of(scope).xr.metadata.namespace } },
      }),
    );
  }

  /**
   * Composes a resource there, in the XR's namespace.
   *
   * @param options - `scope` puts it in a loop, or in a construct of yours. The other three apply on a target. With
   *   `watch: false`, drift is noticed only when the provider polls. With `awaitNamespace: false`, it is sent at once,
   *   and retried until its namespace exists. With `observeOnly`, it is only read.
   */
  resource<TBody, TStatus>(
    key: string,
    kind: Kind<TBody, TStatus>,
    manifest: NoInfer<ManifestBody<TBody>>,
    options: NoInfer<LifecycleOptions<TBody, TStatus>> & {
      readonly scope?: CompositionScope;
      readonly watch?: boolean;
      readonly awaitNamespace?: boolean;
      readonly observeOnly?: boolean;
    } = {},
  ): ComposedResource<TBody, TStatus> {
    const { scope = this.scope, watch, awaitNamespace = true, observeOnly, ...rest } = options;
    if (!this.target && observeOnly) {
      throw new Error(`${scope.node.path}/${key}: observeOnly is for a target. In the control plane, use lookUp().`);
    }
    if (!this.target) return scope.resource(key, kind, manifest, rest);
    const props = {
      ...rest,
      watch,
      observeOnly,
      target: this.target,
      manifest: { ...manifest, kind },
    } as unknown as RemoteObjectProps<Kind>;
    const remote = new RemoteObject(scope, key, props);
    for (const namespace of awaitNamespace ? this.namespace : []) remote.addDependency(namespace);
    return remote as unknown as ComposedResource<TBody, TStatus>;
  }

  /**
   * Composes a bare provider-kubernetes Object for the target, to do what `resource()` cannot. It gives the target's
   * account no rights, and is ready when the provider says so.
   *
   * @param spec - The Object's spec, without `providerConfigRef`.
   */
  object(
    key: string,
    spec: Readonly<Record<string, unknown>>,
    options: Pick<LifecycleOptions, 'when' | 'dependsOn'> = {},
  ): Dependable {
    if (!this.target) {
      throw new Error(
        `${this.scope.node.path}/${key}: object() works only on a target, and this is the control plane. ` +
          'Test isRemote first.',
      );
    }
    const { among, name } = this.target;
    const configs = match(str`${name}`, Object.fromEntries(among.map((one) => [one.name, { kind: one.configKind }])));
    const providerConfigRef = { kind: configs.kind, name };
    const dependsOn = [...this.namespace, ...(options.dependsOn ?? [])];
    return this.scope.resource(
      `remote-${key}`,
      OBJECT,
      { spec: { providerConfigRef, ...spec } },
      { ...options, dependsOn },
    );
  }
}
