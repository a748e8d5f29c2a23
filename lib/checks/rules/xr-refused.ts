import { segments } from '../../kubernetes/field-path';
import { groupKind } from '../../kubernetes/manifest';
import { admit } from '../../schema/admission';
import { intendedBy } from '../../kubernetes/spelling';
import { textAt } from '../fields';
import type { Inventory } from '../inventory';
import { isRecord } from '../resources';
import { listed, type Rule } from '../rule';

/** A warning, since a kind that differs by a letter may be defined somewhere else. */
function* misspeltKinds({ xrds, manifests, kinds }: Inventory) {
  const defined = xrds.flatMap(({ type, source }) =>
    [type.kind, textAt(source.manifest, 'spec.claimNames.kind') ?? type.kind].map((kind) =>
      groupKind({ ...type, kind }),
    ),
  );
  for (const source of manifests.filter(({ manifest }) => !kinds.get(manifest))) {
    const kind = groupKind(source.manifest);
    const intended = defined.includes(kind) ? undefined : intendedBy(kind, defined);
    if (intended === undefined) continue;
    const message = `No XRD among the inputs defines ${kind}.`;
    yield { at: { source, path: ['kind'] }, message, fix: `Spell it ${intended}.`, level: 'warning' as const };
  }
}

export const xrRefused: Rule = {
  id: 'xr-refused',
  level: 'error',
  finds: 'An XR that its XRD does not admit, that has fields which the XRD lacks, or whose kind is misspelt.',
  because: 'The API server refuses it, or drops the unknown fields, long after the merge.',
  fix: 'Correct the XR, or declare the fields in the XRD.',

  *check({ inventory }) {
    yield* misspeltKinds(inventory);
    for (const { type } of new Set(inventory.xrds.map((xrd) => inventory.xrdOf(xrd.type) ?? xrd))) {
      for (const source of inventory.xrsOf(type).filter((one) => !isRecord(one))) {
        const { status: _status, ...xr } = source.manifest;
        const { schemas } = inventory.kinds.get(type) ?? {};
        const schema = schemas?.get(xr.apiVersion);
        if (!schema) {
          const fix = `Use ${[...(schemas?.keys() ?? [])].join(' or ')}.`;
          yield { at: { source, path: ['apiVersion'] }, message: `Its XRD does not serve ${xr.apiVersion}.`, fix };
          continue;
        }
        const { pruned, problems } = admit(schema, xr);
        const faults = [...pruned.map((path) => ({ path, message: 'not declared in the XRD' })), ...problems];
        if (!faults[0]) continue;
        const message = `Its XRD does not admit it: ${listed(faults.map((one) => `${one.path}: ${one.message}`))}.`;
        yield { at: { source, path: segments(faults[0].path) }, message };
      }
    }
  },
};
