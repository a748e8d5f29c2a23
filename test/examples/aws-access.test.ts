import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { awsAccess } from '../../examples/aws-access/main';
import { lockedOutput } from './locked-output';

expect.extend(matchers);

test('its output is locked', () => {
  expect(lockedOutput(awsAccess)).toMatchSnapshot();
});

async function invoices() {
  const sim = new Simulator(awsAccess());
  await sim.settle();
  return { sim, xr: sim.xrs[0] };
}

test.each(['aws-role', 'aws-association', 'aws-bucket'])('the workload is not created while %s fails', async (key) => {
  const { sim, xr } = await invoices();
  if (key === 'aws-association') xr.resource('aws-role').become('healthy');
  await sim.settle();
  xr.resource(key).become('failed');
  await sim.settle({ healthy: true });
  expect(xr.keys).not.toContain('deployment');
  expect(xr).not.toBeReady();

  xr.resource(key).become('healthy');
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
});

test('the pods run on the account, and are replaced with the association', async () => {
  const { sim, xr } = await invoices();
  await sim.settle({ healthy: true });
  expect(xr.snapshot()).toMatchSnapshot();
  xr.resource('aws-association').become('healthy', { atProvider: { id: 'a-second' } });
  await sim.settle({ healthy: true });
  expect(xr.resource('deployment').field('spec.template')).toMatchObject({
    metadata: { annotations: { 'cdk8s-crossplane/pod-identity': 'a-second' } },
    spec: { serviceAccountName: 'invoices' },
  });
});

test('taking every right away still writes a policy, so the old one goes', async () => {
  const { sim, xr } = await invoices();
  xr.patch({ spec: { aws: [], bucket: false } });
  await sim.settle({ healthy: true });
  const { Statement } = JSON.parse(xr.resource('aws-role').field('spec.forProvider.inlinePolicy[0].policy'));
  expect(Statement.flatMap(({ Action }) => Action)).toEqual(['sts:GetCallerIdentity']);
  expect(xr).toBeReady();
});
