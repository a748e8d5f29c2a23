import { xrdKind } from '../kubernetes/crossplane-kinds';
import { crdKind } from '../kubernetes/kinds';
import { groupKind, type Manifest } from '../kubernetes/manifest';
import { type Fields, isMapping } from '../kubernetes/values';

/** These keywords of a schema hold data, in which null is a value. */
const DATA = ['default', 'example', 'enum'];

function hasNull(value: unknown): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).some(hasNull));
}

function withoutNullFields(value: Fields, convert = (item: unknown, _key: string) => item): Fields {
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, convert(item, key)]));
}

/** A part of a definition. A field with nothing after its name has an empty schema. */
function tidy(value: unknown, key: string): unknown {
  if (DATA.includes(key)) return value;
  if (Array.isArray(value)) return value.map((item) => tidy(item, ''));
  if (!isMapping(value)) return value;
  if (key !== 'properties') return withoutNullFields(value, tidy);
  return Object.fromEntries(Object.entries(value).map(([name, schema]) => [name, tidy(schema ?? {}, '')]));
}

/** The API server takes a field with nothing after its name for an absent one, in metadata and in a definition. */
export function withoutNulls(manifest: Manifest): Manifest {
  const { metadata, spec } = manifest as { metadata?: Fields | null; spec?: unknown };
  const isDefinition = [xrdKind, crdKind].includes(groupKind(manifest));
  const changes = {
    ...(hasNull(metadata) && { metadata: withoutNullFields(metadata ?? {}) }),
    ...(isDefinition && hasNull(spec) && { spec: tidy(spec, 'spec') }),
  };
  return Object.keys(changes).length > 0 ? { ...manifest, ...changes } : manifest;
}
