import { grpcFunction } from '../../lib/simulator/functions/grpc';
import { patchAndTransform } from '../../lib/simulator/functions/patch-and-transform';
import { dice } from '../runner/dice';
import { patchAndTransformRequest, transformRequest } from './requests/patch-and-transform';
import { startFunction } from './real-function';

const REQUESTS = 5000;

const plain = (value: unknown) =>
  JSON.parse(JSON.stringify(value, (_, one) => (one === 'READY_UNSPECIFIED' ? undefined : one)));

/** What Crossplane acts on. Of a message, that is the resource and the patch that it names. */
function outcome({ results = [], context, desired }: any) {
  const messages = results.map(({ severity, message }) => `${severity}: ${message.split(': ')[0]}`);
  const fatal = messages.find((message) => message.startsWith('SEVERITY_FATAL'));
  return plain(fatal ? { fatal } : { messages, context, ...desired, resources: desired.resources ?? {} });
}

test.each([
  ['whole requests', patchAndTransformRequest],
  ['transforms', transformRequest],
])(`function-patch-and-transform and its model agree on ${REQUESTS} generated %s`, async (_, generate) => {
  const running = await startFunction('patch-and-transform');
  const real: any = grpcFunction(running.address);
  const disagreements = [];
  let rendered = 0;
  try {
    for (let seed = 0; seed < REQUESTS; seed++) {
      const request = plain(generate(dice(seed)));
      const answer = await real(request);
      const [expected, got] = [outcome(answer), outcome(await patchAndTransform(request, undefined))];
      if (!expected.fatal) rendered++;
      try {
        expect(got).toEqual(expected);
      } catch (error) {
        disagreements.push(`seed ${seed}: ${JSON.stringify([request.input, answer.results])}\n${error.message}`);
      }
    }
  } finally {
    await running.stop();
  }
  expect({ count: disagreements.length, first: disagreements.slice(0, 6) }).toEqual({ count: 0, first: [] });
  expect(rendered).toBeGreaterThan(REQUESTS / 4);
});
