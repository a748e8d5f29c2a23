import { groupKind } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/origin';
import { APART, doubted } from '../doubts';
import { isExample } from '../references';
import { listed, type StaticRule } from '../rule';
import { areAlternatives, mayBeApart } from '../variants';

export const noDefaultComposition: StaticRule = {
  id: 'no-default-composition',
  level: 'warning',
  finds: 'An XRD with several compositions and no default.',
  because: 'Crossplane draws one at random for each XR that does not choose.',
  fix: "Set the XRD's spec.defaultCompositionRef.",

  *check(scope) {
    for (const { source, type, definition } of scope.inventory.xrds) {
      const { defaultCompositionRef, enforcedCompositionRef } = definition.spec;
      const isShown = (one: LoadedManifest) => isExample(scope.inventory, one);
      const installed = scope.inventory.compositionsOf(type).filter((one) => isShown(source) || !isShown(one.source));
      const names = new Set(installed.map(({ name }) => name));
      if (defaultCompositionRef ?? enforcedCompositionRef ?? (names.size < 2 || scope.isChecked(source))) continue;
      const message = `${type.kind} has the compositions ${listed(names)} and no default, so an XR that names none gets one at random.`;
      // Where the XRD has copies, each folder may be a platform of its own.
      const hasCopies = scope.inventory.widest.xrds.filter((one) => groupKind(one.type) === groupKind(type)).length > 1;
      const areApart = hasCopies ? mayBeApart : areAlternatives;
      const meet = installed.some((a) =>
        installed.some((b) => a.name !== b.name && !areApart(scope.inventory, a.source, b.source)),
      );
      yield doubted({ at: { source, path: ['spec'] }, message }, meet ? undefined : APART);
    }
  },
};
