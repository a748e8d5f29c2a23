import { conditionsOf } from '../kubernetes/conditions';
import { compositeLabel, keyAnnotation } from '../kubernetes/crossplane-kinds';
import { contentOf, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { type Fields, fromBase64, isMapping, mapValues, sortBy } from '../kubernetes/values';
import { printYaml } from '../manifests/print';
import { managerOf } from '../simulator/composed-resources';
import { unlessEmpty } from '../simulator/pipeline';
import type { SimulatedResource } from './resource';
import { isXr } from './trace';

const mask = '<generated>';
// A shorter random string may well occur in other text by chance, so it is masked only where it stands alone.
const minEmbeddedLength = 6;

/** Replaces generated strings wherever they occur, inside base64 too. */
export function masked<T>(value: T, generated: ReadonlySet<string>): T {
  const secrets = sortBy(generated, ({ length }) => -length).filter(({ length }) => length >= minEmbeddedLength);
  const hide = (text: string): string =>
    text !== '' && generated.has(text) ? mask : secrets.reduce((rest, secret) => rest.replaceAll(secret, mask), text);
  const visit = (item: unknown): unknown => {
    if (Array.isArray(item)) return item.map(visit);
    if (isMapping(item)) return mapValues(item, visit);
    if (typeof item !== 'string') return item;
    const decoded = /^[A-Za-z0-9+/]{4,}={0,2}$/.test(item) ? fromBase64(item) : '';
    return hide(decoded) === decoded ? hide(item) : `base64(${hide(decoded)})`;
  };
  return generated.size > 0 ? (visit(value) as T) : value;
}

function omit(map: Readonly<Record<string, string>> = {}, key: string): Fields {
  return Object.fromEntries(Object.entries(map).filter(([name]) => name !== key));
}

/** Without what Crossplane adds to every resource. */
function authored(object: KubeObject): Fields {
  const { metadata, ...rest } = contentOf(object);
  const { ownerReferences, finalizers, generateName, labels, annotations, ...names } = metadata;
  return {
    ...rest,
    metadata: {
      ...names,
      ...unlessEmpty('labels', omit(labels, compositeLabel)),
      ...unlessEmpty('annotations', omit(annotations, keyAnnotation)),
    },
  };
}

/** Without times and generations, which depend on how many passes it took. */
function stableStatus({ status = {} }: KubeObject): Fields {
  const { conditions: _conditions, observedGeneration: _rendered, ...fields } = status;
  const conditions = sortBy(conditionsOf(status), ({ type }) => type)
    .filter(({ type }) => type !== 'Responsive')
    .map(({ lastTransitionTime, observedGeneration, ...condition }) => condition);
  return unlessEmpty('status', { ...fields, ...unlessEmpty('conditions', conditions) });
}

function documentsOf(resource: SimulatedResource, title: string, written: Fields): [string, unknown][] {
  if (!isXr(resource)) return [[title, written]];
  const manager = managerOf(resource._object);
  const children = [...resource._composed].flatMap(([key, object]) => {
    const applied = (resource._server.fieldsOf(referenceTo(object), manager) ?? object) as KubeObject;
    return documentsOf(resource.resource(key), title ? `${title} / ${key}` : key, authored(applied));
  });
  return [[title, { ...written, ...stableStatus(resource._object) }], ...children];
}

/** For an XR: its status, and what its composition applied under each key. For any other resource: its content. */
export function snapshotOf(resource: SimulatedResource): string {
  const { apiVersion, kind, ...metadata } = referenceTo(resource._object);
  const root = isXr(resource) ? { apiVersion, kind, metadata } : authored(resource._object);
  return masked(documentsOf(resource, '', root), resource._plane.generated)
    .map(([title, document]) => (title ? `# ${title.replaceAll('\n', ' ')}\n` : '') + printYaml([document]))
    .join('---\n');
}
