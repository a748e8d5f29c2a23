import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Resource } from '../test/cluster/servers';

/** A Ready Workload on a real API server. `record-states.ts` writes one for each composition. */
export interface SettledState {
  readonly xr: Resource;
  readonly composed: readonly Resource[];
  readonly dataService: Resource;
}

export const stateFile = (composition: string) => join(__dirname, 'recorded', `${composition}.json`);

export const readState = (composition: string) =>
  JSON.parse(readFileSync(stateFile(composition), 'utf8')) as SettledState;
