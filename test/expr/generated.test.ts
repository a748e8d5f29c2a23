import { generatedComposition, renderedSpecs } from './generated';

test('generated expressions over awkward values give what JavaScript gives', async () => {
  for (let seed = 0; seed < 300; seed++) {
    const composition = generatedComposition(seed);
    expect([seed, ...(await renderedSpecs(composition))]).toEqual([seed, composition.expected, composition.expected]);
  }
});
