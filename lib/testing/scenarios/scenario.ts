import { InputError } from '../../manifests/input-error';
import { type Changes, describeChange } from '../../simulator/journal';
import { SimulatedXr } from '../xr';

/** One test case. With jest: `test.each(scenarios)('$name', async (s) => expect(await s.run()).toMatchSnapshot())`. */
export interface Scenario {
  readonly name: string;

  /** Resolves with the text to keep as a snapshot. It rejects if the scenario fails, so no failure is ever recorded. */
  run(): Promise<string>;
}

/** The error of an XR, or of the first XR inside it that has one. */
export function errorWithin(xr: SimulatedXr): string | undefined {
  if (!xr.exists) return undefined;
  const nested = xr.keys.map((key) => xr.resource(key)).filter((resource) => resource instanceof SimulatedXr);
  return xr.error ?? nested.map(errorWithin).find((error) => error !== undefined);
}

export function requireSuccess(xr: SimulatedXr, advice = ''): void {
  const error = errorWithin(xr);
  if (error !== undefined) throw new InputError(`${xr.toString()} fails: ${error}${advice}`);
}

/** An XR's snapshot, led by what its passes lost and warned of, which the resources alone would not show. */
export function recordOf(xr: SimulatedXr, history: readonly Changes[]): string {
  const notes = history.flatMap(({ deleted, orphaned, warnings }) => [
    ...deleted.map((change) => `deleted: ${describeChange(change)}`),
    ...orphaned.map((change) => `orphaned: ${describeChange(change)}`),
    ...warnings.map(({ message }) => `warning: ${message.replaceAll('\n', ' ')}`),
  ]);
  return [...new Set(notes)].map((note) => `# ${note}\n`).join('') + (xr.exists ? xr.snapshot() : '');
}
