import type { TemplateCoverage } from '../go-template/engine/coverage';
import type { Manifest } from '../kubernetes/manifest';
import type { CompositionFunction } from '../simulator/functions/protocol';
import type { StateDetails } from '../simulator/states';

export interface SimulatorOptions {
  /**
   * What runs a pipeline step: the address of a function started with `--insecure`, or a function of your own. The key
   * is the name of a step, of a Function, or of its package's repository, such as `function-kcl`.
   *
   * @default - only the built-in go-templating, auto-ready, environment-configs and extra-resources
   */
  readonly functions?: Readonly<Record<string, CompositionFunction | string>>;

  /**
   * Decides every random value.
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

export interface StepOptions {
  /**
   * Makes each resource healthy as it appears or changes, on the control plane and on targets. A resource keeps a
   * status that the test gave it until its spec changes. A function can add to each resource's status.
   *
   * @default false
   */
  readonly healthy?: boolean | ((manifest: Manifest) => StateDetails | undefined);

  /**
   * Whether provider-kubernetes polls. Without that it misses what happens to a ready resource that it does not watch,
   * as the real one does for minutes.
   *
   * @default true
   */
  readonly poll?: boolean;

  /**
   * Whether anything but Crossplane's XR controller acts. Without it, the next pass sees the Objects as they are
   * before the provider has caught up.
   *
   * @default true
   */
  readonly providers?: boolean;

  /**
   * Makes edits that land in the middle of the pass: after Crossplane has read the XRs, and before it writes their
   * status. It then stamps its verdict on the old spec with the new generation, unless the XRD refuses that.
   *
   * @default - nothing happens during a pass
   */
  readonly during?: () => void;
}

export interface SettleOptions extends Omit<StepOptions, 'during'> {
  /**
   * After how many passes to give up.
   *
   * @default 100
   */
  readonly maxPasses?: number;
}
