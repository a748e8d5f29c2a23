import { isFalseAlarm, isMissed, tryMutant } from './mutants';
import { PLATFORMS } from './platforms';

// A few mutants of the smallest platforms. `npm run test:mutation` runs the whole test.
const SMALL = PLATFORMS.filter(({ name }) => /^(store|ported|canary)/.test(name)).map((one) => ({
  ...one,
  weight: one.name === 'canary' ? 1 : 4,
}));

test('diff blocks each harmful mutant, and passes each harmless one', async () => {
  // A mutant's synth may warn.
  jest.spyOn(console, 'warn').mockImplementation(() => {});
  const outcomes = [];
  for (let seed = 0; seed < 12; seed++) outcomes.push(await tryMutant(seed, SMALL));

  expect(outcomes.filter(isMissed)).toEqual([]);
  expect(outcomes.filter(isFalseAlarm)).toEqual([]);
  expect(outcomes.map(({ verdict }) => verdict)).toEqual(expect.arrayContaining(['harmful', 'harmless']));
  expect(new Set(outcomes.map(({ language }) => language))).toEqual(new Set(['TypeScript', 'YAML']));
});
