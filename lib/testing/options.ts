import type { Manifest } from '../kubernetes/manifest';
import type { StateDetails } from '../simulator/states';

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
   * Whether providers and other controllers act, besides Crossplane's XR controller. Without it, the next pass sees the
   * Objects as they are before the provider has caught up.
   *
   * @default true
   */
  readonly providers?: boolean;

  /**
   * Makes edits that land in the middle of the pass: after Crossplane has read the XRs, and before it writes their
   * status. Crossplane then reports the readiness of the old spec under the new generation, unless the XRD refuses
   * that.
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
