import { isDeepStrictEqual } from 'node:util';
import * as library from 'cdk8s-crossplane';
import { edited, hidings, wholeState, World } from '../composition/properties/observed-state';
import { observingProgram } from '../composition/properties/observing-programs';
import { generatedComposition, picker, renderedSpecs } from '../expr/generated';
import { startFunction } from './real-function';

const COMPOSITIONS = 2000;

test(`${COMPOSITIONS} generated typed compositions give the right values on the real function and in the simulator`, async () => {
  const real = await startFunction('go-templating');
  const disagreements: object[] = [];
  try {
    for (let seed = 0; seed < COMPOSITIONS; seed++) {
      const results = [];
      for (const functions of [{}, { 'function-go-templating': real.address }]) {
        const composition = generatedComposition(seed, { functions });
        const specs = await renderedSpecs(composition);
        const isRight = specs.every((spec) =>
          isDeepStrictEqual(structuredClone(spec), structuredClone(composition.expected)),
        );
        results.push({
          snapshot: composition.xr.snapshot(),
          ...(!isRight && { specs, expected: composition.expected }),
        });
      }
      const [simulated, onReal] = results;
      if (onReal.specs || simulated.specs || simulated.snapshot !== onReal.snapshot)
        disagreements.push({ seed, simulated, onReal });
    }
  } finally {
    await real.stop();
  }
  expect(disagreements.slice(0, 3)).toEqual([]);
}, 1_800_000);

test('generated programs hold and recover alike on the real function and in the simulator', async () => {
  const real = await startFunction('go-templating');
  let held = 0;
  try {
    for (let seed = 0; seed < 80; seed++) {
      const pick = picker(seed);
      const program = observingProgram(library, pick, seed);
      const worlds = [
        new World(program),
        new World(program, { functions: { 'function-go-templating': real.address } }),
      ];
      const ways = hidings(program.reads);
      const hidden = ways.length === 0 ? [] : [edited(pick(ways)), edited(pick(ways), pick(ways))];
      for (const state of [wholeState(), ...hidden, wholeState()]) {
        for (const world of worlds) await world.show(state);
        const [simulated, onReal] = worlds.map(({ xr }) => ({
          seed,
          keys: xr.keys,
          said: xr.condition('Working'),
          error: xr.error,
        }));
        expect(onReal).toEqual(simulated);
        if (onReal.said?.message?.includes('has vanished')) held++;
      }
    }
  } finally {
    await real.stop();
  }
  expect(held).toBeGreaterThan(5);
});
