import { App } from 'cdk8s';
import { Construct } from 'constructs';
import { allEntries, own, publishedTrees, treesOf } from '../composition/model';
import { NativeResource, type ResourceOptions } from '../composition/native-resource';
import { placementOf } from '../composition/placement';
import type { ComposedResource } from '../composition/resource';
import { instanceName, objectKey } from '../composition/stored/chart-names';
import { remoteKey } from '../composition/stored/names';
import type { Kind } from '../crossplane/kind';
import { addValidation } from '../crossplane/validation';
import { expr, toNode } from '../expr/facade';
import { field, typed } from '../expr/field';
import { assertValid, findNode } from '../expr/inspect';
import { and } from '../expr/logic';
import { ABSENT, call, type Node } from '../expr/node';
import { builtInKinds } from '../kubernetes/kinds';
import { groupKind } from '../kubernetes/manifest';
import { type Fields, own as ownValue } from '../kubernetes/values';
import { resolveKind } from '../remote/built-in';
import { RemoteObject } from '../remote/remote-object';
import type { RemoteObjectProps } from '../remote/remote-object-props';
import { Builder, type BuiltObject } from './builder';
import { type Marker, Markers } from './markers';
import { hookProblem, nameProblem } from './object-rules';
import type { ComposedChartProps } from './props';
import { instanceLabeller } from './selectors';
import { verifiedObjects } from './verify';

/**
 * Composes cdk8s constructs for each XR, in the control plane or on a target: cdk8s-plus, imported classes, plain
 * ApiObjects and Helm. Each object becomes a resource with its kind's readiness rule, and with names and selectors that
 * are different for each XR.
 */
export class ComposedChart extends Construct {
  /** All of the chart's resources. Give them to `dependsOn` to wait for the whole chart. */
  readonly resources: readonly ComposedResource[];

  private readonly markers: Markers;
  private readonly objects = new Map<string, BuiltObject>();
  private readonly composed = new Map<string, ComposedResource>();

  /** @param id - The prefix of each resource's key. If you change it, put the old id in `previousKeys`. */
  constructor(
    scope: Construct,
    id: string,
    private readonly props: ComposedChartProps,
  ) {
    super(scope, id);
    const { previousKeys = [] } = props;
    if (previousKeys.some((one: unknown) => typeof one !== 'string' || one === '')) {
      this.refuse(
        "previousKeys takes the chart's earlier ids, as plain text. " +
          'To give the earlier keys of one object, set its previousKeys in the objects option.',
      );
    }
    // It is in selectors, which cannot be changed.
    this.markers = new Markers(instanceName(placementOf(this), previousKeys[0] ?? id));
    const builder = new Builder(props.build, this.markers, this.namespace(), App.of(this));
    const built = verifiedObjects(builder, this.node.path);
    if (built.length === 0)
      this.refuse('build made no objects. Create constructs in it, with the chart that it is given as their scope.');

    const labelled = instanceLabeller(
      built.map(({ manifest }) => manifest),
      String(this.markers.instance.token),
    );
    for (const object of built) {
      if (this.objects.has(object.id))
        this.refuse(`two objects have the id "${object.id}". Give one construct another id.`);
      this.objects.set(object.id, { ...object, manifest: labelled(object.manifest) });
    }
    for (const key of Object.keys(props.objects ?? {})) this.object(key);
    this.resources = built.map((object) => this.compose(object.id, []));
    addValidation(this, () => this.escapedMarkers());
  }

  /**
   * The resource that an object became.
   *
   * @param id - The object's construct path in the chart, such as `web` or `web/Service`.
   * @param kind - Gives the result its types.
   */
  resource<TBody = unknown, TStatus = unknown>(
    id: string,
    kind?: Kind<TBody, TStatus>,
  ): ComposedResource<TBody, TStatus> {
    const { manifest } = this.object(id);
    if (kind && groupKind(kind) !== groupKind(manifest)) {
      this.refuse(`"${id}" is a ${groupKind(manifest)}, not a ${groupKind(kind)}. ${this.listing}`);
    }
    return this.compose(id, []) as ComposedResource<TBody, TStatus>;
  }

  private namespace(): Node {
    const { xr, xrd } = placementOf(this);
    if (this.props.namespace === undefined) {
      return xrd.scope === 'Namespaced' ? field(field(xr, 'metadata'), 'namespace') : ABSENT;
    }
    const namespace = typed(toNode(this.props.namespace), 'a namespace', 'string');
    assertValid(namespace, this.node.path);
    return namespace;
  }

  /** @param readers - The objects that are waiting for this one's name. */
  private compose(id: string, readers: readonly string[]): ComposedResource {
    const done = this.composed.get(id);
    if (done) return done;
    if (readers.includes(id)) {
      this.refuse(
        `these objects hold each other's names: ${[...readers.slice(readers.indexOf(id)), id].join(' -> ')}. ` +
          'Name one of them from the name marker, as in `${name}-token`.',
      );
    }
    const { manifest } = this.object(id);
    const { kinds = [], allowFixedNames = false } = this.props;
    const known = [
      ...kinds,
      ...builtInKinds.map(({ apiVersion, kind, plural, scope }) => ({ apiVersion, kind, plural, scope })),
    ];
    const kind = resolveKind(manifest.kind, manifest.apiVersion, known, `${this.node.path}/${id}`);

    const { name, namespace, ...metadata } = manifest.metadata;
    const isNamedByDefault = this.markers.all.some(
      (one) => one.type === 'object' && one.id === id && one.token === name,
    );
    const problem =
      hookProblem(manifest) ??
      (isNamedByDefault ? undefined : nameProblem(manifest, kind, this.markers, allowFixedNames));
    if (problem) this.refuse(`the ${kind.kind} "${id}" ${problem}`);

    const expressionFor = (marker: Marker) => {
      if (marker.type !== 'object') return expr(marker.node);
      return marker.id === id ? expr(own('name')) : this.compose(marker.id, [...readers, id]).name;
    };
    const written = {
      ...manifest,
      metadata: {
        ...metadata,
        name: isNamedByDefault ? undefined : name,
        // cdk8s gives the chart's namespace to every object.
        namespace: kind.scope === 'Namespaced' ? namespace : undefined,
      },
    };
    const body = this.markers.replace(written, expressionFor, (parts) => expr(call('format', ...parts.map(toNode))));
    const resource = this.addResource(id, kind, body as Fields);
    this.composed.set(id, resource);
    return resource;
  }

  private addResource(id: string, kind: Kind, body: Fields): ComposedResource {
    const { target, when, dependsOn = [], updateAfter = [], orderDeletion, objectNamespace, objects } = this.props;
    const { key = objectKey(this.node.id, id), ...given } = ownValue(objects, id) ?? {};
    if (this.node.tryFindChild(key)) this.refuse(`two objects have the key "${key}". Set key in objects["${id}"].`);
    const options = {
      orderDeletion,
      ...given,
      previousKeys: this.previousKeysOf(id),
      when: when === undefined || given.when === undefined ? (when ?? given.when) : and(when, given.when),
      dependsOn: [...dependsOn, ...(given.dependsOn ?? [])],
      updateAfter: [...updateAfter, ...(given.updateAfter ?? [])],
    };
    const misplaced = (
      target ? (['externalName', 'adopt'] as const) : (['createOnly', 'updateOnly', 'watch'] as const)
    ).find((option) => given[option] !== undefined);
    if (misplaced)
      this.refuse(`${misplaced} of "${id}" works only ${target ? 'without' : 'with'} a target. Remove it.`);
    if (!target) return new NativeResource(this, key, kind, body, options as ResourceOptions);
    const remote = { ...options, target, objectNamespace, manifest: { ...body, kind } };
    return new RemoteObject(this, key, remote as RemoteObjectProps<Kind>);
  }

  /** An object's own previous keys, and then those that it had under the chart's earlier ids. */
  private previousKeysOf(id: string): ResourceOptions['previousKeys'] {
    const { target, objects, previousKeys: chartIds = [] } = this.props;
    const { key, previousKeys = [] } = ownValue(objects, id) ?? {};
    const inherited = key === undefined ? chartIds.map((chartId) => objectKey(chartId, id)) : [];
    return [...new Set([...previousKeys, ...(target ? inherited.map(remoteKey) : inherited)])];
  }

  /** A marker that was carried out of `build` would be written to clusters as it is. */
  private escapedMarkers(): string[] {
    const { model } = placementOf(this);
    const holdsMarker = (node: Node) => node.kind === 'literal' && this.markers.within(node.value).length > 0;
    return [
      ...allEntries(model.entries).map((entry) => ({ where: entry.where, trees: treesOf(entry) })),
      { where: model.where, trees: publishedTrees(model) },
    ]
      .filter(({ trees }) => trees.some((tree) => findNode(tree, holdsMarker)))
      .map(
        ({ where }) =>
          `${where} holds a marker, which means nothing outside build. Use the expression itself, or resource(id).name.`,
      );
  }

  private object(id: string): BuiltObject {
    return this.objects.get(id) ?? this.refuse(`no object has the id "${id}". ${this.listing}`);
  }

  private get listing(): string {
    return `The objects are: ${[...this.objects].map(([id, { manifest }]) => `${id} (${manifest.kind})`).join(', ')}.`;
  }

  private refuse(problem: string): never {
    throw new Error(`${this.node.path}: ${problem}`);
  }
}
