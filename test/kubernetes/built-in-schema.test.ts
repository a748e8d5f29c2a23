import { builtInKind, builtInKinds } from '../../lib/kubernetes/kinds';
import { modulesLoadedBy } from '../runner/modules-loaded';

const schemaOf = (apiVersion: string, kind: string): any => builtInKind({ apiVersion, kind })!.schema();

test.each(builtInKinds)('$kind has a schema in which every reference is resolved', (record) => {
  const seen = new Set<any>([record.schema()]);
  for (const { properties = {}, items, additionalProperties } of seen) {
    for (const child of [...Object.values(properties), items, additionalProperties]) if (child) seen.add(child);
  }
  expect(record.schema().properties).toHaveProperty('metadata.properties.name.type', 'string');
  expect([...seen].filter((schema) => typeof schema !== 'object' || Object.keys(schema).length === 0)).toEqual([]);
});

test('a schema keeps types, enums, required fields and list keys', () => {
  const pod = schemaOf('apps/v1', 'Deployment').properties.spec.properties.template.properties.spec;
  expect(pod.required).toEqual(['containers']);
  expect(pod.properties.hostnameOverride).toEqual({ type: 'string' });
  expect(pod.properties.restartPolicy.enum).toEqual(['Always', 'Never', 'OnFailure']);

  const { name, ports, resources, readinessProbe } = pod.properties.containers.items.properties;
  expect(name).toEqual({ type: 'string' });
  expect(ports['x-kubernetes-list-map-keys']).toEqual(['containerPort', 'protocol']);
  expect(ports.items.properties.protocol.default).toBe('TCP');
  expect(resources.properties.limits.additionalProperties.format).toBe('quantity');
  expect(readinessProbe.properties.httpGet.properties.port).toMatchObject({ 'x-kubernetes-int-or-string': true });
});

test('the schemas are loaded on first use', () => {
  const isLoadedBy = (use: string) =>
    modulesLoadedBy(`require('./lib/kubernetes/kinds').builtInKinds[0].${use}`).some((path) =>
      path.endsWith('imports/kubernetes/schemas.ts'),
    );
  expect([isLoadedBy('plural'), isLoadedBy('schema()')]).toEqual([false, true]);
});
