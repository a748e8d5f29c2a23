import { isDeepStrictEqual } from 'node:util';
import { generatedComposition, renderedSpecs } from '../expr/generated';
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
