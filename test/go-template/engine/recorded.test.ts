import { readFileSync } from 'node:fs';
import { FUNCTIONS, UNSUPPORTED } from '../../../lib/go-template/engine/functions';
import { digestOf, outcomeOf, recording } from './cases';
import { CORPUS } from './corpus';
import { generatedCase, RECORDED_SEEDS } from './generated';

// The recordings are the real function's answers. docs/contributing/template-engine.md says how to make them again.
const read = (name: string) => JSON.parse(readFileSync(recording(name), 'utf8'));
const generated = Array.from({ length: RECORDED_SEEDS }, (_, seed) => generatedCase(seed));

test('the corpus gives what the real function gave', async () => {
  const outcomes = await Promise.all(CORPUS.map(async (item) => [item.name, await outcomeOf(item)]));
  expect(Object.fromEntries(outcomes)).toEqual(read('corpus'));
});

test('generated templates give what the real function gave', async () => {
  const digests = read('generated').join(' ').split(' ');
  const disagreements = [];
  for (const [seed, item] of generated.entries()) {
    const engine = await outcomeOf(item);
    if (digestOf(item, engine) !== digests[seed]) disagreements.push({ seed, template: item.name, engine });
  }
  expect(disagreements.slice(0, 5)).toEqual([]);
});

test('every supported function is in a recorded case', () => {
  const used = new Set(
    [...CORPUS, ...generated].flatMap(({ request }) => JSON.stringify(request.input)?.match(/\w+/g)),
  );
  expect([...FUNCTIONS.keys()].filter((name) => !used.has(name) && !UNSUPPORTED.includes(name))).toEqual([]);
});
