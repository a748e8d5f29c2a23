import { groupKind } from '../../kubernetes/manifest';
import type { StaticRule } from '../rule';

export const xrdName: StaticRule = {
  id: 'xrd-name',
  level: 'error',
  finds: 'An XRD whose name is too long, is not its plural and group, or whose kind another XRD defines.',
  because:
    'Crossplane copies the name into a label, which holds 63 characters. Of two XRDs for one kind, only the first ' +
    'is served.',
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
      const rival = scope.inventory.xrdOf(type)?.name ?? name;
      if (name !== wanted) yield { at: site, message: `It is named ${name}, and must be named ${wanted}.` };
      else if (name.length > 63) yield { at: site, message: `Its name has ${name.length} characters.` };
      else if (rival !== name) yield { at: site, message: `${rival} also defines ${groupKind(type)}.` };
    }
  },
};
