import { givenName } from '../composition/stored/names';
import type { Kind } from '../crossplane/kind';
import { argument, call, literal, type Node } from '../expr/node';
import { nameRule } from '../kubernetes/kinds';
import type { ObjectManifest } from '../kubernetes/manifest';
import { isValidName, type NameRule } from '../kubernetes/names';
import type { Marker, Markers } from './markers';

export function hookProblem({ metadata }: ObjectManifest): string | undefined {
  const hook = metadata.annotations?.['helm.sh/hook'];
  if (hook === undefined) return undefined;
  return (
    `is a Helm hook (${hook}), and only Helm can run it at the right time. Add --skip-tests or --no-hooks to ` +
    'helmFlags, or install the chart with a HelmRelease.'
  );
}

/**
 * What is wrong with a name that a construct was given. Elsewhere a computed name is made valid if it is not, but here
 * other objects hold copies of it, which would then be wrong.
 */
export function nameProblem(
  { metadata: { name, namespace } }: ObjectManifest,
  kind: Kind,
  markers: Markers,
  allowFixedNames: boolean,
): string | undefined {
  const isOwn = ({ type }: Marker) => type === 'instance' || type === 'object';
  const rule = nameRule(kind);
  const used = markers.within(name);
  const isInOwnNamespace = kind.scope === 'Namespaced' && markers.within(namespace).some(isOwn);
  const has = `has the name "${markers.explain(name)}"`;
  if (used.every(({ type }) => type === 'namespace') && !isInOwnNamespace && !allowFixedNames) {
    return (
      `${has}, which two XRs would share. Leave the name out, or make it from the name marker, as in ` +
      "`${name}-web` or Helm's releaseName: name. If each XR has a namespace or a cluster to itself, set allowFixedNames."
    );
  }

  const parts = markers.split(name);
  if (used.some(({ type }) => type === 'value')) {
    const nodes = parts.map((part) =>
      typeof part === 'string' ? literal(part) : part.type === 'object' ? literal('%') : part.node,
    );
    if (isAlwaysValid(nodes, rule)) return undefined;
    return `${has}, which may not be valid for every XR. Give the whole name as text(dnsLabel(str\`...\`, ${Math.min(rule.maxLength, 63)})).`;
  }
  const longest = parts.map((part) =>
    typeof part === 'string' ? part : part.type === 'instance' ? part.token : 'x'.repeat(63),
  );
  if (used.length === 0 || isValidName(longest.join(''), rule)) return undefined;
  return (
    `${has}, which can be ${longest.join('').length} characters long, and must be at most ${rule.maxLength} that match ` +
    `${rule.pattern}. Shorten it. In a Helm chart, try the value fullnameOverride: name.`
  );
}

function isAlwaysValid(parts: readonly Node[], rule: NameRule): boolean {
  const [only] = parts;
  const name = only && parts.length === 1 ? only : call('format', ...parts);
  const limit = name.kind === 'call' && name.fn === 'fitName' ? argument(name, 1) : undefined;
  return limit?.kind === 'literal' ? Number(limit.value) <= rule.maxLength : givenName(name, rule) === name;
}
