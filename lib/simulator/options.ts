import type { TemplateCoverage } from '../go-template/engine/coverage';
import type { CompositionFunction } from './functions/protocol';

export interface SimulatorOptions {
  /**
   * What runs a pipeline step: the address of a function started with `--insecure`, or a function of your own. The key
   * is the name of a step, of a Function, or of its package's repository, such as `function-kcl`.
   *
   * @default - only the functions that the simulator has models of
   */
  readonly functions?: Readonly<Record<string, CompositionFunction | string>>;

  /**
   * The files that steps name, as paths on this machine. The key is a path in the function's container, the address of
   * a KCL source without its tag, or the name of a KCL dependency.
   *
   * @default - only what is mounted from a ConfigMap, or is in the composition's repository
   */
  readonly folders?: Readonly<Record<string, string>>;

  /**
   * Patterns for the files in the input's folders that are not read, written as in a .gitignore.
   *
   * @default - only tests and templates are passed over
   */
  readonly exclude?: readonly string[];

  /**
   * The seed from which every random value is made.
   *
   * @default 0
   */
  readonly seed?: number;

  /**
   * Gathers the template branches that run. Share one between the simulators of a test file.
   *
   * @default - none is gathered
   */
  readonly coverage?: TemplateCoverage;

  /**
   * Whether provider-kubernetes runs with `--sanitize-secrets` and `--enable-watches`.
   *
   * @default - as a DeploymentRuntimeConfig in the manifests says, or else without them
   */
  readonly provider?: { readonly sanitizeSecrets?: boolean; readonly watches?: boolean };
}
