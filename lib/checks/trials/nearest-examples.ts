import { posix } from 'node:path';
import type { LoadedManifest } from '../../manifests/origin';
import type { Inventory } from '../inventory';
import { isExample } from '../references';

const foldersOf = ({ origin }: LoadedManifest) => posix.dirname((origin.file ?? '').replaceAll('\\', '/')).split('/');

/** Each part of a repository has examples of its own, so a look-up finds only those that lie nearest to the asker. */
export function withNearestExamples(
  inventory: Inventory,
  found: readonly LoadedManifest[],
  asker: LoadedManifest,
): LoadedManifest[] {
  const home = foldersOf(asker);
  const nearness = (one: LoadedManifest) =>
    [...foldersOf(one), undefined].findIndex((name, at) => name === undefined || name !== home[at]);
  const examples = new Set(found.filter((one) => isExample(inventory, one)));
  const best = Math.max(0, ...[...examples].map(nearness));
  return found.filter((one) => !examples.has(one) || nearness(one) === best);
}
