import { groupKind } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/origin';
import { APART, doubtAboutXrd, doubted } from '../doubts';
import { listAt } from '../fields';
import { isExample } from '../references';
import { listed, type StaticRule } from '../rule';
import { versionsOf } from '../schemas';
import { areAlternatives, mayBeApart } from '../variants';

export const noDefaultComposition: StaticRule = {
  id: 'no-default-composition',
  level: 'warning',
  finds: 'An XRD with several compositions and no default.',
  because: 'Crossplane draws one at random for each XR that does not choose.',
  fix: "Set the XRD's spec.defaultCompositionRef.",

  *check(scope) {
    for (const xrd of scope.inventory.xrds) {
      const { source, type, definition } = xrd;
      const { defaultCompositionRef, enforcedCompositionRef } = definition.spec;
      const isShown = (one: LoadedManifest) => isExample(scope.inventory, one);
      const installed = scope.inventory.compositionsOf(type).filter((one) => isShown(source) || !isShown(one.source));
      const names = new Set(installed.map(({ name }) => name));
      if (defaultCompositionRef ?? enforcedCompositionRef ?? (names.size < 2 || scope.isChecked(source))) continue;
      const choosing = versionsOf(xrd).flatMap(({ root }) => listAt(root.schema, 'properties.spec.required'));
      if (choosing.includes('compositionRef') || choosing.includes('compositionSelector')) continue;
      const message = `${type.kind} has the compositions ${listed(names)} and no default, so an XR that names none gets one at random.`;
      // Where the XRD has copies, each folder may be a platform of its own.
      const hasCopies = scope.inventory.widest.xrds.filter((one) => groupKind(one.type) === groupKind(type)).length > 1;
      const areApart = hasCopies ? mayBeApart : areAlternatives;
      const own = installed.filter((one) => !hasCopies || !mayBeApart(scope.inventory, source, one.source));
      const meet = own.some((a) =>
        own.some((b) => a.name !== b.name && !areApart(scope.inventory, a.source, b.source)),
      );
      yield doubted({ at: { source, path: ['spec'] }, message }, !meet && APART, doubtAboutXrd(scope.inventory, type));
    }
  },
};
