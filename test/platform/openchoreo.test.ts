import { Testing, Yaml } from 'cdk8s';
import { OpenChoreoAgentAccess } from '../../lib/platform/openchoreo';
import { admit, applyDefaults } from '../../lib/schema/admission';
import { evaluateCel } from '../../lib/schema/cel';
import { compositeSchema } from '../../lib/schema/composite';
import { offer } from './openchoreo.fixture';

const { xrd, type, controlPlane, dataPlane } = offer();
const [{ spec: definition, metadata }, resource, binding] = Testing.synth(controlPlane);
const [instance] = definition.resources;

/** Runs the CEL in a template. OpenChoreo's oc_omit() becomes null, and such fields are left out. */
function render(node, variables) {
  if (typeof node === 'object') {
    const entries = Object.entries(node).map(([key, child]) => [key, render(child, variables)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  }
  const [, source, suffix] = /^\$\{(.*)\}(.*)$/.exec(node) ?? [];
  if (source === undefined) return node;
  const result = evaluateCel(source.replace('oc_omit()', 'null'), variables);
  if (result.kind !== 'value') throw new Error(result.message);
  return suffix ? result.value + suffix : result.value;
}

const xrMetadata = { name: 'r-orders-db', namespace: 'dp-shop', labels: { team: 'shop' } };
const xrFor = (parameters, settings) =>
  render(instance.template, {
    metadata: xrMetadata,
    parameters: applyDefaults(definition.parameters.openAPIV3Schema, parameters),
    environmentConfigs: applyDefaults(definition.environmentConfigs.openAPIV3Schema, settings),
  });
const observing = (status) => ({ metadata: xrMetadata, applied: { instance: { status } } });

test('splits the spec into parameters and per-environment settings', () => {
  const { parameters, environmentConfigs } = definition;
  expect(Object.keys(parameters.openAPIV3Schema.properties)).toEqual(['database', 'time-zone', 'version']);
  expect(parameters.openAPIV3Schema.required).toEqual(['database']);
  expect(Object.keys(environmentConfigs.openAPIV3Schema.properties)).toEqual(['size', 'storageGb']);
  expect(metadata.namespace).toBeUndefined();
  expect(metadata.annotations['kustomize.toolkit.fluxcd.io/substitute']).toBe('disabled');
  expect(Yaml.stringify(...Testing.synth(controlPlane))).toMatchSnapshot();
});

test('a Resource and its binding render an XR that the XRD admits, with fixed text kept as text', () => {
  const xr = xrFor(resource.spec.parameters, binding.spec.resourceTypeEnvironmentConfigs);
  expect(xr.metadata).toEqual(xrMetadata);
  expect(xr.spec).toEqual({
    database: 'orders',
    version: '17',
    size: 'large',
    banner: 'Hello, "${USER}"',
    crossplane: { compositionRef: { name: 'postgres-azure' } },
  });
  expect(admit(compositeSchema(xrd.openApiSchema, 'Namespaced'), xr)).toMatchObject({ problems: [], pruned: [] });
});

test('optional fields are passed on when they are set', () => {
  expect(xrFor({ database: 'a', 'time-zone': '' }, { storageGb: 0 }).spec).toMatchObject({
    'time-zone': '',
    storageGb: 0,
  });
});

test('outputs are strings and Secret references, and wait for required status only', () => {
  const status = { endpoint: { host: 'db', port: 5432 }, secretName: 'db-credentials' };
  expect(definition.outputs.map((output) => render(output, observing(status)))).toEqual([
    { name: 'host', value: 'db' },
    { name: 'port', value: '5432' },
    { name: 'replica', value: '' },
    { name: 'password', secretKeyRef: { name: 'db-credentials', key: 'password' } },
    { name: 'ca', secretKeyRef: { name: 'r-orders-db-tls', key: 'ca.crt' } },
  ]);
  expect(render(definition.outputs[2], observing({ replica: { host: 'ro' } })).value).toBe('ro');
  expect(() => render(definition.outputs[0], observing({}))).toThrow(/no such key/);
});

test.each([
  [undefined, false],
  [{ Synced: 'True', Ready: 'False' }, false],
  [{ Synced: 'False', Ready: 'True' }, false],
  [{ Synced: 'True', Ready: 'True' }, true],
])('with the conditions %j, ready is %s', (states, ready) => {
  const conditions = states && Object.entries(states).map(([type, status]) => ({ type, status }));
  expect(render(instance.readyWhen, observing({ conditions }))).toBe(ready);
});

test("the agent's role covers the listed kinds only", () => {
  const [, role, roleBinding] = Testing.synth(dataPlane);
  expect(role.rules).toMatchObject([{ apiGroups: ['data.example.org'], resources: ['postgresinstances'] }]);
  expect([role.metadata, roleBinding.metadata]).toEqual(Array(2).fill({ name: 'openchoreo-agent-crossplane' }));
  expect(Yaml.stringify(role, roleBinding)).toMatchSnapshot();
  expect(() => new OpenChoreoAgentAccess(Testing.chart(), 'agent', { xrds: [] })).toThrow(/xrds is empty/);
});

test.each([
  [{ outputs: { host: 'address' } }, {}, /reads status\.address, which PostgresInstance does not declare/],
  [{ outputs: { host: 'endpoint' } }, {}, /not a string, number or boolean/],
  [{ outputs: { a: { secretNameSuffix: '', key: '${x}' } } }, {}, /has the key/],
  [{ perEnvironment: ['szie'] }, {}, /no spec\.szie\. Use one of: database/],
  [{ perEnvironment: ['banner'] }, {}, /in both perEnvironment and fixed/],
  [{ fixed: { version: '9' } }, {}, /fixed\.version: Invalid option/],
  [{ name: 'Postgres' }, {}, /lower-case/],
  [{}, { scope: 'Cluster' }, /Make it Namespaced/],
])('refuses %j %j', (typeProps, xrdProps, fix) => {
  expect(() => offer(typeProps, xrdProps)).toThrow(/^control\/postgres-crossplane: /);
  expect(() => offer(typeProps, xrdProps)).toThrow(fix);
});

test('a Resource cannot set what belongs to an environment', () => {
  const parameters = { database: 'a', size: 'large' };
  expect(() => type.resource(controlPlane, 'other', { project: 'shop', parameters })).toThrow(
    /control\/other: parameters: Unrecognized key: "size"\. .*: database, version, time-zone/,
  );
});
