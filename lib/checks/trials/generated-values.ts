import { changedFields, segments } from '../../kubernetes/field-path';
import { at } from '../fields';
import { wrappedBy } from '../resources';
import type { Run } from '../runs';

/** The name of a field that holds a secret, and not the name of a Secret. */
export const SECRET_FIELD = /(password|passwd|token|secret|api[-_]?key|access[-_]?key)$/i;

/** The random strings of a run that a value holds, as they are or in base64. */
export function generatedIn({ generated }: Run, value: unknown): string[] {
  if (typeof value !== 'string') return [];
  const texts = [value, Buffer.from(value, 'base64').toString()];
  return generated.filter((one) => texts.some((text) => text.includes(one)));
}

/** The fields of composed resources that differ between the last two passes. Only a template's are known. */
export function changingFields(run: Run) {
  return run.resources
    .filter(({ carrier }) => !carrier)
    .flatMap((resource) => {
      const before = at(run.desired[0], ['resources', resource.key ?? '', 'resource']);
      const last = at(run.desired[1], ['resources', resource.key ?? '', 'resource']);
      const inSecret = (wrappedBy(resource) ?? resource.manifest).kind === 'Secret';
      return changedFields(before, last).map(({ path, after }) => ({
        resource,
        path: segments(path),
        isSecret: (inSecret || SECRET_FIELD.test(path)) && generatedIn(run, after).length > 0,
      }));
    });
}
