import { raise } from '../session';
import { holdsInterfaces, isDict, isNil, keysOf, lookup, newDict, truthy, typeOf, writable } from './values';
import type { Dict } from './values';

/** mergo.Merge on maps, which writes into `target`. Without `overwrite` it still replaces what is empty. */
export function mergeInto(target: Dict, source: Dict, overwrite: boolean): Dict {
  const result = isNil(target) && !isNil(source) ? newDict() : target;
  for (const key of keysOf(source)) {
    const incoming = source[key];
    const present = lookup(result, key);
    if (incoming === null) {
      if (overwrite) writable(result)[key] = null;
      continue;
    }
    if (isDict(incoming) && isDict(present) && !isNil(present)) {
      mergeInto(present, incoming, overwrite);
      if (truthy(present)) continue;
    }
    if (!overwrite && truthy(present)) continue;
    if (typeOf(result) === 'map[string]string' && holdsInterfaces(source)) {
      raise('reflect.Value.SetMapIndex: value of type interface {} is not assignable to type string');
    }
    writable(result)[key] = incoming;
  }
  return result;
}
