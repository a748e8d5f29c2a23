import type { FieldPath } from '../kubernetes/field-path';
import type { Manifest } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import { InputError } from './input-error';
import { lineOfField } from './lines';
import { withoutNulls } from './nulls';
import type { LoadedManifest } from './origin';
import { firstLine, parseDocuments, YamlError } from './yaml';

/**
 * Reads the manifests of a text.
 *
 * @param lenient - Whether to pass over documents that were not meant as manifests.
 */
export function loadText(text: string, file: string, lenient = false): LoadedManifest[] {
  return parseDocuments(text, file).flatMap(({ value, source }) =>
    unpack(value, lenient, (path, lineInValue) => ({
      file,
      line: path.length === 0 ? firstLine(source) : lineOfField(source, path, lineInValue),
    })),
  );
}

/** The manifests in a value: itself, or the items of a list. */
export function unpack(value: unknown, lenient: boolean, locate: LoadedManifest['locate']): LoadedManifest[] {
  const unpackItems = (items: unknown[], prefix: FieldPath, skipOthers: boolean) =>
    items.flatMap((item, index) => unpack(item, skipOthers, (path, line) => locate([...prefix, index, ...path], line)));

  if (Array.isArray(value)) return unpackItems(value, [], lenient);
  if (isMapping(value) && String(value.kind).endsWith('List') && 'items' in value && !('spec' in value)) {
    if (Array.isArray(value.items)) return unpackItems(value.items, ['items'], false);
    if (value.items === null) return [];
  }
  const fault = faultOf(value);
  if (fault === undefined)
    return [{ manifest: withoutNulls(withoutSops(value as Manifest)), origin: locate([]), locate }];
  if (lenient && !meantAsManifest(value)) return [];
  const [reason, { file, line = 1 }] = [`this is not a Kubernetes manifest: ${fault}`, locate([])];
  throw file === undefined ? new InputError(`In the objects given, ${reason}.`) : new YamlError(reason, line, file);
}

/** SOPS adds a field of its own to what it encrypts, and takes it out again before anything is applied. */
function withoutSops(manifest: Manifest): Manifest {
  if (!isMapping(manifest.sops) || !('mac' in manifest.sops)) return manifest;
  const plain: Record<string, unknown> = { ...manifest };
  delete plain.sops;
  return plain as Manifest;
}

function faultOf(value: unknown): string | undefined {
  if (!isMapping(value)) return `it is ${value === null ? 'null' : `a ${typeof value}`}, not a mapping`;
  for (const field of ['apiVersion', 'kind']) {
    if ((value[field] ?? '') === '') return `it has no ${field}`;
    if (typeof value[field] !== 'string') return `its ${field} is not text`;
  }
  const metadata = value.metadata ?? {};
  if (!isMapping(metadata)) return 'its metadata is not a mapping';
  const field = ['name', 'namespace'].find((name) => typeof (metadata[name] ?? '') !== 'string');
  return field && `its metadata.${field} is read as ${JSON.stringify(metadata[field])}, not as text. Put it in quotes`;
}

// A manifest with a misspelt apiVersion must not vanish, though a Helm Chart.yaml, which has one too, should.
function meantAsManifest(value: unknown): boolean {
  if (!isMapping(value) || !('metadata' in value)) return false;
  // Other tools have kinds too, and a `version` in place of an apiVersion.
  return 'apiVersion' in value || ('kind' in value && !('version' in value));
}
