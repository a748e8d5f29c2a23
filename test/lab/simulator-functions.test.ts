// Steps sent to real functions over gRPC, and `render` against Crossplane's own CLI.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { parseYaml } from '../../lib/manifests/yaml';
import { Simulator } from '../../lib/testing';
import { runCommand } from '../cli/run-command';
import { App, Bucket, composition, ConfigMap, simulate, xrd } from '../testing/platform';
import { fixture, scratch } from '../testing/scratch';
import { type RunningFunction, startFunction } from './real-function';
import { requireCrossplanePrograms } from './rig/requirements';

let templating: RunningFunction, patching: RunningFunction;
beforeAll(async () => {
  templating = await startFunction('go-templating');
  patching = await startFunction('patch-and-transform');
});
afterAll(() => Promise.all([templating?.stop(), patching?.stop()]));

describe('patch-and-transform', () => {
  const copy = (fromFieldPath: string, toFieldPath: string, more = {}) => ({ fromFieldPath, toFieldPath, ...more });
  const bucket = {
    name: 'bucket',
    base: { ...Bucket, spec: { forProvider: {} } },
    patches: [
      copy('spec.region', 'spec.forProvider.region', { transforms: [{ type: 'map', map: { eu: 'eu-west-1' } }] }),
      copy('spec.extra', 'spec.forProvider.extra'),
      copy('status.atProvider.arn', 'status.arn', { type: 'ToCompositeFieldPath' }),
    ],
  };
  const settings = {
    name: 'settings',
    base: ConfigMap,
    patches: [copy('status.arn', 'data.arn', { policy: { fromFieldPath: 'Required' } })],
    readinessChecks: [{ type: 'None' }],
  };
  const step = {
    step: 'patch',
    functionRef: { name: 'function-patch-and-transform' },
    input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources: [bucket, settings] },
  };
  const status = { arn: { type: 'string' } };
  const start = (spec: object) => simulate([step], { spec, status, functions: { patch: patching.address } });

  test('runs a story of several passes', async () => {
    const { sim, app } = start({ region: 'eu' });
    const { warnings } = await sim.settle();
    expect(app).toCompose('bucket', { spec: { forProvider: { region: 'eu-west-1' } } });
    expect(app).not.toCompose('settings');
    expect(warnings[0].message).toMatch(/^Pipeline step "patch": not adding new composed resource "settings"/);
    app.resource('bucket').become('healthy', { atProvider: { arn: 'arn:given' } });
    await sim.settle();
    expect(app).toCompose('settings', { data: { arn: 'arn:given' } });
    expect(app).toBeReady();
  });

  test('gets every kind of value there and back', async () => {
    const extra = {
      zero: 0,
      no: false,
      empty: '',
      list: [[], {}, null],
      big: 2 ** 53 - 1,
      part: -0.5,
      text: '😀\u2028\n',
    };
    const { sim, app } = start({ region: 'eu', extra });
    await sim.step();
    expect(app.resource('bucket').field('spec.forProvider.extra')).toEqual(extra);
  });

  test('fails the XR with its fatal result', async () => {
    const { sim, app } = start({ region: 'mars' });
    await sim.settle();
    expect(app).toFailWith(/returned a fatal result: .*key mars is not found in map/);
  });

  test('is reached by render with --function', async () => {
    const xr = scratch('app.yaml', [{ ...App, metadata: { name: 'a' }, spec: { region: 'eu' } }]);
    const platform = scratch('platform.yaml', [xrd({ status }), composition([step])]);
    const { code, stdout } = await runCommand(
      'render',
      xr,
      platform,
      '--function',
      `${step.functionRef.name}=${patching.address}`,
    );
    expect([code, stdout]).toEqual([0, expect.stringContaining('region: eu-west-1')]);
  });
});

test('the real go-templating settles as the built-in one does', async () => {
  const snapshots = [{}, { 'function-go-templating': templating.address }].map(async (functions) => {
    const sim = new Simulator(fixture('store'), { functions: functions as Record<string, string> });
    const store = sim.applyXr(fixture('xr.yaml'));
    await sim.settle({ healthy: true });
    expect(store).toBeReady();
    return store.snapshot();
  });
  expect(await snapshots[1]).toBe(await snapshots[0]);
});

describe("render prints what Crossplane's CLI does", () => {
  async function real(...flags: string[]) {
    const pathOf = requireCrossplanePrograms(['crossplane', 'crossplane-core']);
    const annotations = {
      'render.crossplane.io/runtime': 'Development',
      'render.crossplane.io/runtime-development-target': templating.address,
    };
    const metadata = { name: 'function-go-templating', annotations };
    const functions = scratch('functions.yaml', [{ apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', metadata }]);
    const { stdout } = await promisify(execFile)(pathOf('crossplane'), [
      ...['composition', 'render', fixture('xr.yaml'), fixture('store/composition.yaml'), functions],
      ...['--crossplane-binary', pathOf('crossplane-core'), '--xrd', fixture('store/definition.yaml')],
      ...['-e', fixture('store/environment.yaml'), ...flags],
    ]);
    return stdout;
  }

  test('on a first pass', async () => {
    const { stdout } = await runCommand('render', fixture('xr.yaml'), fixture('store'));
    expect(parseYaml(stdout)).toEqual(parseYaml(await real()));
  });

  test('with observed resources, which is the recording that `npm test` compares with', async () => {
    expect(await real('-o', fixture('observed.yaml'))).toBe(readFileSync(fixture('rendered.txt'), 'utf8'));
  });
});
