import { resourceName } from './grants';
import type { Needs } from './needs';
import type { PackageNeed } from './package-need';
import { printPackage } from './package-reference';
import type { Files, SynthFinding } from './plane';
import { CROSSPLANE_CHART } from './versions';

/** What the construct that installs Crossplane claims in its plane. */
export const INSTALL = 'a CrossplaneInstall';

/** Tells the team what it must provide itself: in a file for what it says is managed elsewhere, or else in a warning. */
export function reportRequirements(needs: Needs): void {
  needs.plane.checks.push(() => unmetCoreArgs(needs));
  needs.plane.asides.push((): Files => {
    const lines = requirements(needs);
    const title =
      '# What this control plane must provide\n\nThese are managed elsewhere, so no manifest here sets them up.';
    return lines.length > 0 ? { 'requirements.md': `${title}\n\n${lines.join('\n')}\n` } : {};
  });
}

function unmetCoreArgs(needs: Needs): SynthFinding[] {
  if (needs.plane.ownerOf(INSTALL) || needs.isManagedElsewhere('core')) return [];
  const args = needs.coreArgs;
  if (args.length === 0) return [];
  const message =
    `Crossplane must run with ${args.join(' ')}, and nothing here installs it. Add a CrossplaneInstall, or set the ` +
    "chart's args yourself and say so with new CrossplaneSettings(scope, 'settings', { managedElsewhere: ['core'] }).";
  return [{ level: 'warning', path: needs.plane.scope.node.path || 'App', message }];
}

function requirements(needs: Needs): string[] {
  const lines: string[] = [];
  if (needs.isManagedElsewhere('core')) {
    lines.push(`- Crossplane ${CROSSPLANE_CHART.version} or later, in the namespace \`${needs.namespace}\``);
    lines.push(...needs.coreArgs.map((arg) => `  - argument \`${arg}\` (the chart's \`args\`)`));
  }
  lines.push(...needs.packages.filter((pkg) => pkg.managedElsewhere).flatMap(describe));
  if (needs.isManagedElsewhere('rbac') && !needs.grants.isEmpty) {
    lines.push('- A ClusterRole labelled `rbac.crossplane.io/aggregate-to-crossplane: "true"`');
    for (const { apiGroups, resources, verbs } of needs.grants.rules) {
      const kind = resourceName({ apiVersion: `${apiGroups[0]}/`, plural: resources[0] });
      lines.push(`  - \`${kind}\`: ${verbs.join(', ')}`);
    }
  }
  if (needs.isManagedElsewhere('activation') && needs.activations.length > 0) {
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
