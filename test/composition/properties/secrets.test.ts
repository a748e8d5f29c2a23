import { Testing } from 'cdk8s';
import { k8s } from 'cdk8s-crossplane';
import { Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { picker } from '../../expr/generated';
import { configMap, platform } from '../platform';
import { coverageTest, FUNCTIONS, inTurn, seeds, trackedFunctions } from './generator';
import { HOMES, JUDGED, judging, OTHER_PLACES, putting, SECRETS } from './leaking-programs';
import { leaksIn, MARK } from './marked-secrets';

const data = { password: btoa(MARK) };
const GIVEN = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {
    name: 'given',
    namespace: 'default',
    labels: { key: 'password' },
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify({ data }) },
  },
  data,
};

/** The program's manifests, or nothing if synth refuses it. */
function synthesised(build) {
  try {
    const { chart, xrd } = platform({}, build, { status: { note: z.string().optional() } });
    return { manifests: Testing.synth(chart), xrd };
  } catch (error) {
    // A refusal names the composition. Anything else is a crash, of the library or of the generator.
    if (!error.message.includes('platform/app-default')) throw error;
    return undefined;
  }
}

/** Runs a program, with and then without its secrets, and looks everywhere after each pass. */
async function run({ manifests, xrd }) {
  const sim = new Simulator([manifests, GIVEN, configMap('labelled', {}, { labels: { a: 'b' } })]);
  const xr = sim.applyXr(xrd, { metadata: { name: 'shop' }, spec: {} });
  const clusters = manifests.some(({ kind }) => kind === 'ClusterProviderConfig') ? [sim, sim.target('edge')] : [sim];
  const leaks = new Set<string>();
  const passes = async (count: number) => {
    for (let pass = 0; pass < count; pass++) {
      const { warnings } = await sim.step({ healthy: () => ({ connectionDetails: { password: MARK } }) });
      const objects = clusters
        .flatMap((cluster) => cluster.list())
        .filter(({ kind, name }) => name !== 'given' && !kind.startsWith('Composit'));
      const places = Object.fromEntries(objects.map((object) => [object.toString(), object.manifest]));
      for (const leak of leaksIn({ ...places, events: warnings, error: xr.error }, sim)) leaks.add(leak);
    }
  };
  await passes(clusters.length > 1 ? 5 : 3);
  const outcome = xr.error ? 'failed' : 'ran';
  for (const secret of sim.list(k8s.Secret)) if (['given', 'connection'].includes(secret.name)) secret.delete();
  await passes(1);
  return { outcome, leaks: [...leaks] };
}

const { x, uncalled } = trackedFunctions();
const outcomes = { refused: 0, failed: 0, ran: 0 };

async function expectNoLeak(count: number, programOf: (pick, seed: number) => [name: string, build: unknown]) {
  const leaking = [];
  for (const seed of seeds(count)) {
    const [name, build] = programOf(picker(seed), seed);
    const program = synthesised(build);
    const { outcome, leaks } = program ? await run(program) : { outcome: 'refused', leaks: [] };
    outcomes[outcome]++;
    if (leaks.length > 0) leaking.push(`seed ${seed}, ${name}: ${leaks[0]}`);
  }
  expect(leaking).toEqual([]);
}

const into =
  (places) =>
  (pick, seed): [string, unknown] => {
    const [[where, place], [what, secret]] = [inTurn(places, seed), pick(Object.entries(SECRETS))];
    return [`${what} in ${where}`, putting({ x, pick, seed }, secret, place)];
  };

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

test("a secret stays in a Secret's data, even when its expression fails", () =>
  expectNoLeak(2 * FUNCTIONS.length, into(HOMES)));

test('a secret in any other place is refused, or does not show', () =>
  expectNoLeak(3 * Object.keys(OTHER_PLACES).length, into(OTHER_PLACES)));

test('a readiness rule shows nothing of the Secret that it judges', () =>
  expectNoLeak(40, (pick, seed) => {
    const [name, judged] = pick(Object.entries(JUDGED));
    return [`a rule on ${name}`, judging({ x, pick, seed }, judged)];
  }));

coverageTest('the programs use every expression function, and some are refused, some fail and some run', () => {
  expect([...uncalled]).toEqual([]);
  for (const count of Object.values(outcomes)) expect(count).toBeGreaterThan(10);
});

test("the search finds a secret in a key, in another case and in base64, and passes over a Secret's values", () => {
  const places = {
    secret: { kind: 'Secret', data: { ...data, [MARK]: '' } },
    message: `it is ${MARK.toUpperCase()}`,
    encoded: ['a', 'ab', 'abc'].map((prefix) => btoa(prefix + MARK)),
    twice: btoa(JSON.stringify(data)),
  };
  expect(leaksIn(places, new Simulator([])).map((leak) => leak.split(':')[0])).toEqual([
    'a key of secret.data',
    'message',
    'encoded.0',
    'encoded.1',
    'encoded.2',
    'twice',
  ]);
});
