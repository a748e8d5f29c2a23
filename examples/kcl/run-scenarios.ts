import { join } from 'node:path';
import { type CompositionFunction, loadScenarios, type Scenario } from 'cdk8s-crossplane/testing';
import { kcl } from './main';

/**
 * @param functionKcl - The address of a function-kcl that runs with `--insecure`, and has helpers/ at
 * /kcl-modules/helpers. Without it, the simulator runs the step on the KCL compiler.
 */
export function kclScenarios(functionKcl?: string | CompositionFunction): Scenario[] {
  const options = functionKcl === undefined ? {} : { functions: { 'function-kcl': functionKcl } };
  return loadScenarios(join(__dirname, 'scenarios.yaml'), kcl(), options);
}

async function main(address: string | undefined): Promise<void> {
  for (const scenario of kclScenarios(address)) console.log(`# ${scenario.name}\n${await scenario.run()}`);
}

if (require.main === module) {
  main(process.argv[2]).catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  });
}
