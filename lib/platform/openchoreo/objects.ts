import { ApiObject, type ApiObjectProps, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';

export const OPENCHOREO_API = 'openchoreo.dev/v1alpha1';

/** cdk8s would stamp the chart's namespace on a cluster-scoped object, which strict tools reject. */
export function clusterObject(scope: Construct, id: string, manifest: ApiObjectProps): ApiObject {
  const object = new ApiObject(scope, id, manifest);
  if (object.metadata.namespace !== undefined) object.addJsonPatch(JsonPatch.remove('/metadata/namespace'));
  return object;
}

export function checkName(where: string, what: string, name: string): string {
  if (typeof name === 'string' && /^(?=.{1,63}$)[a-z0-9]+(-+[a-z0-9]+)*$/.test(name)) return name;
  throw new Error(
    `${where}: ${what} is ${JSON.stringify(name)}. Use at most 63 lower-case letters, digits and dashes.`,
  );
}
