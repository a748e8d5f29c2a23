import { groupKind } from '../../kubernetes/manifest';
import { APART, doubted } from '../doubts';
import type { StaticRule } from '../rule';
import { mayBeApart } from '../variants';

export const xrdName: StaticRule = {
  id: 'xrd-name',
  level: 'error',
  finds: 'An XRD whose name is too long, is not its plural and group, or whose kind another XRD defines.',
  because:
    'Of two XRDs for one kind, only the first is served. A long name is a warning, since only Crossplane v1 copies ' +
    'it into a label, which holds 63 characters.',
  fix: 'Name it <plural>.<group>, within 63 characters, and define each kind once.',

  *check(scope) {
    for (const xrd of scope.inventory.xrds) {
      const {
        source,
        name,
        type,
        definition: { spec },
      } = xrd;
      const site = { source, path: ['metadata', 'name'] };
      const wanted = `${spec.names.plural}.${spec.group}`;
      const rival = scope.inventory.xrdOf(type) ?? xrd;
      if (name !== wanted) yield { at: site, message: `It is named ${name}, and must be named ${wanted}.` };
      else if (rival.name !== name) {
        const problem = { at: site, message: `${rival.name} also defines ${groupKind(type)}.`, dependsOnUse: true };
        yield doubted(problem, mayBeApart(scope.inventory, source, rival.source) && APART);
      } else if (name.length > 63) {
        const message = `Its name has ${name.length} characters, which is too long for Crossplane v1.`;
        yield { at: site, level: 'warning', message };
      }
    }
  },
};
