import { field, narrow, asOptional, valuesOf } from '../expr/field';
import { call, literal, negate, type Node, type Ref, ref, type Root, type Shape } from '../expr/node';
import { type Check, SUBJECT } from '../readiness/check';
import { Readiness } from '../readiness/readiness';

const GO_KINDS: Readonly<Record<string, readonly string[]>> = {
  string: ['string'],
  boolean: ['bool'],
  integer: ['int64'],
  number: ['int64', 'float64'],
  array: ['slice'],
  object: ['map'],
};

/**
 * The rule that an EnvironmentConfig's data has the types of its schema. Nothing in a cluster checks that, and a template
 * would take the text "false" for true, and "ten" for 0.
 */
export function conforming(schema: Shape): Readiness {
  const data = ref(SUBJECT, ['data'], 'optional');
  const checks = Object.entries(schema.properties ?? {}).map(([key, shape]): Check => ({
    holds: conforms(field(data, key), shape),
    reason: literal(
      `data.${key} does not have the type that its schema gives (${shape.enum?.join(' or ') ?? shape.type ?? 'any'})`,
    ),
  }));
  return Readiness._from(checks);
}

/** Whether a schema has lists or maps of objects. What reads a field of such an item cannot wait for it. */
export function hasItemFields(shape: Shape, isItem = false): boolean {
  const inner = shape.items ?? valuesOf(shape);
  if (shape.properties) return isItem || Object.values(shape.properties).some((child) => hasItemFields(child));
  return inner !== undefined && hasItemFields(inner, true);
}

/** An absent value conforms, since whatever needs it waits for it. A required field of an item has to be there. */
function conforms(value: Node, shape: Shape, isInItem = false): Node {
  const kinds = GO_KINDS[shape.type ?? ''];
  if (!kinds) return literal(true);
  const present = narrow(value);
  const isOneOf = (subject: Node, options: readonly (string | number | boolean)[]) =>
    call('or', ...options.map((option) => call('eq', subject, literal(option))));
  const fieldOf = (key: string) => asOptional(field(present, key));
  const inner = shape.items ?? valuesOf(shape);
  const item: Root = { kind: 'item', label: 'item', list: present };
  const each: Ref = ref(item, shape.items ? [] : ['value'], 'optional');
  const tests = [
    shape.enum
      ? isOneOf(
          call('json', present),
          shape.enum.map((one) => JSON.stringify(one)),
        )
      : isOneOf(call('kindOf', present), kinds),
    ...Object.entries(shape.properties ?? {}).map(([key, child]) => conforms(fieldOf(key), child, isInItem)),
    ...(isInItem ? (shape.required ?? []) : []).map((key) => call('isPresent', fieldOf(key))),
    ...(inner
      ? [
          {
            kind: 'each',
            op: 'every',
            list: shape.items ? present : call('entries', present),
            item,
            body: conforms(each, inner, true),
          } as const,
        ]
      : []),
  ];
  return call('or', negate(call('isPresent', value)), call('and', ...tests));
}
