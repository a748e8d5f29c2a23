import { ApiObject, type ApiObjectProps, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';

export const OPENCHOREO_API = 'openchoreo.dev/v1alpha1';

/** cdk8s would stamp the chart's namespace on a cluster-scoped object, which strict tools reject. */
export function clusterObject(scope: Construct, id: string, manifest: ApiObjectProps): ApiObject {
  const object = new ApiObject(scope, id, manifest);
  if (object.metadata.namespace !== undefined) object.addJsonPatch(JsonPatch.remove('/metadata/namespace'));
  return object;
}
