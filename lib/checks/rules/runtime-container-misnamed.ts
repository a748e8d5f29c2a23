import { at, listAt, textAt } from '../fields';
import { RUNTIME_CONTAINERS } from '../inventory';
import type { StaticRule } from '../rule';

export const runtimeContainerMisnamed: StaticRule = {
  id: 'runtime-container-misnamed',
  level: 'error',
  finds: 'A DeploymentRuntimeConfig whose container is not named `package-runtime`.',
  because:
    'Crossplane takes any other container for a sidecar. Its arguments never reach the package, and with no image ' +
    'it makes the Deployment invalid.',
  fix: 'Name the container package-runtime.',

  *check({ inventory }) {
    for (const source of inventory.runtimeConfigs) {
      for (const [index, container] of listAt(source.manifest, RUNTIME_CONTAINERS).entries()) {
        const name = textAt(container, 'name') ?? '';
        if (name === 'package-runtime' || at(container, 'image') !== undefined) continue;
        const message = `The container "${name}" has no image, and Crossplane does not take it for the package's own.`;
        yield { at: { source, path: [...RUNTIME_CONTAINERS, index, 'name'] }, message };
      }
    }
  },
};
