import { equal, own } from '../../kubernetes/values';
import { type OpenApiSchema, valuesOf } from '../../schema/openapi';
import { sha256 } from '../../simulator/identity';
import type { Draft, Impact } from './result';
import { admitsAsMuch } from './rule-implication';

export interface SchemaChange {
  readonly type: string;
  readonly impact: Impact;
  /** Such as `spec.ports[].name`. */
  readonly path: string;
  readonly message: string;
  /** Tells apart changes of one type at one path. */
  readonly detail?: string;
  readonly values?: { readonly before: unknown; readonly after: unknown };
}

type Found = Omit<SchemaChange, 'path'>;

const REFUSED = 'XRs that were valid may now be refused';
const LOWER_BOUNDS = ['minimum', 'minLength', 'minItems', 'minProperties'] as const;
const UPPER_BOUNDS = ['maximum', 'maxLength', 'maxItems', 'maxProperties'] as const;
/** Keywords whose values cannot be ordered, so any new value counts as tighter. */
const OPAQUE = ['pattern', 'format', 'multipleOf', 'allOf', 'anyOf', 'oneOf', 'not'] as const;

function constraint(keyword: string, tighter: boolean, before: unknown, after: unknown): Found {
  const verb = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  return {
    type: tighter ? 'constraint-tightened' : 'constraint-loosened',
    impact: tighter ? 'breaking' : 'safe',
    message: `${keyword} is ${verb}${tighter ? `, so ${REFUSED}` : ''}.`,
    detail: keyword,
    values: { before, after },
  };
}

function* bounds(old: OpenApiSchema, now: OpenApiSchema): Generator<Found> {
  for (const keyword of [...LOWER_BOUNDS, ...UPPER_BOUNDS]) {
    const sign = keyword.startsWith('min') ? 1 : -1;
    const exclusive = { minimum: 'exclusiveMinimum', maximum: 'exclusiveMaximum' } as const;
    const flag = keyword === 'minimum' || keyword === 'maximum' ? exclusive[keyword] : undefined;
    // A length or a count is never below zero, so a lower bound of 0 says nothing.
    const reach = (schema: OpenApiSchema) => sign * (schema[keyword] ?? (flag || sign < 0 ? -sign * Infinity : 0));
    if (reach(old) !== reach(now)) yield constraint(keyword, reach(now) > reach(old), old[keyword], now[keyword]);
    else if (flag && !old[flag] !== !now[flag]) yield constraint(flag, now[flag] === true, old[flag], now[flag]);
  }
}

function* enums({ enum: before }: OpenApiSchema, { enum: after }: OpenApiSchema): Generator<Found> {
  const hasMore = (one: unknown[] | undefined, other: unknown[] | undefined) =>
    other !== undefined && (one?.some((value) => !other.some((kept) => equal(kept, value))) ?? true);
  const values = { before, after };
  if (hasMore(before, after)) {
    yield { type: 'enum-restricted', impact: 'breaking', message: `Fewer values are allowed, so ${REFUSED}.`, values };
  } else if (hasMore(after, before)) {
    yield { type: 'enum-expanded', impact: 'safe', message: 'More values are allowed.', values };
  }
}

function* defaults({ default: before }: OpenApiSchema, { default: after }: OpenApiSchema): Generator<Found> {
  if (equal(before, after)) return;
  const values = { before, after };
  if (before === undefined) {
    const message = 'Existing XRs that lack the field get the default too, as they are read.';
    yield { type: 'default-added', impact: 'safe', message, values };
  } else {
    const type = after === undefined ? 'default-removed' : 'default-changed';
    yield {
      type,
      impact: 'new-objects-only',
      message: 'Existing XRs keep the value that was stored, except in a list that is applied again as a whole.',
      values,
    };
  }
}

function* rules(old: OpenApiSchema, now: OpenApiSchema): Generator<Found> {
  const textsOf = (schema: OpenApiSchema) =>
    (schema['x-kubernetes-validations'] ?? []).map(({ rule }) => rule.trim().replace(/\s*\n\s*/g, ' '));
  const [before, after] = [textsOf(old), textsOf(now)];
  // With optionalOldSelf a rule runs on creation too, which its text does not show.
  const enforced = now['x-kubernetes-validations']?.some((rule) => rule.optionalOldSelf) ? [] : before;
  for (const rule of after.filter((one) => !before.includes(one))) {
    if (enforced.some((earlier) => admitsAsMuch(earlier, rule))) {
      const message = `The new rule ${rule} admits all that an old one did.`;
      yield { type: 'rule-added', impact: 'safe', message, detail: sha256(rule).slice(0, 8) };
      continue;
    }
    const effect = rule.includes('oldSelf') ? 'edits that were allowed may now be refused' : REFUSED;
    const message = `With the new rule ${rule}, ${effect}.`;
    yield { type: 'rule-added', impact: 'breaking', message, detail: sha256(rule).slice(0, 8) };
  }
  for (const rule of before.filter((one) => !after.includes(one))) {
    const message = `The rule ${rule} is removed.`;
    yield { type: 'rule-removed', impact: 'safe', message, detail: sha256(rule).slice(0, 8) };
  }
}

const isOpen = (schema: OpenApiSchema): boolean =>
  schema['x-kubernetes-preserve-unknown-fields'] === true || schema.additionalProperties === true;

const typeOf = (schema: OpenApiSchema): string =>
  schema['x-kubernetes-int-or-string'] ? 'integer or string' : (schema.type ?? 'any');

function* keywords(old: OpenApiSchema, now: OpenApiSchema): Generator<Found> {
  yield* [...bounds(old, now), ...enums(old, now), ...defaults(old, now), ...rules(old, now)];
  for (const keyword of OPAQUE) {
    // This anyOf only spells int-or-string, which was compared as the type.
    if (keyword === 'anyOf' && now['x-kubernetes-int-or-string']) continue;
    const [before, after] = [old[keyword], now[keyword]];
    if (!equal(before, after)) yield constraint(keyword, after !== undefined, before, after);
  }
  if (!old.nullable !== !now.nullable) yield constraint('nullable', !now.nullable, old.nullable, now.nullable);
  if (isOpen(old) !== isOpen(now)) yield constraint('Keeping unknown fields', isOpen(old), isOpen(old), isOpen(now));
  const listType = (schema: OpenApiSchema) =>
    [schema['x-kubernetes-list-type'] ?? 'atomic', ...(schema['x-kubernetes-list-map-keys'] ?? [])].join(' ');
  const [before, after] = [listType(old), listType(now)];
  if (before !== after) yield constraint('x-kubernetes-list-type', after !== 'atomic', before, after);
}

function* fields(old: OpenApiSchema, now: OpenApiSchema, path: string): Generator<SchemaChange> {
  const mustBeGiven = (schema: OpenApiSchema, name: string) =>
    schema.required?.includes(name) === true && own(schema.properties, name)?.default === undefined;
  const names = [old, now].flatMap((schema) => [...Object.keys(schema.properties ?? {}), ...(schema.required ?? [])]);
  for (const name of [...new Set(names)].sort()) {
    const [before, after] = [own(old.properties, name), own(now.properties, name)];
    const inner = path ? `${path}.${name}` : name;
    const at = (type: string, impact: Impact, message: string) => ({ type, impact, message, path: inner });
    if (before && !after && !isOpen(now) && !valuesOf(now)) {
      yield at('field-removed', 'breaking', 'Stored values are dropped, and whatever still sets or reads it fails.');
      continue;
    }
    if (mustBeGiven(now, name) && !mustBeGiven(old, name)) {
      yield at(
        'required-added',
        'breaking',
        'It must now be given, so XRs without it are refused. Give it a default, or leave it optional.',
      );
    } else if (after && !before) {
      yield at('field-added', 'safe', 'The field is new.');
    } else if (mustBeGiven(old, name) && !mustBeGiven(now, name)) {
      yield at('required-removed', 'safe', 'It may now be left out.');
    }
    // Under an open object the field could hold anything, and under a map what the map's values could.
    const anything = (schema: OpenApiSchema) =>
      valuesOf(schema) ?? (isOpen(schema) ? { 'x-kubernetes-preserve-unknown-fields': true } : undefined);
    const [from, to] = [before ?? anything(old), after ?? anything(now)];
    if (from && to) yield* changesAt(from, to, inner);
  }
}

function* changesAt(old: OpenApiSchema, now: OpenApiSchema, path: string): Generator<SchemaChange> {
  const [before, after] = [typeOf(old), typeOf(now)];
  if (before !== after) {
    const wider = after === 'any' || after.split(' or ').includes(before) || `${before} ${after}` === 'integer number';
    const values = { before, after };
    if (!wider) {
      yield { type: 'type-changed', impact: 'breaking', path, message: 'Stored values no longer fit.', values };
      return;
    }
    yield { type: 'type-widened', impact: 'safe', path, message: 'Its new type allows more values.', values };
  }
  for (const found of keywords(old, now)) yield { ...found, path };
  yield* fields(old, now, path);
  if (old.items && now.items) yield* changesAt(old.items, now.items, `${path}[]`);
  const [oldValues, newValues] = [valuesOf(old), valuesOf(now)];
  if (oldValues && newValues) yield* changesAt(oldValues, newValues, `${path}[]`);
  if (oldValues && !newValues && !isOpen(now)) {
    const message = 'It is no longer a map, so stored keys are dropped.';
    yield { type: 'type-changed', impact: 'breaking', path, message };
  }
}

/** How a schema has changed for those who write to it. Descriptions and examples do not count. */
export function schemaChanges(old: OpenApiSchema, now: OpenApiSchema): (SchemaChange & Pick<Draft, 'isSchemaText'>)[] {
  return [...changesAt(old, now, '')].map((change) => ({
    ...change,
    isSchemaText: !change.type.startsWith('default-'),
  }));
}
