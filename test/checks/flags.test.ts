import { check } from '../../lib/checks/check';
import { flagOf, switchOf } from '../../lib/checks/flags';
import { named } from './manifests';

test.each([
  [{}, undefined],
  [{ args: ['--on-call'] }, undefined],
  [{ args: ['--on', 'start'] }, true],
  [{ args: ['--on', '--on=false'] }, false],
  [{ args: ['--no-on'], env: { ON: 'true' } }, false],
  [{ env: { ON: '0' } }, false],
  [{ env: { ON: undefined } }, true],
])('the switch in %j is %s', (launch, on) => expect(switchOf(launch, 'on')).toBe(on));

test.each([
  [{ args: ['--poll', '1m', '--poll=2m'] }, '2m'],
  [{ args: ['--poll', '1m'], env: { POLL: '2m' } }, '1m'],
  [{ args: ['--poll-jitter=1m'], env: { POLL: '2m' } }, '2m'],
])('the flag in %j is %s', (launch, value) => expect(flagOf(launch, 'poll')).toBe(value));

test.each([
  [{ values: 'args:\n  - --enable-operations\n' }, 0],
  [{ values: 'args: ["--debug", "--enable-operations"]' }, 0],
  [{ parameters: [{ name: 'args', value: '{--debug,--enable-operations}' }] }, 0],
  [{ values: 'args:\n  # - --enable-operations\n' }, 1],
])("Argo CD's Helm settings %j give %d findings for an Operation", async (helm, count) => {
  const install = named('argoproj.io/v1alpha1', 'Application', 'a', {
    spec: { source: { chart: 'crossplane', helm } },
  });
  const { findings } = await check([install, named('ops.crossplane.io/v1alpha1', 'Operation', 'b')]);
  expect(findings.filter(({ id }) => id === 'operations-without-flag')).toHaveLength(count);
});
