import { ApiObject } from 'cdk8s';

/** A cluster-scoped object. cdk8s would stamp the chart's namespace on it, which strict tools reject. */
export class ClusterObject extends ApiObject {
  override toJson(): unknown {
    const json = super.toJson() as { metadata: { namespace?: string } };
    delete json.metadata.namespace;
    return json;
  }
}
