import { doubtAboutXrd, doubted } from '../doubts';
import type { StaticRule } from '../rule';

export const compositionVersion: StaticRule = {
  id: 'composition-version',
  level: 'error',
  finds: 'A composition for a version that is not the referenceable one.',
  because:
    'Crossplane sees every XR at the referenceable version, so it never selects this composition, and refuses it ' +
    'when it is named.',
  fix: "Set compositeTypeRef.apiVersion to the XRD's referenceable version.",
  dependsOnUse: true,

  *check({ inventory }) {
    for (const { source, type, xrd } of inventory.compositions) {
      if (!xrd || xrd.type.apiVersion === type.apiVersion) continue;
      const message = `It is for ${type.apiVersion}, and the referenceable version of ${type.kind} is ${xrd.type.apiVersion}.`;
      const problem = { at: { source, path: ['spec', 'compositeTypeRef', 'apiVersion'] }, message };
      yield doubted(problem, doubtAboutXrd(inventory.widest, type));
    }
  },
};
