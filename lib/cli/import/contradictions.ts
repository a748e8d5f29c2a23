import type { Json } from '../../kubernetes/values';
import { childPath } from '../../schema/openapi';
import { isOpen, valueSchemaOf, type OpenApi } from './open-api';

const BOUNDS = [
  ['minimum', 'maximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
] as const;

/** The values of an enum that also have the declared type. The API server demands both. */
export function acceptedChoices({ enum: choices = [], type }: OpenApi): Json[] {
  return choices.filter((choice) => {
    if (type === 'integer') return Number.isInteger(choice);
    return choice !== null && (!['string', 'number', 'boolean'].includes(type ?? '') || typeof choice === type);
  });
}

/** The parts of a schema that no value can meet, or that say two things. */
export function* contradictionsIn(schema: OpenApi, path = ''): Generator<string> {
  const place = path || 'the schema';
  const accepted = acceptedChoices(schema);
  const refused = (schema.enum ?? []).filter((choice) => choice !== null && !accepted.includes(choice));
  if (refused.length > 0) {
    yield `${place} is of type ${schema.type ?? ''}, so the API server refuses ${JSON.stringify(refused)} of its enum`;
  }
  for (const [least, most] of BOUNDS) {
    if (Number(schema[least]) > Number(schema[most]))
      yield `${place} has a ${least} above its ${most}, so no value is accepted`;
  }
  const keepsAny = path === '' || isOpen(schema) || valueSchemaOf(schema) || schema['x-kubernetes-embedded-resource'];
  for (const field of keepsAny ? [] : (schema.required ?? [])) {
    if (Object.hasOwn(schema.properties ?? {}, field)) continue;
    yield `${place} requires ${field} and does not declare it, so no value is accepted`;
  }
  for (const [field, child] of Object.entries(schema.properties ?? {}))
    yield* contradictionsIn(child, childPath(path, field));
  const each = schema.items ?? valueSchemaOf(schema);
  if (each) yield* contradictionsIn(each, `${path}[*]`);
}
