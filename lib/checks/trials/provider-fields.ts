import { withValueAt } from '../../kubernetes/field-path';
import type { Manifest } from '../../kubernetes/manifest';
import { type Fields, isMapping } from '../../kubernetes/values';
import { at, mapAt } from '../fields';
import type { CompositionEntry } from '../inventory';

/** Without a provider's CRD, only the templates tell which fields of `atProvider` there are. */
export function fieldsReadFromProviders({ steps }: CompositionEntry): string[][] {
  const reads = steps.flatMap(({ template = '' }) => [
    ...template.matchAll(/\.atProvider((?:\.\w+)+)|"atProvider"((?: "\w+")+) "/g),
  ]);
  const paths = new Set(reads.map(([, dotted, dug]) => (dotted ?? dug ?? '').match(/\w+/g)?.join('.') ?? ''));
  return [...paths]
    .sort()
    .map((path) => path.split('.'))
    .filter(([field = '']) => !['manifest', 'id', 'arn'].includes(field));
}

/** Whether the simulator's echo of `forProvider` neither holds a field nor stands in its way. */
function isOpen(asked: unknown, [field = '', ...rest]: readonly string[]): boolean {
  const value = at(asked, [field]);
  return value === undefined || (isMapping(value) && rest.length > 0 && isOpen(value, rest));
}

/** Values for the fields of `atProvider` that are read, and that a managed resource was not asked for. */
export function madeUpFields(manifest: Manifest, paths: readonly string[][]): Fields {
  const asked = mapAt(manifest, 'spec.forProvider');
  return paths
    .filter((path) => isOpen(asked, path))
    .reduce<Fields>((fields, path) => {
      // Text is the best guess for all but a port, which an XRD would declare as a number.
      const text = `${manifest.metadata?.name ?? ''}-${path.join('-')}`.toLowerCase();
      return withValueAt(fields, path.join('.'), /(^p|P)ort$/.test(path.at(-1) ?? '') ? 443 : text);
    }, {});
}
