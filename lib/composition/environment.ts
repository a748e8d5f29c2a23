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

/** An absent value conforms: whatever needs it waits for it. */
function conforms(value: Node, shape: Shape): Node {
  const kinds = GO_KINDS[shape.type ?? ''];
  if (!kinds) return literal(true);
  const present = narrow(value);
  const isOneOf = (subject: Node, options: readonly (string | number | boolean)[]) =>
    call('or', ...options.map((option) => call('eq', subject, literal(option))));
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
    ...Object.entries(shape.properties ?? {}).map(([key, child]) => conforms(asOptional(field(present, key)), child)),
    ...(inner
      ? [
          {
            kind: 'each',
            op: 'every',
            list: shape.items ? present : call('entries', present),
            item,
            body: conforms(each, inner),
          } as const,
        ]
      : []),
  ];
  return call('or', negate(call('isPresent', value)), call('and', ...tests));
}
