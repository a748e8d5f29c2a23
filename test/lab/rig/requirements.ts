import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { resolve } from 'node:path';
import { isListening } from '../../cluster/servers';

/** A provider has no flag for this port, and exits when it is taken. */
export const PROVIDER_METRICS_PORT = 8080;

/** Fails unless all the programs are in $CROSSPLANE_BIN_DIR. Gives a function from name to path. */
export function requireCrossplanePrograms(names: readonly string[]): (name: string) => string {
  const folder = process.env.CROSSPLANE_BIN_DIR;
  const advice = 'The lab never builds them. See docs/contributing/test-tiers.md.';
  if (!folder) throw new Error(`Set CROSSPLANE_BIN_DIR to a folder that holds ${names.join(', ')}. ${advice}`);
  const missing = names.filter((name) => !existsSync(resolve(folder, name)));
  if (missing.length) throw new Error(`CROSSPLANE_BIN_DIR (${folder}) lacks ${missing.join(', ')}. ${advice}`);
  return (name) => resolve(folder, name);
}

export async function requirePrivateNetwork(): Promise<void> {
  if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
    throw new Error(
      "Crossplane's programs listen on all interfaces, so the lab starts only where there is nothing but loopback. " +
        'Use `npm run test:crossplane`, or put `sh test/lab/rig/isolate.sh` before your command.',
    );
  }
  if (await isListening(PROVIDER_METRICS_PORT)) {
    throw new Error('A lab is already running in this network namespace. Stop it, or start this one from another run.');
  }
}
