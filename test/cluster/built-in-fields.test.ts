import { kinds } from '../../imports/built-in-fields';
import { strayFields } from '../../lib/simulator/built-in-fields';
import { type Cluster, startCluster } from './servers';

let cluster: Cluster;
beforeAll(async () => (cluster = await startCluster()));
afterAll(() => cluster?.stop());

/** One object for each leaf of a schema, so that every sibling of a field is unset. */
function eachField(schema, schemas) {
  const name = (schema.allOf?.[0] ?? schema).$ref?.split('/').at(-1);
  if (name) return eachField(schemas[name], schemas);
  if (schema.items) return eachField(schema.items, schemas).map((item) => [item]);
  if (!schema.properties) return ['x'];
  return Object.entries(schema.properties).flatMap(([key, field]) =>
    eachField(field, schemas).map((value) => ({ [key]: value })),
  );
}

test('no field that a newer API server knows is taken for a misspelling', async () => {
  const found = [];
  for (const [apiVersion, kind] of Object.keys(kinds).map((one) => one.split(' '))) {
    const path = `/openapi/v3/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    const { schemas } = JSON.parse(await cluster.client.raw(path)).components;
    const root = Object.values<any>(schemas).find((one) => one['x-kubernetes-group-version-kind']?.[0].kind === kind);
    found.push(...eachField(root, schemas).map((object) => strayFields({ ...object, apiVersion, kind })));
  }
  expect(found.flatMap(({ misspelt }) => misspelt)).toEqual([]);
  expect(found.flatMap(({ doubted }) => doubted)).toContainEqual(expect.stringContaining('spec.hostnameOverride'));
});
