// What the generated requests for several functions share.
import type { Dice } from '../../runner/dice';

export const composite = {
  resource: {
    apiVersion: 'example.org/v1',
    kind: 'App',
    metadata: { name: 'shop' },
    spec: { stage: 'prod', count: 2 },
  },
};

export const some = <T>({ below }: Dice, most: number, make: (index: number) => T) =>
  Array.from({ length: below(most + 1) }, (_, index) => make(index));

/** Some of the fields, each with one of its values. */
export const fieldsOf = ({ pick, chance }: Dice, options: Record<string, unknown[]>, percent = 80) =>
  Object.fromEntries(
    Object.entries(options).flatMap(([field, values]) => (chance(percent) ? [[field, pick(values)]] : [])),
  );
