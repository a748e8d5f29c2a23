import { sprintf } from '../../../go-template/engine/go/printf';
import type { Dict, Value } from '../../../go-template/engine/go/values';
import { explaining, Fatal } from '../responses';
import type { Patch } from './input';
import { merged, mergePolicy } from './merge';
import { expand, find, fromJson, parsePath, read, toJson, write } from './paths';
import { transformed } from './transforms';

export const typeOfPatch = ({ type = '' }: Patch): string => type || 'FromCompositeFieldPath';
export const isRequired = ({ policy }: Patch): boolean => policy?.fromFieldPath === 'Required';

function inputOf(patch: Patch, from: Dict): Value {
  const { combine, fromFieldPath = '' } = patch;
  if (!combine || !typeOfPatch(patch).startsWith('Combine')) return read(from, parsePath(fromFieldPath));
  const values = combine.variables.map((variable) => read(from, parsePath(variable.fromFieldPath)));
  return sprintf(combine.string.fmt ?? '', values);
}

export function applyPatch(patch: Patch, from: Dict, to: Dict): void {
  const value = fromJson(toJson(transformed(patch.transforms ?? [], inputOf(patch, from))));
  const target = patch.toFieldPath ?? patch.fromFieldPath ?? '';
  const path = parsePath(target);
  const paths = target.includes('[*]') && !typeOfPatch(patch).startsWith('Combine') ? expand(to, path) : [path];
  if (paths.length === 0) throw new Fatal(`cannot expand ToFieldPath ${target}`);
  const policy = mergePolicy(patch.policy?.toFieldPath);
  for (const one of paths) {
    explaining('cannot patch to object', () => write(to, one, policy ? merged(find(to, one), value, policy) : value));
  }
}
