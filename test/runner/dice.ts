import { createHash } from 'node:crypto';

export type Dice = ReturnType<typeof dice>;

/** Choices that a seed decides. */
export function dice(seed: string | number) {
  let turn = 0;
  const below = (limit: number) => createHash('md5').update(`${seed} ${turn++}`).digest().readUInt32BE() % limit;
  return {
    below,
    chance: (percent: number) => below(100) < percent,
    pick: <T>(options: readonly T[]): T => options[below(options.length)],
  };
}
