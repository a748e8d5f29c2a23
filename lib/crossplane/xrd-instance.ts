import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { isDnsLabel, isDnsSubdomain } from '../kubernetes/names';
import { admit } from '../schema/admission';
import { fieldOf, type OpenApiSchema } from '../schema/openapi';
import { ClusterObject, ManifestObject } from './manifest-object';
import type { KindName } from './kind';
import type { XrdCompositions } from './xrd-compositions';
import type { CompositionChoice, XrInstanceProps } from './xrd-props';
import type { XrdSchema } from './xrd-schema';
import { addValidation } from './validation';

interface Definition {
  readonly kind: KindName;
  readonly schema: XrdSchema;
  readonly compositions: XrdCompositions;
}

interface XrManifest {
  readonly metadata: { readonly name: string; readonly namespace?: string };
  readonly spec?: { readonly crossplane?: CompositionChoice };
}

/** Writes an XR. It is admitted at synth, when its lazy values, its patches and all compositions are known. */
export function createXr(scope: Construct, id: string, props: XrInstanceProps, definition: Definition): ApiObject {
  const { name = id, namespace, labels, annotations, composition } = props;
  const { apiVersion, kind, scope: reach } = definition.kind;
  const fail = (problem: string) => new Error(`${scope.node.path}/${id}: ${problem}`);
  if (reach === 'Cluster' && namespace !== undefined) throw fail(`${kind} is cluster-scoped. Remove namespace.`);
  const lost = findNull(props.spec, 'spec');
  if (lost) throw fail(`${lost} is null, which cdk8s drops from the YAML. Leave the field out, or give it a value.`);

  let spec = (props.spec as XrInstanceProps['spec'] | undefined) ?? {};
  if (composition !== undefined) {
    if (spec.crossplane?.compositionRef ?? spec.crossplane?.compositionSelector) {
      throw fail('composition and spec.crossplane both choose the composition. Keep one of them.');
    }
    const compositionRef = { name: typeof composition === 'string' ? composition : composition.name };
    spec = { ...spec, crossplane: { ...spec.crossplane, compositionRef } };
  }

  const metadata = { name, namespace, labels, annotations: annotations && { ...annotations } };
  const xr = new (reach === 'Cluster' ? ClusterObject : ManifestObject)(scope, id, {
    apiVersion,
    kind,
    metadata,
    spec,
  });
  addValidation(xr, () => refusals(xr.toJson() as XrManifest, definition));
  return xr;
}

function findNull(value: unknown, path: string): string | undefined {
  if (value === null) return path;
  if (typeof value !== 'object') return undefined;
  for (const [key, child] of Object.entries(value)) {
    const found = findNull(child, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`);
    if (found) return found;
  }
  return undefined;
}

function refusals(xr: XrManifest, { kind: { kind }, schema, compositions }: Definition): string[] {
  const { name, namespace } = xr.metadata;
  const { pruned, problems } = admit(schema.served, xr);
  const chosen = xr.spec?.crossplane?.compositionRef?.name;
  const naming = 'Use lower-case letters, digits and dashes';
  return [
    ...(isDnsSubdomain(name) ? [] : [`"${name}" is not a valid name. ${naming}, in the id or in name.`]),
    ...(namespace === undefined || isDnsLabel(namespace)
      ? []
      : [`"${namespace}" is not a valid namespace. ${naming}.`]),
    ...pruned.map((path) => `${path} is not a field of ${kind}. Use one of: ${siblings(schema.served, path)}.`),
    ...problems.map(({ path, message }) => {
      const fix = message === 'Required value' ? 'Set it, or give it a default in' : 'Change it, or';
      return `${path === '' ? '' : `${path}: `}${message}. ${fix} the schema of ${kind}.`;
    }),
    ...(chosen === undefined ? [] : compositions.validateChoice('composition', chosen)),
  ];
}

function siblings(root: OpenApiSchema, path: string): string {
  let parent: OpenApiSchema | undefined = root;
  for (const step of path.split(/\.|(?=\[)/).slice(0, -1)) {
    parent = step.startsWith('[') ? parent?.items : fieldOf(parent, step);
  }
  return Object.keys(parent?.properties ?? {}).join(', ') || '(none)';
}
