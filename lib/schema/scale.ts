import { fieldOf, type OpenApiSchema } from './openapi';

const PATHS = [
  { prop: 'specReplicasPath', roots: ['spec'], type: 'integer' },
  { prop: 'statusReplicasPath', roots: ['status'], type: 'integer' },
  { prop: 'labelSelectorPath', roots: ['status', 'spec'], type: 'string' },
] as const;

/**
 * What is wrong with the paths of a scale subresource. The API server checks only how they start, and with a wrong one
 * `kubectl scale` reports success and changes nothing.
 */
export function scaleProblem(
  scale: Partial<Record<(typeof PATHS)[number]['prop'], unknown>>,
  schema: OpenApiSchema,
): string | undefined {
  for (const { prop, roots, type } of PATHS) {
    const path = scale[prop];
    if (path === undefined && prop === 'labelSelectorPath') continue;
    const is = `scale.${prop} is ${JSON.stringify(path)}`;
    if (typeof path !== 'string' || !new RegExp(`^\\.(${roots.join('|')})(\\.[^.[\\]]+)+$`).test(path)) {
      return `${is}. Give a path that starts with ".${roots.join('." or ".')}.", with no list in it`;
    }
    let field: OpenApiSchema | undefined = schema;
    for (const key of path.split('.').slice(1)) {
      const next: OpenApiSchema | undefined = fieldOf(field, key);
      if (field && !next && !field['x-kubernetes-preserve-unknown-fields']) {
        const known = Object.keys(field.properties ?? {}).join(', ') || 'none';
        return `${is}, and "${key}" is not declared. The fields there are: ${known}`;
      }
      field = next;
    }
    if (field && field.type !== type) {
      return `${is}, which is of type ${field.type ?? 'any'}. Make it a ${type === 'integer' ? 'z.int()' : 'z.string()'}`;
    }
    if (
      prop === 'specReplicasPath' &&
      field?.['x-kubernetes-validations']?.some(({ rule }) => rule === 'self == oldSelf')
    ) {
      return `${is}, which is immutable. Remove immutable() from it, and use it in no name`;
    }
  }
  return undefined;
}
