/** Past any of these a template is refused. */
export const LIMITS = {
  sourceLength: 4 * 1024 * 1024,
  nesting: 200,
  callDepth: 250,
  steps: 5_000_000,
  textLength: 16 * 1024 * 1024,
} as const;

/** The simulator will not run a template. Unlike a fatal result, this says nothing of what the real function does. */
export class TemplateRefusal extends Error {
  override name = 'TemplateRefusal';
}

/** What a Go function returns as an error, or panics with. */
export class GoError extends Error {}

export function raise(message: string): never {
  throw new GoError(message);
}

/** For the functions that drop their error, and give `fallback`. */
export function orElse<T>(fallback: T, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof GoError) return fallback;
    throw error;
  }
}

/** The render in progress. A render is synchronous, so there is only ever one. */
export const session = {
  /** Between renders there is no budget. */
  steps: -Infinity,
  now: new Date(0),
  random: (): number => 0,
  generated: [] as string[],
};

export function spend(steps: number): void {
  if ((session.steps += steps) > LIMITS.steps) {
    throw new TemplateRefusal(`it takes more than the limit of ${LIMITS.steps} steps. Look for a runaway loop.`);
  }
}

/** Accounts for a text, before it is built where its length can be known. */
export function reserve(length: number): void {
  if (length > LIMITS.textLength) {
    throw new TemplateRefusal(`it builds a text longer than the limit of ${LIMITS.textLength} characters.`);
  }
  spend(length >> 5);
}

export function randomBelow(count: number): number {
  return Math.floor(session.random() * count);
}

export function shuffle<T>(items: T[]): T[] {
  for (let last = items.length - 1; last > 0; last--) {
    const other = randomBelow(last + 1);
    [items[last], items[other]] = [items[other] as T, items[last] as T];
  }
  return items;
}
