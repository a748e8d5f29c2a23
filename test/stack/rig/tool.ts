export type ToolName = 'flux' | 'argo-cd';

/** A GitOps tool that runs with its stock settings. */
export interface Tool {
  /** Does what the manual tells a user to do by hand with this dist/. */
  configure(dist: string): Promise<void>;
  /** Asks it to look at the repository now, as a webhook would, and tells whether it has the revision. */
  fetch(revision: string): Promise<boolean>;
  /** Throws, with what it shows, unless it shows the revision as applied and healthy. */
  requireHealthy(revision: string): Promise<void>;
  /** What it shows as failed. */
  failures(): Promise<string[]>;
}
