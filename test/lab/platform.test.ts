// The platform in dist/, broken on purpose. test/lab/controls.test.ts tells the same stories about usual compositions.
import { hasCondition, label, type Resource } from '../cluster/servers';
import { faultRows, passwordRows } from './platform/fault-rows';
import { printFigures, record } from './platform/figures';
import { foreignCompositions, guardRows } from './platform/guard-rows';
import { lifecycleRows } from './platform/lifecycle-rows';
import { nameRows } from './platform/name-rows';
import { outageRows } from './platform/outage-rows';
import { referenceLab } from './platform/reference';
import { typedApis } from './platform/typed-apis';
import { wiringRows } from './platform/wiring-rows';
import { type Lab, startLab } from './rig';

// Ten stories share the lab, and some wait for twenty rollouts in a row.
jest.setTimeout(900_000);

let running: Lab;
const lab = () => running;
const throttled = new Set<string>();
const watches: { stop(): void }[] = [];
const passwords = passwordRows(lab);

beforeAll(async () => {
  const reference = referenceLab();
  const platform = [...reference.platform, ...typedApis(), ...foreignCompositions];
  const coreArgs = process.env.LAB_DEFAULT_BREAKER ? [] : reference.coreArgs;
  running = await startLab({ ...reference, platform, coreArgs });
  for (const { spec } of platform.filter(({ kind }) => kind === 'CompositeResourceDefinition')) {
    const kind = { apiVersion: `${spec.group}/${spec.versions[0].name}`, kind: spec.names.kind };
    const note = (xr: Resource) => hasCondition('Responsive', 'False')(xr) && throttled.add(label(xr));
    watches.push(await running.controlPlane.client.watch(kind, {}, note));
  }
  passwords.start();
});
afterAll(async () => {
  // They run even when a filter leaves their tests out, and would poll a stopped lab for minutes.
  await passwords.ended();
  for (const watch of watches) watch.stop();
  await running?.stop();
  printFigures();
});

describe('with others', () => {
  for (const rows of [guardRows, wiringRows, nameRows, lifecycleRows]) rows(lab);
});

describe('against the clock', () => {
  faultRows(lab);
  passwords.judge();
});

describe('with the lab to itself', () => outageRows(lab));

test('no circuit breaker has opened', async () => {
  expect(record([...throttled].sort(), 'open circuit breakers')).toEqual([]);
});
