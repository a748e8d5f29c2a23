import { type FieldPath, segments } from '../kubernetes/field-path';
import type { KubeObject, Manifest } from '../kubernetes/manifest';
import { applyDefaults, prune, validate } from '../schema/admission';
import { fieldOf, type OpenApiSchema } from '../schema/openapi';
import { xrdFault } from '../simulator/definition-faults';
import { SCHEMAS } from './definition-schemas';

export type DefinitionKind = keyof typeof SCHEMAS;

/** A fault in the fields of an XRD or a Composition. */
export interface FieldFault {
  readonly path: FieldPath;
  readonly message: string;
  readonly fix?: string;
}

/** The required fields that it lacks, and the values that Crossplane does not take. */
export function invalidFields(kind: DefinitionKind, manifest: Manifest): FieldFault[] {
  const schema = SCHEMAS[kind].get(manifest.apiVersion);
  if (!schema) {
    const fix = `Use ${[...SCHEMAS[kind].keys()].join(' or ')}.`;
    return [{ path: ['apiVersion'], message: `Crossplane has no ${kind} in ${manifest.apiVersion}.`, fix }];
  }
  const { problems } = validate(schema, applyDefaults(schema, manifest));
  return problems.map(({ path, message }) => ({ path: segments(path), message: `${path}: ${message}.` }));
}

/** The fields that Crossplane does not know. kubectl refuses those, and a lenient client loses them. */
export function unknownFields(kind: DefinitionKind, manifest: Manifest): FieldFault[] {
  const schema = SCHEMAS[kind].get(manifest.apiVersion);
  if (!schema) return [];
  const inMetadata = prune(fieldOf(schema, 'metadata') ?? {}, manifest.metadata, 'metadata').pruned;
  return [...inMetadata, ...prune(schema, manifest).pruned].map((field) => {
    const path = segments(field);
    const parent = path
      .slice(0, -1)
      .reduce<OpenApiSchema | undefined>((outer, key) => outer?.items ?? fieldOf(outer, String(key)), schema);
    const known = Object.keys(parent?.properties ?? {}).join(', ');
    const fix = known === '' ? undefined : `Remove it, or spell it as one of: ${known}.`;
    return { path, message: `${field} is not a field of a ${kind}.`, fix };
  });
}

/** Why nothing further can be read from an XRD. There is no such fault in one that Crossplane would serve. */
export function unusableXrd(manifest: Manifest): FieldFault[] {
  const fault = xrdFault(manifest as KubeObject);
  if (fault === undefined) return invalidFields('CompositeResourceDefinition', manifest);
  return [{ path: segments(fault.path), message: `${fault.message}.` }];
}
