// What each target does with a program's items.
import type { Dict, Value } from '../../../go-template/engine/go/values';
import { copy, isMapping, mapValues, merge } from '../../../kubernetes/values';
import { fromJson, parsePath, toStruct, write } from '../patch-and-transform/paths';
import type { FunctionResource, FunctionState, Readiness, RunFunctionRequest, Struct } from '../protocol';
import { desiredXr, Fatal } from '../responses';
import type { Spec } from './input';
import { type Meta, META_API_VERSION } from './meta';

const NAME = 'krm.kcl.dev/composition-resource-name';
const READY = 'krm.kcl.dev/ready';
const READINESS = new Map<string, Readiness | undefined>([
  ['True', 'READY_TRUE'],
  ['False', 'READY_FALSE'],
  ['Unspecified', undefined],
]);

const metadataOf = ({ metadata }: Struct): Struct => (isMapping(metadata) ? metadata : {});
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Removes an annotation and returns it. One value that is not text hides them all from the function. */
function take(item: Struct, key: string): string | undefined {
  const metadata = metadataOf(item);
  const { annotations } = metadata;
  if (!isMapping(annotations) || Object.values(annotations).some((one) => typeof (one ?? '') !== 'string')) {
    return undefined;
  }
  const { [key]: value, ...others } = mapValues(annotations, textOf);
  metadata.annotations = others;
  return value;
}

const takeKey = (item: Struct): string => take(item, NAME) ?? textOf(metadataOf(item).name);

function withReadiness({ resource = {}, ready }: FunctionResource): FunctionResource {
  const value = take(resource, READY);
  if (value !== undefined && !READINESS.has(value)) {
    throw new Fatal(
      `invalid function input: invalid "${READY}" annotation value ${JSON.stringify(value)}: must be True, False, or Unspecified`,
    );
  }
  const readiness = value === undefined ? ready : READINESS.get(value);
  return { resource, ...(readiness && { ready: readiness }) };
}

/** Each value that is neither a map nor a list, by the path that the function makes up for it. */
function leaves(value: unknown, path: string): [string, unknown][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => leaves(item, `${path}[${index}]`));
  if (!isMapping(value)) return [[path.slice(1), value]];
  // Anywhere else, a key with a dot becomes two keys.
  const isQuoted = /\.metadata\.(annotations|labels)$/.test(path);
  return Object.entries(value).flatMap(([key, item]) => leaves(item, isQuoted ? `${path}[${key}]` : `${path}.${key}`));
}

function patched(base: Struct, patch: Struct, kept: readonly string[] = []): Struct {
  const result: Value = fromJson(base);
  for (const [path, value] of leaves(patch, '')) {
    if (!kept.includes(path)) write(result as Dict, parsePath(path), fromJson(value));
  }
  return toStruct(result as Dict);
}

class Desired {
  private xr: Struct;
  private readonly resources: Map<string, FunctionResource>;
  /** The kind and name of this step's item under each key. */
  private readonly taken = new Map<string, string>();

  constructor(
    private readonly request: RunFunctionRequest,
    private readonly meta: Meta,
  ) {
    this.xr = desiredXr(request);
    const earlier = Object.entries(request.desired?.resources ?? {});
    this.resources = new Map(earlier.map(([key, { resource, ready }]) => [key, copy({ resource, ready })]));
  }

  /** The readiness that an earlier step gave the XR is lost, as in the real function. */
  get state(): FunctionState {
    const details = { ...this.request.desired?.composite?.connectionDetails, ...this.meta.details };
    return {
      composite: { resource: this.xr, ...(Object.keys(details).length > 0 && { connectionDetails: details }) },
      ...(this.resources.size > 0 && { resources: Object.fromEntries(this.resources) }),
    };
  }

  /** The default target: any item of the XR's own type gives its status, and no more. */
  sort(items: readonly Struct[]): void {
    for (const item of items) {
      if (item.apiVersion === this.xr.apiVersion && item.kind === this.xr.kind) {
        const [old, now] = [this.xr.status ?? {}, item.status ?? {}];
        if (!isMapping(old) || !isMapping(now)) throw new Fatal('cannot get templated composite status: not a map');
        this.xr = { ...this.xr, status: merge(old, now) };
      } else if (item.apiVersion === META_API_VERSION) this.meta.add(item);
      else this.resources.set(this.claimKey(item), withReadiness({ resource: item }));
    }
  }

  patchXr(items: readonly Struct[]): void {
    for (const item of items) this.xr = patched(this.xr, item);
  }

  /** An item's top-level fields replace those of an earlier step's resource. */
  add(items: readonly Struct[]): void {
    for (const item of items) {
      const key = this.claimKey(item);
      this.resources.set(key, { resource: { ...this.resources.get(key)?.resource, ...item } });
    }
    this.readReadiness();
  }

  patch(items: readonly Struct[], bases: Spec['resources'] = []): void {
    for (const { name = '', base } of bases) this.resources.set(name, { resource: copy(base) });
    const matched = items.map((item) => ({ item, key: takeKey(item) })).filter(({ key }) => this.resources.has(key));
    if (matched.length < items.length) {
      throw new Fatal(`failed to match all resources, found ${matched.length} / ${items.length} patches`);
    }
    for (const { item, key } of matched) {
      const { resource = {}, ready } = this.resources.get(key) ?? {};
      this.resources.set(key, { resource: patched(resource, item, ['apiVersion', 'kind', 'metadata.name']), ready });
    }
    this.readReadiness();
  }

  private readReadiness(): void {
    for (const [key, one] of this.resources) this.resources.set(key, withReadiness(one));
  }

  private claimKey(item: Struct): string {
    const key = takeKey(item);
    const [first, second] = [this.taken.get(key), `${textOf(item.kind)}/${textOf(metadataOf(item).name)}`];
    if (first !== undefined) {
      throw new Fatal(
        `multiple composed resources with name ${JSON.stringify(key)} returned: ${first} and ${second}. ` +
          `Set different metadata.name or metadata.annotations."${NAME}" to distinguish them.`,
      );
    }
    this.taken.set(key, second);
    return key;
  }
}

/** Changes the items. A target that the function does not know is the default one. */
export function desiredState(request: RunFunctionRequest, spec: Spec, items: Struct[], meta: Meta): FunctionState {
  const desired = new Desired(request, meta);
  if (spec.target === 'XR') desired.patchXr(items);
  else if (spec.target === 'Resources') desired.add(items);
  else if (spec.target === 'PatchDesired') desired.patch(items);
  else if (spec.target === 'PatchResources') desired.patch(items, spec.resources);
  else desired.sort(items);
  return desired.state;
}
