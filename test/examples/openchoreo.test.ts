import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { openChoreo } from '../../examples/openchoreo/main';
import { healthy } from '../platform/data-service/cells';
import { lockedText } from './locked-output';
import { manifestsUnder } from './manifests';
import { synthesisedFiles } from './synthesised-files';

expect.extend(matchers);
const files = synthesisedFiles(openChoreo);
const named = (name: string) => manifestsUnder(files).find(({ metadata }) => metadata.name === name);

test('its output is locked', () => expect(lockedText(files)).toMatchSnapshot());

test.each([
  ['development', 'server', 'server'],
  ['production', 'flexible-server', 'managed-redis'],
])('%s builds a database and a cache of one name in its own way, with every output', async (environment, ...keys) => {
  const sim = new Simulator(manifestsUnder(files, `planes/${environment}`));
  const settings = named(`orders-db-${environment}`).spec.resourceTypeEnvironmentConfigs;
  const head = { apiVersion: 'data.example.org/v1alpha1', metadata: { name: 'orders-db', namespace: 'cell' } };
  const xrs = [
    sim.applyXr({ ...head, kind: 'PostgresInstance', spec: { ...named('orders-db').spec.parameters, ...settings } }),
    sim.applyXr({ ...head, kind: 'RedisInstance', spec: settings }),
  ];
  await sim.settle({ healthy });

  ['postgres-crossplane', 'redis-crossplane'].forEach((type, index) => {
    expect(xrs[index]).toBeReady();
    expect(xrs[index]).toCompose(keys[index]);
    const read = JSON.stringify(named(type).spec.outputs).match(/(?<=\.status\.)\w+/g);
    expect(Object.keys(xrs[index].status)).toEqual(expect.arrayContaining(['host', 'secretName', ...read!]));
  });
});
