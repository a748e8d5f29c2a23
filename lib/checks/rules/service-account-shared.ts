import { groupBy, textAt } from '../fields';
import { listed, type StaticRule } from '../rule';

export const serviceAccountShared: StaticRule = {
  id: 'service-account-shared',
  level: 'warning',
  finds: 'Providers that share a name in `serviceAccountTemplate`.',
  because: 'Each provider claims the ServiceAccount as its own, so they take it from each other without end.',
  fix: 'Create the ServiceAccount yourself, and name it in deploymentTemplate.spec.template.spec.serviceAccountName.',

  *check({ inventory }) {
    const path = ['spec', 'serviceAccountTemplate', 'metadata', 'name'];
    const accounts = groupBy(inventory.packages, ({ runtimeConfig }) => textAt(runtimeConfig?.manifest, path) ?? '');
    for (const [account, packages] of accounts) {
      const names = new Set(packages.map(({ name }) => name));
      const source = packages[0]?.runtimeConfig;
      if (account === '' || names.size < 2 || !source) continue;
      yield {
        at: { source, path },
        message: `${listed(names)} each manage the ServiceAccount ${account}, and will fight over it.`,
      };
    }
  },
};
