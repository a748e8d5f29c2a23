import { compositeLabel, keyAnnotation } from '../kubernetes/crossplane-kinds';
import {
  asController,
  contentOf,
  controllerOf,
  type KubeObject,
  type Metadata,
  type Reference,
} from '../kubernetes/manifest';
import { isMapping, mapValues, sortBy } from '../kubernetes/values';
import { isValidName } from './admission';
import type { ApiServer } from './api-server';
import type { Struct } from './functions/protocol';
import { generatedName } from './identity';
import { ownersShape } from './known-shapes';
import { ReconcileError } from './reconcile-error';
import { conform } from './shapes';
import type { Definition, Machinery } from './xrd';

export type Warn = (reason: string, message: string) => void;

/** The field manager under which an XR applies what it composes. */
export function managerOf(xr: KubeObject): string {
  return `composed by ${xr.kind} ${xr.metadata.name}`;
}

function referencesOf(xr: KubeObject, xrd: Definition): Reference[] {
  return (xrd.machineryOf(xr).resourceRefs ?? []).flatMap(({ apiVersion, kind, name, namespace }) =>
    name ? [{ apiVersion, kind, name, namespace: xr.metadata.namespace ?? namespace }] : [],
  );
}

/** An XR's composed resources, by key. One that another owner controls is not among them. */
export function observeComposed(server: ApiServer, xr: KubeObject, xrd: Definition): Map<string, KubeObject> {
  const observed = new Map<string, KubeObject>();
  for (const reference of referencesOf(xr, xrd)) {
    const object = server.get(reference);
    if (!object || (controllerOf(object)?.uid ?? xr.metadata.uid) !== xr.metadata.uid) continue;
    const key = object.metadata.annotations?.[keyAnnotation];
    if (!key) {
      const cause = `encountered composed resource without required "${keyAnnotation}" annotation`;
      throw new ReconcileError(`cannot get existing composed resources: ${cause}`);
    }
    observed.set(key, object);
  }
  return observed;
}

export function toResourceRefs(xr: KubeObject, resources: Iterable<KubeObject>): Machinery['resourceRefs'] {
  const references = Array.from(resources, ({ apiVersion, kind, metadata: { name, namespace } }) =>
    namespace && !xr.metadata.namespace ? { apiVersion, kind, name, namespace } : { apiVersion, kind, name },
  );
  return sortBy(references, ({ apiVersion, kind, name, namespace = '' }) => apiVersion + kind + name + namespace);
}

/** Crossplane reads labels and annotations as a map of strings, and takes a map with anything else in it as empty. */
function stringMap(key: string, field: string, map: unknown, warn: Warn): Record<string, string> {
  if (!isMapping(map)) return {};
  const [culprit] = Object.entries(map).find(([, value]) => typeof value !== 'string' && value !== null) ?? [];
  if (culprit === undefined) return mapValues(map, (value) => (value ?? '') as string);
  const loss = `so Crossplane drops all of its ${field} without a word. Put the value in quotes.`;
  warn('Simulator', `In composed resource "${key}", metadata.${field}[${culprit}] is not a string, ${loss}`);
  return {};
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

function inheritedLabels(xr: KubeObject): Record<string, string> {
  const labels = xr.metadata.labels ?? {};
  const claim = ['crossplane.io/claim-name', 'crossplane.io/claim-namespace'];
  const keys = [compositeLabel, ...(claim.every((key) => labels[key]) ? claim : [])];
  return Object.fromEntries(keys.map((key) => [key, labels[key] ?? '']));
}

/** Turns what a pipeline returned for a key into what Crossplane applies: named, placed, labelled and owned. */
export function renderComposed(
  server: ApiServer,
  xr: KubeObject,
  key: string,
  resources: { readonly desired: Struct; readonly observed: KubeObject | undefined },
  warn: Warn,
): KubeObject {
  const quoted = JSON.stringify(key);
  const type = { apiVersion: textOf(resources.desired.apiVersion), kind: textOf(resources.desired.kind) };
  if (!type.apiVersion || !type.kind) {
    const cause = `Object '${type.kind ? 'apiVersion' : 'Kind'}' is missing`;
    throw new ReconcileError(`cannot unmarshal desired composed resource ${quoted} from RunFunctionResponse: ${cause}`);
  }
  const written = (isMapping(resources.desired.metadata) ? resources.desired.metadata : {}) as unknown as Metadata;
  const desired = contentOf({ ...resources.desired, ...type, metadata: written });
  const { name: _name, namespace: _namespace, generateName: _prefix, ...rest } = desired.metadata;
  // Once a key is observed, its resource keeps its name and place whatever the pipeline says.
  const identity = resources.observed?.metadata ?? written;
  const [name, wanted] = [textOf(identity.name), textOf(identity.namespace)];
  const home = xr.metadata.namespace;

  if (home && !wanted && server.kinds.isNamespaced(type) === false) {
    const what = `composed resource ${quoted} (a ${type.kind} named ${name})`;
    throw new ReconcileError(`cannot apply cluster scoped ${what} for a namespaced composite resource.`);
  }
  if (home && wanted && wanted !== home) {
    const message = `cannot create composed resource ${quoted} in namespace "${wanted}", using XR namespace "${home}" instead`;
    warn('NamespaceOverridden', message);
  }
  const labels = { ...stringMap(key, 'labels', written.labels, warn), ...inheritedLabels(xr) };
  const annotations = { ...stringMap(key, 'annotations', written.annotations, warn), [keyAnnotation]: key };
  const faults: string[] = [];
  conform(written.ownerReferences ?? [], ownersShape, 'metadata.ownerReferences', faults);
  if (faults.length > 0)
    throw new ReconcileError(`cannot render metadata for composed resource ${quoted}: ${faults.join(', ')}`);
  const rival = controllerOf(desired);
  if (rival && rival.uid !== xr.metadata.uid) {
    const cause = `${name} is already controlled by ${rival.kind} ${rival.name} (UID ${rival.uid ?? ''})`;
    throw new ReconcileError(
      `cannot render metadata for composed resource ${quoted}: cannot set controller reference: ${cause}`,
    );
  }
  const owners = (written.ownerReferences ?? []).filter(({ uid }) => uid !== xr.metadata.uid);
  const generateName = textOf(identity.generateName) || (name ? '' : `${labels[compositeLabel] ?? ''}-`);
  const namespace = home ?? wanted;
  const metadata = {
    ...rest,
    name: name || generatedName(generateName, xr.metadata.uid ?? '', key),
    ...(generateName && { generateName }),
    ...(namespace && { namespace }),
    labels,
    annotations,
    ownerReferences: [...owners, asController(xr)],
  };
  const object = { ...desired, metadata };
  if (isValidName(object)) return object;
  const fault = `has an invalid name ${JSON.stringify(metadata.name)}. Must be a valid RFC 1123 subdomain name.`;
  throw new ReconcileError(`cannot apply composed resource ${quoted} because it ${fault}`);
}
