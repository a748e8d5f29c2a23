export { diff, type DiffOptions } from './diff';
export type { DiffResult, Impact, PlannedChange, UncheckedChange } from './result';
