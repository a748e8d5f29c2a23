import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { grpcFunction } from '../../lib/simulator/functions/grpc';
import type { CompositionFunction } from '../../lib/simulator/functions/protocol';
import { type Case, digestOf, outcomeOf, recording } from '../go-template/engine/cases';
import { CORPUS } from '../go-template/engine/corpus';
import { generatedCase, RECORDED_SEEDS } from '../go-template/engine/generated';
import { type RunningFunction, startFunction } from './real-function';
import { compositionCases } from './template-parity-compositions';

let running: RunningFunction | undefined;
let real: CompositionFunction;

beforeAll(async () => {
  running = await startFunction('go-templating');
  real = grpcFunction(running.address);
});
afterAll(() => running?.stop());

/** Runs each case on both sides, and gives the real function's outcomes with the cases on which the engine differs. */
async function compare(cases: readonly Case[]) {
  const outcomes: any[] = [];
  const disagreements: object[] = [];
  const queue = cases.entries();
  const work = async () => {
    for (const [index, item] of queue) {
      const engine = await outcomeOf(item).catch(String);
      const outcome = (outcomes[index] = await outcomeOf(item, real));
      if (!isDeepStrictEqual(engine, outcome)) disagreements.push({ case: item.name, engine, real: outcome });
    }
  };
  await Promise.all(Array.from({ length: 8 }, work));
  return { outcomes, disagreements };
}

function record(name: string, lines: string[], [open, close]: string) {
  if (process.env.RECORD_TEMPLATES) writeFileSync(recording(name), `${open}\n${lines.join(',\n')}\n${close}\n`);
}

test('the engine agrees with the real function on the corpus', async () => {
  const { outcomes, disagreements } = await compare(CORPUS);
  record(
    'corpus',
    CORPUS.map(({ name }, index) => `${JSON.stringify(name)}: ${JSON.stringify(outcomes[index])}`),
    '{}',
  );
  expect(disagreements).toEqual([]);
});

test('the engine agrees with the real function on generated templates', async () => {
  const count = Math.max(RECORDED_SEEDS, Number(process.env.TEMPLATE_SEEDS ?? 0));
  const cases = Array.from({ length: count }, (_, seed) => generatedCase(seed));
  const { outcomes, disagreements } = await compare(cases);
  const digests = cases.slice(0, RECORDED_SEEDS).map((item, seed) => digestOf(item, outcomes[seed]));
  record(
    'generated',
    digests
      .join(' ')
      .match(/.{1,112}/g)!
      .map((line) => JSON.stringify(line.trim())),
    '[]',
  );
  expect(disagreements).toEqual([]);
});

test("the engine agrees with the real function on the reference platform's compositions", async () => {
  const { cases } = await compositionCases([join(__dirname, '../../dist')], real);
  const { outcomes, disagreements } = await compare(cases);
  expect(outcomes.some((outcome) => outcome.desired?.resources)).toBe(true);
  expect(disagreements).toEqual([]);
});

const folder = process.env.PUBLIC_COMPOSITIONS;
const title = 'the engine agrees with the real function on the compositions in $PUBLIC_COMPOSITIONS';

(folder ? test : test.skip)(folder ? title : `NOT RUN, as the variable is not set: ${title}`, async () => {
  const { cases, counts } = await compositionCases(
    readdirSync(folder!).map((name) => join(folder!, name)),
    real,
  );
  const { outcomes, disagreements } = await compare(cases);
  console.log({ ...counts, requests: cases.length, fatal: outcomes.filter((outcome) => outcome.results).length });
  expect(cases.length).toBeGreaterThan(0);
  expect(disagreements).toEqual([]);
});
