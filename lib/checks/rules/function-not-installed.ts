import { dependencyName } from '../../kubernetes/package-reference';
import { sortBy } from '../../kubernetes/values';
import { doubted } from '../doubts';
import { textAt } from '../fields';
import { type CompositionEntry, nameOf } from '../inventory';
import { isPlaceholder } from '../placeholders';
import { hasConfigurations, isExample, mustDefine, packageDependencies } from '../references';
import type { StaticRule } from '../rule';
import { defining, doubtFromUnread } from '../unread-files';

export const functionNotInstalled: StaticRule = {
  id: 'function-not-installed',
  level: 'error',
  finds: 'A pipeline step whose function is not installed under that name.',
  because:
    'The Composition is accepted, and every XR of it then fails. A function that comes as a dependency is named ' +
    'after its registry path.',
  fix: 'Install the Function, or correct functionRef.name.',
  dependsOnUse: true,

  *check(scope) {
    const inventory = scope.inventory.widest;
    const functions = inventory.packages.filter(({ kind }) => kind === 'Function');
    const installed = new Set(functions.map(({ name }) => name));
    const isCertain = mustDefine(inventory, functions.length > 0) && !hasConfigurations(inventory);
    const dependencies = packageDependencies(inventory).flatMap(
      (one) => textAt(one, 'function') ?? textAt(one, 'package') ?? [],
    );
    for (const repository of dependencies) installed.add(dependencyName({ repository, version: '' }));

    const examplesLast = ({ source }: CompositionEntry) => String(isExample(inventory, source));
    for (const { source, steps } of sortBy(inventory.compositions, examplesLast)) {
      const isShown =
        isPlaceholder(nameOf(source)) ||
        (isExample(inventory, source) && !functions.some((one) => isExample(inventory, one.source)));
      for (const { name, functionName, runs, path } of steps.filter(({ embedded }) => !embedded)) {
        if (functionName === '' || installed.has(functionName) || scope.isElsewhere(functionName)) continue;
        // One missing function is one mistake.
        installed.add(functionName);
        const site = { source, path: [...path, 'functionRef', 'name'] };
        const twin = functions.find(({ shortName }) => shortName === runs);
        const message = `Step "${name}" uses the function ${functionName}, which nothing here installs.`;
        if (!isCertain)
          yield { at: site, level: 'unchecked', message, fix: 'Add the Function to the paths that are checked.' };
        else {
          const fix = twin && `It is installed as ${twin.name}. Use that name.`;
          yield doubted(
            { at: site, message, fix },
            doubtFromUnread(inventory, defining('Function', functionName)),
            isShown && 'An example or a template may be run with other Functions.',
          );
        }
      }
    }
  },
};
