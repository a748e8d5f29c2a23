import { kinds, structs } from '../../imports/built-in-fields';
import type { KubeObject } from '../kubernetes/manifest';
import { isMapping, own } from '../kubernetes/values';
import { intendedBy } from './spelling';

/**
 * The fields of one of Kubernetes' own kinds that its types lack. TypeScript misses those in an object that is held in
 * a variable. One that resembles no known field may be of a newer Kubernetes, so it is only doubted.
 */
export function strayFields(object: KubeObject): { misspelt: string[]; doubted: string[] } {
  const [misspelt, doubted]: [string[], string[]] = [[], []];
  const visit = (value: unknown, index: number | null | undefined, path: string): void => {
    const fields = structs[index ?? -1];
    if (!fields) return;
    if (Array.isArray(value)) value.forEach((item, position) => visit(item, index, `${path}[${position}]`));
    if (!isMapping(value)) return;
    for (const [key, item] of Object.entries(value)) {
      const at = path ? `${path}.${key}` : key;
      if (Object.hasOwn(fields, key)) visit(item, fields[key], at);
      else if (key !== 'status') {
        const unset = Object.keys(fields).filter((field) => !Object.hasOwn(value, field));
        const intended = intendedBy(key, unset);
        if (intended) misspelt.push(`${at}: field not declared in schema. Did you mean ${intended}?`);
        else doubted.push(`${at}, which is not a field of a ${object.kind} in Kubernetes 1.30`);
      }
    }
  };
  visit(object, own(kinds, `${object.apiVersion} ${object.kind}`), '');
  return { misspelt, doubted };
}
