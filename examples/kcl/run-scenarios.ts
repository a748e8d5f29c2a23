import { join } from 'node:path';
import { type CompositionFunction, loadScenarios, type Scenario } from 'cdk8s-crossplane/testing';
import { kcl } from './main';

/** @param functionKcl - The address of a function-kcl that runs with `--insecure`, and has helpers/ at /kcl-modules/helpers. */
export function kclScenarios(functionKcl: string | CompositionFunction): Scenario[] {
  return loadScenarios(join(__dirname, 'scenarios.yaml'), kcl(), { functions: { 'function-kcl': functionKcl } });
}

async function main(address: string | undefined): Promise<void> {
  if (address === undefined) throw new Error('Give the address of function-kcl, as HOST:PORT.');
  for (const scenario of kclScenarios(address)) console.log(`# ${scenario.name}\n${await scenario.run()}`);
}

if (require.main === module) {
  main(process.argv[2]).catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  });
}
