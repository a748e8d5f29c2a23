import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CheckOptions } from './check';

/** The part of cdk8s-cli's `ValidationContext` that the plugin uses. */
export interface ValidationContext {
  readonly manifests: readonly string[];
  readonly report: {
    addViolation(violation: {
      ruleName: string;
      recommendation: string;
      fix: string;
      violatingResources: { resourceName: string; manifestPath: string; locations: string[] }[];
    }): void;
    submit(status: 'success' | 'failure', metadata?: Record<string, string>): void;
  };
}

/** `check` as a cdk8s validation plugin. Name it under `validations` in cdk8s.yaml, with its options as `properties`. */
export class CrossplaneValidation {
  constructor(private readonly props: Pick<CheckOptions, 'suppress' | 'failOn' | 'functions'> = {}) {}

  async validate({ manifests, report }: ValidationContext): Promise<void> {
    /* eslint-disable @typescript-eslint/no-require-imports -- importing the library must not load the simulator */
    const { check } = require('./check') as typeof import('./check');
    const { summaryOf } = require('./reports/findings') as typeof import('./reports/findings');
    /* eslint-enable @typescript-eslint/no-require-imports */
    // cdk8s lists only `.yaml` files. The targets' accounts are `.yml`, so that it does not apply them.
    const folders = new Set(manifests.flatMap((file) => ['.', '..', '../..'].map((up) => join(dirname(file), up))));
    const accounts = [...folders]
      .map((folder) => join(folder, 'targets'))
      .filter((one) => existsSync(join(one, 'Kustomization')));
    const { ok, findings, suppressed } = await check([...manifests, ...accounts], this.props);
    for (const { id, level, message, fix, origin, alsoAt = [] } of findings) {
      const violatingResources = [origin, ...alsoAt].map(({ resource, file = '', line = 1 }) => ({
        resourceName: resource.replace(/^.*[ /]/, ''),
        manifestPath: file,
        locations: [`line ${line}`],
      }));
      report.addViolation({ ruleName: `${id} (${level})`, recommendation: message, fix, violatingResources });
    }
    report.submit(ok ? 'success' : 'failure', {
      Findings: summaryOf(findings),
      Suppressed: String(suppressed.length),
    });
  }
}
