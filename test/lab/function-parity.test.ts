// The simulator's small functions against the real ones, on generated requests.
import { autoReady } from '../../lib/simulator/functions/auto-ready';
import { environmentConfigs } from '../../lib/simulator/functions/environment-configs';
import { extraResources } from '../../lib/simulator/functions/extra-resources';
import { grpcFunction } from '../../lib/simulator/functions/grpc';
import { sequencer } from '../../lib/simulator/functions/sequencer';
import { statusTransformer } from '../../lib/simulator/functions/status-transformer';
import { dice } from '../runner/dice';
import { startFunction } from './real-function';
import { readinessRequest } from './requests/auto-ready';
import { answers, environmentRequest, extraRequest } from './requests/selection';
import { sequencerRequest } from './requests/sequencer';
import { statusRequest } from './requests/status-transformer';

const REQUESTS = 3000;

const plain = (value: unknown) =>
  JSON.parse(JSON.stringify(value, (_, one) => (one === 'READY_UNSPECIFIED' ? undefined : one)));

/** What Crossplane acts on. After a fatal result, that is only the message. A function's own failures may be worded differently. */
function outcome({ results = [], conditions = [], requirements, context = {}, desired }: any) {
  const fatal = results.find(({ severity }) => severity === 'SEVERITY_FATAL');
  if (fatal) return { fatal: fatal.message };
  const targeted = (one) => ({ ...one, target: one.target ?? 'TARGET_COMPOSITE' });
  return plain({
    asks: requirements?.resources ?? {},
    context,
    ready: desired?.composite?.ready,
    resources: desired?.resources ?? {},
    results: results.map(targeted),
    conditions: conditions.map(targeted).map((one) => (one.reason.endsWith('Failure') ? { ...one, message: '' } : one)),
  });
}

test.each([
  ['auto-ready', autoReady, readinessRequest],
  ['environment-configs', environmentConfigs, environmentRequest],
  ['extra-resources', extraResources, extraRequest],
  ['sequencer', sequencer, sequencerRequest],
  ['status-transformer', statusTransformer, statusRequest],
])(`function-%s and its model agree on ${REQUESTS} generated requests`, async (name, model: any, generate) => {
  const running = await startFunction(name);
  const real: any = grpcFunction(running.address);
  const disagreements = [];
  const outcomes = new Set<string>();
  try {
    for (let seed = 0; seed < REQUESTS; seed++) {
      const roll = dice(seed);
      const first = plain(generate(roll));
      const requiredResources = answers(roll, (await real(first)).requirements);
      for (const request of Object.keys(requiredResources).length > 0
        ? [first, { ...first, requiredResources }]
        : [first]) {
        const [expected, got] = [outcome(await real(request)), outcome(await model(request))];
        outcomes.add(JSON.stringify(expected));
        try {
          expect(got).toEqual(expected);
        } catch (error) {
          disagreements.push(`seed ${seed}: ${JSON.stringify(request.input)}\n${error.message}`);
        }
      }
    }
  } finally {
    await running.stop();
  }
  expect({ count: disagreements.length, first: disagreements.slice(0, 6) }).toEqual({ count: 0, first: [] });
  expect(outcomes.size).toBeGreaterThan(2);
});
