import type { BuiltInSchema } from '../kubernetes/built-in-schema';
import { builtInKind } from '../kubernetes/kinds';
import type { KubeObject } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import { intendedBy } from './spelling';

/**
 * The fields of one of Kubernetes' own kinds that its schema lacks. TypeScript misses those in an object that is held in
 * a variable. One that resembles no known field may be of a newer Kubernetes, so it is only doubted.
 */
export function strayFields(object: KubeObject): { misspelt: string[]; doubted: string[] } {
  const [misspelt, doubted]: [string[], string[]] = [[], []];
  const visit = (value: unknown, schema: BuiltInSchema | undefined, path: string): void => {
    if (Array.isArray(value)) {
      value.forEach((item, position) => visit(item, schema?.items ?? schema, `${path}[${position}]`));
    }
    const fields = (schema?.items ?? schema)?.properties;
    if (!fields || !isMapping(value)) return;
    for (const [key, item] of Object.entries(value)) {
      const at = path ? `${path}.${key}` : key;
      if (key === 'status') continue;
      if (Object.hasOwn(fields, key)) visit(item, fields[key], at);
      else {
        const unset = Object.keys(fields).filter((field) => !Object.hasOwn(value, field));
        const intended = intendedBy(key, unset);
        if (intended) misspelt.push(`${at}: field not declared in schema. Did you mean ${intended}?`);
        else doubted.push(`${at}, which is not a field of a ${object.kind} in Kubernetes 1.34`);
      }
    }
  };
  const record = builtInKind(object);
  if (record?.apiVersion === object.apiVersion) visit(object, record.schema(), '');
  return { misspelt, doubted };
}
