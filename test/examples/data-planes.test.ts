import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { dataPlanes } from '../../examples/data-planes/main';
import { healthy } from '../platform/data-service/cells';
import { lockedText } from './locked-output';
import { manifestsUnder } from './manifests';
import { synthesisedFiles } from './synthesised-files';

expect.extend(matchers);
const files = synthesisedFiles(dataPlanes);

test('its output is locked', () => expect(lockedText(files)).toMatchSnapshot());

test.each([
  ['development', 'orders', { kind: 'StatefulSet' }],
  ['development', 'failover-drill', { kind: 'Cluster', spec: { instances: 2 } }],
  ['europe', 'orders', { spec: { forProvider: { region: 'eu-west-1', backupRetentionPeriod: 30 } } }],
  [
    'america',
    'orders',
    {
      spec: {
        forProvider: {
          settings: {
            availabilityType: 'REGIONAL',
            backupConfiguration: { backupRetentionSettings: { retainedBackups: 30 } },
          },
        },
      },
    },
  ],
])('%s builds %s on its own backing', async (plane, name, server) => {
  const sim = new Simulator(manifestsUnder(files, `planes/${plane}`));
  await sim.settle({ healthy });
  const xr = sim.xrs.find((one) => one.name === name);
  expect(xr).toBeReady();
  expect(xr).toCompose(server);
});

test("a plane installs only its own cloud's providers", () => {
  const providers = (plane: string) =>
    manifestsUnder(files, `planes/${plane}`).flatMap(({ kind, spec }) =>
      kind === 'Provider' ? /provider-[\w-]+/.exec(spec.package)![0] : [],
    );
  expect(providers('development')).toEqual([]);
  expect(providers('europe').sort()).toEqual(['provider-aws-rds', 'provider-family-aws']);
  expect(providers('america').sort()).toEqual(['provider-family-gcp', 'provider-gcp-sql']);
});
