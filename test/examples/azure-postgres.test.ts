import { matchers, serializer, Simulator } from 'cdk8s-crossplane/testing';
import { azurePostgres } from '../../examples/azure-postgres/main';
import { healthy } from '../platform/data-service/cells';
import { lockedText } from './locked-output';
import { manifestsUnder } from './manifests';
import { synthesisedFiles } from './synthesised-files';

expect.extend(matchers);
expect.addSnapshotSerializer(serializer);
const files = synthesisedFiles(azurePostgres);

test('its output is locked', () => expect(lockedText(files)).toMatchSnapshot());

test('three fields give a server in a resource group of its own', async () => {
  const sim = new Simulator(manifestsUnder(files));
  const [orders] = sim.xrs;
  await sim.settle();
  expect(orders.keys).toEqual(['group']);

  await sim.settle({ healthy });
  expect(orders).toBeReady();
  expect(orders).toCompose('server', {
    spec: { forProvider: { resourceGroupNameSelector: { matchControllerRef: true } } },
  });
  expect(orders).toMatchSnapshot();

  orders.patch({ spec: { highAvailability: false } });
  await sim.settle({ healthy });
  expect(orders.resource('server').field('spec.forProvider.highAvailability')).toBeUndefined();
  expect(() => orders.patch({ spec: { size: 'small' } })).toThrow('cannot shrink');
});
