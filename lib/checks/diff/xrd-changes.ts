import type { LoadedManifest } from '../../manifests/load';
import type { OpenApiSchema } from '../../schema/openapi';
import { changedFields, valueAt } from '../../kubernetes/field-path';
import { equal } from '../../kubernetes/values';
import { Definition, type XrdSpec } from '../../simulator/xrd';
import { withoutReadyGuard } from './bookkeeping';
import type { Draft, Impact } from './result';
import { schemaChanges } from './schema-changes';

type Version = XrdSpec['versions'][number];

const IDENTITY = ['group', 'names', 'scope', 'claimNames.kind', 'claimNames.plural'];

const SETTINGS: Readonly<Record<string, readonly [Impact, string]>> = {
  defaultCompositionRef: ['new-objects-only', 'Existing XRs keep the composition that they have.'],
  defaultCompositionRevisionSelector: ['new-objects-only', 'Existing XRs keep the selector that they have.'],
  defaultCompositionUpdatePolicy: ['new-objects-only', 'Existing XRs keep the policy that they have.'],
  enforcedCompositionRef: ['breaking', 'An enforced composition overrides the choice of every XR.'],
  connectionSecretKeys: ['breaking', 'Connection Secrets get other keys.'],
  conversion: ['breaking', 'Stored XRs are converted in another way.'],
};

function settingsOf({ manifest }: LoadedManifest, onlyComposition?: string): unknown {
  const { spec, scope } = new Definition(manifest);
  const implied = onlyComposition === undefined ? {} : { defaultCompositionRef: { name: onlyComposition } };
  return { defaultCompositionUpdatePolicy: 'Automatic', ...implied, ...spec, scope };
}

/** The fields of an XRD that the API server refuses to change, and that differ. */
export function identityChanges(old: LoadedManifest, now: LoadedManifest) {
  const [before, after] = [settingsOf(old), settingsOf(now)];
  return IDENTITY.filter((path) => valueAt(before, path) !== undefined).flatMap((path) =>
    changedFields(valueAt(before, path), valueAt(after, path), `spec.${path}`),
  );
}

/** What Crossplane takes from a version's schema. The rest has no effect. */
function schemaOf(source: LoadedManifest, version: Version): OpenApiSchema {
  const schema = new Definition(source.manifest).schemaOf(version) ?? {};
  const { spec = {}, status = {}, metadata = {} } = schema.properties ?? {};
  // Crossplane's own fields change with the XRD's settings, which are compared as such.
  const { crossplane, compositionUpdatePolicy, ...properties } = spec.properties ?? {};
  return { ...schema, properties: { metadata, spec: { ...spec, properties }, status: withoutReadyGuard(status) } };
}

/**
 * Classifies the changes between two versions of one XRD.
 *
 * @param only - The name of each side's composition, where it has just one. Naming that as the default changes nothing.
 */
export function* xrdChanges(
  old: LoadedManifest,
  now: LoadedManifest,
  only: { readonly before?: string; readonly after?: string } = {},
): Generator<Draft> {
  const name = now.manifest.metadata?.name ?? '';
  const about = (...path: (string | number)[]) => ({ subject: `XRD ${name}`, origin: now.locate(['spec', ...path]) });
  const fields = identityChanges(old, now);
  if (fields.length > 0) {
    const message = 'These fields of an XRD are immutable. Define a new API beside it, and move the XRs over.';
    yield { type: 'refused', impact: 'breaking', at: [name], message, fields, ...about() };
    return;
  }

  const [before, after] = [settingsOf(old, only.before), settingsOf(now, only.after)];
  for (const [path, [impact, message]] of Object.entries(SETTINGS)) {
    const field = { path: `spec.${path}`, before: valueAt(before, path), after: valueAt(after, path) };
    if (equal(field.before, field.after)) continue;
    const change = { type: 'setting-changed', impact, at: [name, path], ...about(...path.split('.')) } as const;
    // With no default, a kind's only composition is chosen as if it were one.
    const isImplied = [old, now].every(({ manifest }) => valueAt(manifest, field.path) === undefined);
    yield isImplied
      ? { ...change, message: `It has no default, and new XRs have other compositions to choose from. ${message}` }
      : { ...change, message, fields: [field] };
  }

  const versionsOf = ({ manifest }: LoadedManifest) => new Definition(manifest).spec.versions;
  const [oldVersions, newVersions] = [versionsOf(old), versionsOf(now)];
  for (const version of oldVersions.filter(({ served }) => served)) {
    const index = newVersions.findIndex((one) => one.name === version.name && one.served);
    const successor = newVersions[index];
    if (successor) {
      yield* versionChanges(version, successor, index);
    } else {
      const message = `${version.name} is no longer served, so manifests and clients that use it fail.`;
      yield { type: 'version-removed', impact: 'breaking', at: [name, version.name], message, ...about('versions') };
    }
  }
  for (const [index, version] of newVersions.entries()) {
    const at = [name, version.name];
    if (version.served && !oldVersions.some((one) => one.name === version.name && one.served)) {
      const message = `${version.name} is now served.`;
      yield { type: 'version-added', impact: 'safe', at, message, ...about('versions', index) };
    }
    const stored = oldVersions.find((one) => one.referenceable);
    if (!version.referenceable || !stored || stored.name === version.name) continue;
    const message = `XRs are now stored and composed as ${version.name}, and no longer as ${stored.name}.`;
    yield { type: 'version-promoted', impact: 'safe', at, message, ...about('versions', index) };
    // With no webhook, a stored XR is read under the new version's schema as it is.
    if (valueAt(after, 'conversion.strategy') !== 'Webhook') yield* versionChanges(stored, version, index);
  }

  function* versionChanges(from: Version, to: Version, index: number): Generator<Draft> {
    const label = from.name === to.name ? to.name : `${from.name}-${to.name}`;
    const [oldScale, newScale] = [valueAt(from, 'subresources.scale'), valueAt(to, 'subresources.scale')];
    if (!equal(oldScale, newScale)) {
      yield {
        type: 'setting-changed',
        impact: oldScale === undefined ? 'safe' : 'breaking',
        at: [name, label, 'subresources.scale'],
        message: `kubectl scale and autoscalers ${newScale === undefined ? 'no longer work' : 'now use these fields'}.`,
        fields: changedFields(oldScale, newScale, 'subresources.scale'),
        ...about('versions', index),
      };
    }
    for (const { path, detail, values, ...change } of schemaChanges(schemaOf(old, from), schemaOf(now, to))) {
      const steps = (path.match(/[^.[\]]+|\[\]/g) ?? []).flatMap((one) =>
        one === '[]' ? 'items' : ['properties', one],
      );
      yield {
        ...change,
        ...about('versions', index, 'schema', 'openAPIV3Schema', ...steps),
        subject: `XRD ${name} ${label}${path && `, ${path}`}`,
        at: [name, label, path.replaceAll('[]', ''), detail],
        fields: values ? [{ path, ...values }] : [],
      };
    }
  }
}
