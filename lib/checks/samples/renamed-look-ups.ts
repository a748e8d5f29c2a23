import type { Template } from '../../go-template/engine';
import { analyse } from '../reads/analysis';
import type { Assumption } from '../reads/read';

const FIELDS = ['requiredResources', 'extraResources'];

function lookUpsOf(templates: readonly Template[]): string[] {
  const reads = templates.flatMap((one) => FIELDS.flatMap((field) => analyse(one).request.children.get(field) ?? []));
  return [...new Set(reads.flatMap(({ children }) => [...children.keys()]))];
}

/** A look-up that only one side has may be one of the other side's under a new name, so they are assumed alike. */
export function acrossRenames(
  assumed: readonly Assumption[],
  before: readonly Template[],
  after: readonly Template[],
): Assumption[] {
  const [olds, news] = [lookUpsOf(before), lookUpsOf(after)];
  const [gone, added] = [olds.filter((name) => !news.includes(name)), news.filter((name) => !olds.includes(name))];
  return assumed.flatMap((assumption) => {
    const [field = '', name = '', ...rest] = assumption.path;
    const others = gone.includes(name) ? added : added.includes(name) ? gone : [];
    const alike = FIELDS.includes(field)
      ? others.map((other) => ({ ...assumption, path: [field, other, ...rest] }))
      : [];
    return [assumption, ...alike];
  });
}
