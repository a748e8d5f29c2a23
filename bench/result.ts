import type { Time } from './cost';

/** One line of the report. */
export interface Result {
  readonly work: string;
  readonly figures: string;
  /** Absent for a figure that has no goal. */
  readonly goal?: { readonly text: string; readonly holds: boolean };
}

const round = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));
const times = (ratio: number) => (ratio < 0.1 ? `1/${(1 / ratio).toFixed(0)}` : `${ratio.toFixed(2)}x`);

export function ratio(work: string, ours: number, other: number, unit: string, limit?: number): Result {
  const figures = `${times(ours / other)} (${round(ours)} against ${round(other)} ${unit})`;
  if (limit === undefined) return { work, figures };
  return { work, figures, goal: { text: limit < 1 ? times(limit) : `${limit}x`, holds: ours / other <= limit } };
}

/** Judged by CPU time, since on a busy machine the clock mostly measures the other programs. */
export function timeRatio(work: string, ours: Time, other: Time, limit?: number): Result {
  const result = ratio(work, ours.cpuMs, other.cpuMs, 'ms of CPU', limit);
  return { ...result, figures: `${result.figures}; ${times(ours.clockMs / other.clockMs)} by the clock` };
}

export function printResult({ work, figures, goal }: Result): void {
  const verdict = goal ? (goal.holds ? 'ok' : 'MISSED') : '';
  console.log(`${verdict.padEnd(8)}${work}: ${figures}${goal ? `. Goal: at most ${goal.text}` : ''}`);
}
