import { compositeSchema } from '../../schema/composite';
import type { OpenApiSchema } from '../../schema/openapi';
import type { Definition } from './definition';
import type { OpenApi } from './open-api';

const writeConnectionSecretToRef: OpenApi = {
  type: 'object',
  required: ['name', 'namespace'],
  properties: { name: { type: 'string' }, namespace: { type: 'string' } },
};

/** The schema of an XR: the spec and status of its XRD, with the fields that Crossplane adds. */
export function withCompositeFields(declared: OpenApi, scope: Definition['scope']): OpenApi {
  const schema = compositeSchema(declared as OpenApiSchema, scope === 'Namespaced' ? scope : 'Cluster') as OpenApi;
  if (scope !== 'LegacyCluster') return schema;

  // A legacy XR has Crossplane's fields directly in its spec.
  const { crossplane } = schema.properties?.spec?.properties ?? {};
  const properties = {
    ...declared.properties?.spec?.properties,
    ...crossplane?.properties,
    writeConnectionSecretToRef,
  };
  return { ...schema, properties: { ...schema.properties, spec: { ...schema.properties?.spec, properties } } };
}
