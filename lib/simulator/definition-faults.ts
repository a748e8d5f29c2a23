import { childPath, valueAt } from '../kubernetes/field-path';
import { listAt } from '../kubernetes/fields';
import type { KubeObject, Manifest } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import { unreadableKeyword } from '../schema/keywords';

export interface DefinitionFault {
  /** The field at fault. */
  readonly path: string;
  readonly message: string;
}

const missing = (path: string): DefinitionFault => ({ path, message: `${path} is missing` });

function missingText(object: unknown, ...paths: string[]): DefinitionFault | undefined {
  const path = paths.find((one) => typeof valueAt(object, one) !== 'string');
  return path === undefined ? undefined : missing(path);
}

function eachHas(object: KubeObject, list: string, ...fields: string[]): DefinitionFault | undefined {
  const items = listAt(object, list);
  if (items.length === 0) return { path: list, message: `${list} must be a list of at least one entry` };
  return missingText(object, ...items.flatMap((_, index) => fields.map((field) => `${list}[${index}].${field}`)));
}

/** The first keyword that cannot be read in the schemas of a CRD or an XRD. */
export function schemaFault(definition: Manifest): DefinitionFault | undefined {
  for (const [index, version] of listAt(definition, 'spec.versions').entries()) {
    const fault = unreadableKeyword(valueAt(version, 'schema.openAPIV3Schema') ?? {});
    if (!fault) continue;
    const path = fault.path.reduce<string>(childPath, `spec.versions[${index}].schema.openAPIV3Schema`);
    return { path, message: `In ${String(valueAt(version, 'name'))}, ${fault.message}` };
  }
  return undefined;
}

/** Why the simulator cannot use a CRD, if it cannot. */
export function crdFault(crd: KubeObject): DefinitionFault | undefined {
  return missingText(crd, 'spec.group', 'spec.names.kind') ?? eachHas(crd, 'spec.versions', 'name') ?? schemaFault(crd);
}

/** Why Crossplane would serve no XRs for an XRD, if it would not. */
export function xrdFault(xrd: KubeObject): DefinitionFault | undefined {
  const fault = crdFault(xrd);
  if (fault) return fault;
  const scope = valueAt(xrd, 'spec.scope') ?? 'Namespaced';
  if (!['Namespaced', 'Cluster', 'LegacyCluster'].includes(scope as string)) {
    const message = `spec.scope: Unsupported value: ${JSON.stringify(scope)}: supported values: "Namespaced", "Cluster"`;
    return { path: 'spec.scope', message };
  }
  const versions = listAt(xrd, 'spec.versions');
  const referenceable = versions.filter((version) => valueAt(version, 'referenceable') === true);
  if (referenceable.length !== 1 || valueAt(referenceable[0], 'served') !== true) {
    return {
      path: 'spec.versions',
      message: 'exactly one of spec.versions must be referenceable, and it must be served',
    };
  }
  const bare = versions.findIndex((version) => !isMapping(valueAt(version, 'schema.openAPIV3Schema')));
  return bare < 0 ? undefined : missing(`spec.versions[${bare}].schema.openAPIV3Schema`);
}

/** Why the API server would refuse a Composition, if it would. One with no pipeline is refused only when it is used. */
export function compositionFault(composition: KubeObject): DefinitionFault | undefined {
  const fault = missingText(composition, 'spec.compositeTypeRef.apiVersion', 'spec.compositeTypeRef.kind');
  if (fault !== undefined || composition.spec?.pipeline === undefined) return fault;
  const names = listAt(composition, 'spec.pipeline').map((step) => valueAt(step, 'step'));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (typeof repeated === 'string') {
    return { path: 'spec.pipeline', message: `spec.pipeline has two steps named ${repeated}` };
  }
  return eachHas(composition, 'spec.pipeline', 'step', 'functionRef.name');
}
