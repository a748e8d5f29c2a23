import type { ResourceAmounts } from './settings-props';

/** How long drift that no watch reports, or a target that is down, can go unnoticed. The provider's own is 10m. */
export const POLL_INTERVAL = '30s';

/** One watched Object spends about 20 of an XR's events as it is created, and core's own burst is 100. */
export const CIRCUIT_BREAKER_BURST = 1000;

/** function-kcl runs a compiler on every call. An estimate: CrossplaneSettings.packages overrides it. */
export const KCL_MEMORY = '512Mi';

/** Each names ephemeral storage, since GKE Autopilot otherwise reserves 1 GiB for a container. */
export const REQUESTS = {
  core: { cpu: '100m', memory: '256Mi', 'ephemeral-storage': '128Mi' },
  rbacManager: { cpu: '10m', memory: '64Mi', 'ephemeral-storage': '64Mi' },
  // Enough for 200 Workloads in 50 namespaces at POLL_INTERVAL. docs/reference/lab-results.md has the measurement.
  providerKubernetes: { cpu: '200m', memory: '1Gi', 'ephemeral-storage': '128Mi' },
  cloudProvider: { cpu: '100m', memory: '320Mi', 'ephemeral-storage': '256Mi' },
} as const satisfies Record<string, ResourceAmounts>;
