import { setTimeout as sleep } from 'node:timers/promises';

export interface Patience {
  /** In milliseconds. @default 180_000 */
  readonly timeout?: number;
  /** In milliseconds. @default 100 */
  readonly interval?: number;
}

/** Thrown by a check that can never pass, such as one on a program that has exited. It ends the wait at once. */
export class Hopeless extends Error {}

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/** Repeats a check until it gives a truthy value. A check may throw, and the failure then quotes its last error. */
export async function eventually<T>(
  what: string,
  check: () => T | Promise<T>,
  { timeout = 180_000, interval = 100 }: Patience = {},
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeout;
  for (;;) {
    let last = '';
    try {
      const value = await check();
      if (value) return value as Truthy<T>;
    } catch (error) {
      if (error instanceof Hopeless) throw error;
      last = `\n${(error as Error).message}`;
    }
    if (Date.now() >= deadline) throw new Error(`Waited ${timeout / 1000} s for ${what}.${last}`);
    await sleep(interval);
  }
}
