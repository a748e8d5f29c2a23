import type { Synthesised, SynthFinding } from '../crossplane/plane-output';
import { activationPolicyKind, isManagedResource } from '../kubernetes/crossplane-kinds';
import { at } from '../kubernetes/fields';
import { groupKind, groupOf } from '../kubernetes/manifest';

/** Managed resources written in a chart whose kind no policy activates, so that their CRD would never appear. */
export function inactiveKinds(objects: readonly Synthesised[]): SynthFinding[] {
  const policies = objects.filter(({ manifest }) => groupKind(manifest) === activationPolicyKind);
  const active = policies.flatMap(({ manifest }) => at(manifest, 'spec.activate') as string[]);
  const kinds = new Map(objects.filter((o) => isManagedResource(o.manifest)).map((o) => [groupKind(o.manifest), o]));

  return [...kinds.values()].flatMap(({ path, manifest }): SynthFinding[] => {
    const group = groupOf(manifest.apiVersion);
    // A manifest does not give its plural, so any regular one will do.
    const kind = manifest.kind.toLowerCase();
    const names = [kind, `${kind}s`, `${kind}es`, `${kind.slice(0, -1)}ies`].map((plural) => `${plural}.${group}`);
    const covers = (entry: string) =>
      names.some((name) => (entry.startsWith('*') ? name.endsWith(entry.slice(1)) : name === entry));
    if (active.some(covers)) return [];
    const message =
      `No policy activates ${manifest.kind}, so its provider may never serve it. ` +
      `Add it to its provider family's kinds, or add "*.${group}" to CrossplaneSettings.activate.`;
    return [{ level: 'warning', path, message }];
  });
}
