import { changedFields } from '../../kubernetes/field-path';
import { describe, type KubeObject, referenceTo } from '../../kubernetes/manifest';
import { at } from '../fields';
import { breaking, safe, UNKNOWN, type Verdict } from './edits/edit';
import type { Draft } from './result';
import type { Sides } from './sides';

/** Edits to the fields that a claim does not pass on to its XR. The others show in what the XR composes. */
export function* claimChanges(sides: Sides): Generator<Draft> {
  for (const { old, now, manifest } of sides.revised) {
    if (!old || !now || !sides.after.kinds.get(manifest)?.claimed) continue;
    const subject = describe(referenceTo(manifest as KubeObject));
    const edit = (path: string, verdict: Verdict): Draft[] => {
      const fields = changedFields(at(old.manifest, path), at(now.manifest, path), path);
      const about = { at: [sides.nameOf(manifest)], subject, xr: subject, origin: now.origin };
      return fields.length > 0 ? [{ ...verdict, ...about, fields }] : [];
    };

    const secret = 'spec.writeConnectionSecretToRef.name';
    yield* edit(
      secret,
      at(old.manifest, secret) === undefined
        ? safe('It asks for a connection Secret.')
        : breaking('output-removed', 'The connection Secret that it had stays, and is no longer updated.'),
    );
    yield* edit('spec.compositeDeletePolicy', safe('It decides whether a deleted claim waits for its XR to go.'));
    // Crossplane writes this field, so a claim that does not have it keeps its XR.
    if (at(now.manifest, 'spec.resourceRef') === undefined) continue;
    yield* edit('spec.resourceRef.name', breaking(UNKNOWN, 'It may move to another XR, and leave its own behind.'));
  }
}
