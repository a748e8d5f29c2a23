import { ApiObject, App, Chart, type IResolver } from 'cdk8s';
import { ADDRESSES, CHART_ID, objectId, volumeName } from '../composition/stored/chart-names';
import { encode } from '../composition/stored/digest';
import { toNode } from '../expr/facade';
import { typed } from '../expr/field';
import { describe, findNode } from '../expr/inspect';
import type { Node } from '../expr/node';
import type { ObjectManifest } from '../kubernetes/manifest';
import { isMapping, mapValues } from '../kubernetes/values';
import { type Marker, type Markers, type Substitutes, TEXT_TOKEN } from './markers';
import type { ComposedChartProps } from './props';

/** An object that `build` made, with markers in it. */
export interface BuiltObject {
  readonly id: string;
  /** The hashes in its construct path. They go into its key. */
  readonly addresses: string;
  readonly manifest: ObjectManifest;
}

/** A mistake in how `build` uses its chart or its markers, as opposed to a construct's own complaint. */
export class MarkerError extends Error {}

/** cdk8s would take an expression for one of its own tokens, and call it. */
const refuseExpressions: IResolver = {
  resolve({ key, value }) {
    const node = typeof value === 'function' ? toNode(value) : undefined;
    if (!node || node.kind === 'invalid') return;
    throw new Error(`${key.join('.')} is the expression ${describe(node)}. Wrap it in text() or integer().`);
  },
};

/** Such as `main.ts:12`. */
function callerOf(called: (value: unknown) => unknown): string {
  const trace = { stack: '' };
  Error.captureStackTrace(trace, called);
  return /([^\s/\\(]+:\d+):\d+\)?$/m.exec(trace.stack)?.[1] ?? '';
}

/** Calls `build` on a chart in an app of its own, so that no path or hash depends on where the ComposedChart is. */
export class Builder {
  /** The markers that the first call asked for, in order. */
  readonly requested: Marker[] = [];
  /** The file and line at which each was first asked for, which is where the prop is. */
  readonly sites = new Map<Marker, string>();
  private readonly objectNames: Marker[] = [];
  private readonly namespace: Marker | string | undefined;
  private isFirst = true;

  constructor(
    private readonly build: ComposedChartProps['build'],
    readonly markers: Markers,
    namespace: Node,
    private readonly outerApp: App,
  ) {
    if (namespace.kind === 'literal') this.namespace = String(namespace.value);
    else if (namespace.kind !== 'absent') this.namespace = markers.addNamespace(namespace);
  }

  run(substitutes: Substitutes = new Map()): BuiltObject[] {
    const valueOf = (marker: Marker) => substitutes.get(marker)?.value ?? marker.token;
    let [requests, names] = [0, 0];
    const mark = (value: unknown, type: 'string' | 'integer', role: string) => {
      const node = typed(toNode(value), `given to ${role}`, type);
      const mistake = findNode(node, ({ kind }) => kind === 'invalid');
      if (mistake?.kind === 'invalid') throw new MarkerError(mistake.message);
      if (node.kind === 'literal') return node.value;
      const marker = this.markerFor(node, type, requests++);
      if (!this.sites.has(marker)) this.sites.set(marker, callerOf(type === 'string' ? text : integer));
      return valueOf(marker);
    };
    const text = (value: unknown): string => mark(value, 'string', 'text()') as string;
    const integer = (value: unknown): number => mark(value, 'integer', 'integer()') as number;

    const app = new App({ resolvers: [refuseExpressions, ...this.outerApp.resolvers] });
    const namespace = typeof this.namespace === 'object' ? String(valueOf(this.namespace)) : this.namespace;
    const chart = new Chart(app, CHART_ID, { namespace });
    chart.generateObjectName = (object) =>
      String(valueOf((this.objectNames[names++] ??= this.markers.addObject(this.idOf(object)))));
    const outside = this.isFirst ? new Set(this.outerApp.node.findAll()) : undefined;
    this.build(chart, { text, integer, name: String(valueOf(this.markers.instance)) });
    const stray = outside && this.outerApp.node.findAll().find((one) => !outside.has(one));
    if (stray) {
      throw new MarkerError(
        `build made ${stray.node.path} in the wrong scope. ` +
          'Use the chart that build is given as its scope, or make it outside build.',
      );
    }

    const constructs = app.node.findAll();
    const problems = constructs.flatMap((one) => one.node.validate());
    if (problems.length > 0) throw new Error(problems.join(' '));
    const objects = constructs
      .filter((one) => one instanceof ApiObject)
      .map((object) => ({
        id: this.idOf(object),
        addresses: object.node.path.match(ADDRESSES)?.join() ?? '',
        manifest: this.withFixedVolumeNames(object.toJson()) as ObjectManifest,
      }));
    this.isFirst = false;
    return objects;
  }

  private markerFor(node: Node, type: 'string' | 'integer', position: number): Marker {
    // A secret that `build` generates is a new one in each call, so it is known by its position.
    const earlier = this.requested[position];
    const isRepeat = earlier && earlier.type !== 'object' && encode(earlier.node) === encode(node);
    const marker = this.markers.find(node) ?? (isRepeat ? earlier : this.markers.addValue(node, type));
    if (this.isFirst) this.requested.push(marker);
    return marker;
  }

  private idOf({ node, kind }: ApiObject): string {
    const withoutMarkers = (id: string) => this.markers.split(id).filter((part) => typeof part === 'string');
    const ids = node.scopes.slice(2).map((scope) => withoutMarkers(scope.node.id).join(''));
    return objectId(ids, kind);
  }

  /** cdk8s-plus names a volume after its source, and cuts the result. It need only be unique in its pod. */
  private withFixedVolumeNames(value: unknown, key = ''): unknown {
    if (Array.isArray(value)) return value.map((item) => this.withFixedVolumeNames(item, key));
    if (!isMapping(value)) return value;
    const fields = mapValues(value, (item, name) => this.withFixedVolumeNames(item, name));
    if (!/^volume(s|Mounts|Devices)$/.test(key) || typeof fields.name !== 'string') return fields;
    const text = fields.name.replace(TEXT_TOKEN, (found) => {
      const marker = this.objectNames.find(({ token }) => found.startsWith(String(token)));
      return marker?.type === 'object' ? marker.id : found;
    });
    return text === fields.name ? fields : { ...fields, name: volumeName(text) };
  }
}
