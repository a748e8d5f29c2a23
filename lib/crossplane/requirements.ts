import type { IConstruct } from 'constructs';
import { Needs } from './needs';
import { printPackage } from '../kubernetes/package-reference';

export interface PackageRequirement {
  readonly kind: 'Function' | 'Provider';
  /** The name by which compositions refer to it. */
  readonly name: string;
  readonly package: string;
  readonly args: readonly string[];
  readonly managedElsewhere: boolean;
}

/** What a control plane must have for the app to work, whoever installs it. */
export interface InstallRequirements {
  /** Arguments of `crossplane core start`: the chart's `args` value. */
  readonly coreArgs: readonly string[];
  readonly packages: readonly PackageRequirement[];
  /** Rights that Crossplane needs beyond its stock ones. */
  readonly rules: readonly Readonly<Record<'apiGroups' | 'resources' | 'verbs', readonly string[]>>[];
  /** Managed kinds that must be active, as `<plural>.<group>`. */
  readonly activate: readonly string[];
}

/**
 * The packages, arguments and rights that the constructs created so far need, in the control plane that `scope` is in.
 */
export function installRequirements(scope: IConstruct): InstallRequirements {
  const needs = Needs.of(scope);
  return {
    coreArgs: needs.coreArgs,
    packages: needs.packages.map(({ kind, name, reference, pod, managedElsewhere }) => ({
      kind,
      name,
      package: printPackage(reference),
      args: pod.args,
      managedElsewhere,
    })),
    rules: needs.grants.rules,
    activate: needs.activations,
  };
}
