import { resourceName } from '../kubernetes/crossplane-kinds';
import { printPackage } from '../kubernetes/package-reference';
import { factsLine, REQUIREMENTS_FILE } from '../manifests/managed-elsewhere';
import type { Grants } from './grants';
import type { PackageNeed } from './package-need';
import type { Plane } from './plane';
import type { Files, SynthFinding } from './plane-output';
import { type ProviderNeeds, unservedKinds } from './unserved-kinds';
import { CROSSPLANE_CHART } from './versions';

/** What the construct that installs Crossplane claims in its plane. */
export const INSTALL = 'a CrossplaneInstall';

/** What is reported of a control plane's `Needs`. */
interface DerivedNeeds extends ProviderNeeds {
  readonly plane: Plane;
  readonly namespace: string;
  readonly coreArgs: readonly string[];
  readonly grants: Grants;
  readonly activations: readonly string[];
}

/** Tells the team what it must provide itself: in a file for what it says is managed elsewhere, or else in a warning. */
export function reportRequirements(needs: DerivedNeeds): void {
  const { plane } = needs;
  const warning = (message: string): SynthFinding => ({
    level: 'warning',
    path: plane.scope.node.path || 'App',
    message,
  });
  plane.checks.add(plane.scope, (objects) => [...unmetCoreArgs(needs), ...unservedKinds(needs, objects)].map(warning));
  plane.sideFiles.add(plane.scope, (): Files => {
    const lines = requirementLines(
      needs,
      (part) => needs.isManagedElsewhere(part),
      (pkg) => pkg.managedElsewhere,
    );
    lines.push(...plane.requirements.values);
    const title =
      '# What this control plane must provide\n\nThese are managed elsewhere, so no manifest here sets them up.';
    if (lines.length === 0) return {};
    return { [REQUIREMENTS_FILE]: [title, lines.join('\n'), factsLine(plane.managedElsewhere())].join('\n\n') };
  });
}

function unmetCoreArgs(needs: DerivedNeeds): string[] {
  if (needs.plane.ownerOf(INSTALL) || needs.isManagedElsewhere('core')) return [];
  const args = needs.coreArgs;
  if (args.length === 0) return [];
  const message =
    `Crossplane must run with ${args.join(' ')}, and nothing here installs it. Add a CrossplaneInstall, or set the ` +
    "chart's args yourself and say so with new CrossplaneSettings(scope, 'settings', { managedElsewhere: ['core'] }).";
  return [message];
}

/** A Markdown list of the parts of the install, and the packages, that somebody else must provide. */
export function requirementLines(
  needs: DerivedNeeds,
  wantsPart: (part: 'core' | 'rbac' | 'activation') => boolean,
  wantsPackage: (pkg: PackageNeed) => boolean,
): string[] {
  const lines: string[] = [];
  if (wantsPart('core')) {
    lines.push(`- Crossplane ${CROSSPLANE_CHART.version} or later, in the namespace \`${needs.namespace}\``);
    lines.push(...needs.coreArgs.map((arg) => `  - argument \`${arg}\` (the chart's \`args\`)`));
  }
  lines.push(...needs.packages.filter(wantsPackage).flatMap(describe));
  if (wantsPart('rbac') && !needs.grants.isEmpty) {
    lines.push('- A ClusterRole labelled `rbac.crossplane.io/aggregate-to-crossplane: "true"`');
    for (const { apiGroups, resources, verbs } of needs.grants.rules) {
      const kind = resourceName({ apiVersion: `${apiGroups[0]}/`, plural: resources[0] });
      lines.push(`  - \`${kind}\`: ${verbs.join(', ')}`);
    }
  }
  if (wantsPart('activation') && needs.activations.length > 0) {
    lines.push('- Active managed kinds', ...needs.activations.map((kind) => `  - \`${kind}\``));
  }
  return lines;
}

function describe({ kind, name, reference, pod }: PackageNeed): string[] {
  const settings = [
    ...pod.args.map((arg) => `argument \`${arg}\``),
    ...Object.entries(pod.env).map(([key, value]) => `environment variable \`${key}=${value}\``),
    ...pod.volumes.map(({ configMap, mountPath }) => `ConfigMap \`${configMap.name}\` mounted at \`${mountPath}\``),
    ...(pod.requests.memory === undefined ? [] : [`${pod.requests.memory} of memory`]),
    ...(pod.serviceAccount === undefined ? [] : [`ServiceAccount \`${pod.serviceAccount}\``]),
  ];
  return [`- ${kind} \`${name}\`, from \`${printPackage(reference)}\``, ...settings.map((line) => `  - ${line}`)];
}
