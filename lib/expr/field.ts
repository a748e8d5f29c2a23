import { absenceOf, describe } from './inspect';
import { shapeOf } from './shape';
import { ABSENT, type Absence, argument, call, invalid, isCallOf, literal, type Node, type Shape } from './node';

/** Reads one field of a value. */
export function field(parent: Node, key: string): Node {
  switch (parent.kind) {
    case 'invalid':
    case 'absent':
      return parent;
    case 'object':
      return parent.fields.get(key) ?? ABSENT;
    // Picking the field inside each arm keeps the rest of a table out of the template.
    case 'when':
      return { ...parent, then: field(parent.then, key), otherwise: field(parent.otherwise, key) };
    case 'match':
      return { ...parent, arms: new Map([...parent.arms].map(([name, arm]) => [name, field(arm, key)])) };
    case 'literal':
    case 'list':
    case 'ref':
    case 'call':
    case 'each':
      break;
  }

  const shape = shapeOf(parent);
  if (shape?.type !== undefined && shape.type !== 'object') {
    return invalid(
      `${describe(parent)} is of type ${shape.type}, so it has no field "${key}". ` +
        'Operations are functions: map(list, ...), length(list), first(list), lower(text).',
    );
  }
  const declared = shape?.properties && Object.hasOwn(shape.properties, key) ? shape.properties[key] : undefined;
  if (shape?.properties && !declared && !shape['x-kubernetes-preserve-unknown-fields']) {
    return invalid(
      `${describe(parent)} has no field "${key}". Its fields: ${Object.keys(shape.properties).join(', ')}.`,
    );
  }

  const own = fieldAbsence(shape, declared, key);
  const found = declared ?? valuesOf(shape);
  // A template can step through a missing field, but not through a null.
  if (parent.kind === 'ref' && !shape?.nullable) {
    return { ...parent, path: [...parent.path, key], absence: inherit(parent.absence, own), shape: found };
  }
  // As with a field of observed state, what waits for a value also waits for a field that no schema describes.
  if (isCallOf(parent, 'waitFor') && own === 'unchecked') {
    return { ...parent, args: [asOptional(field(argument(parent, 0), key))], shape: found };
  }
  return { ...call('get', parent, literal(key)), absence: inherit(absenceOf(parent), own), shape: found };
}

/** The schema of a map's values. */
export function valuesOf(shape: Shape | undefined): Shape | undefined {
  return typeof shape?.additionalProperties === 'object' ? shape.additionalProperties : undefined;
}

function fieldAbsence(parent: Shape | undefined, declared: Shape | undefined, key: string): Absence {
  if (!declared) return 'unchecked';
  const promised = parent?.required?.includes(key) === true || declared.default !== undefined;
  return promised && !declared.nullable ? 'never' : 'optional';
}

function inherit(parent: Absence, own: Absence): Absence {
  if (parent === 'optional' || own === 'optional') return 'optional';
  return parent === 'never' ? own : parent;
}

/** The same value, for an author who has said what happens without it: nothing waits for it, and nothing fails. */
export function asOptional(node: Node): Node {
  if (isCallOf(node, 'require', 'waitFor')) return asOptional(argument(node, 0));
  const strict = (node.kind === 'ref' || node.kind === 'call') && ['waits', 'unchecked'].includes(node.absence ?? '');
  return strict ? { ...node, absence: 'optional' } : node;
}

/** The same value, where it has been tested and is there. */
export function narrow(node: Node): Node {
  if (absenceOf(node) === 'never') return node;
  if (node.kind === 'ref') return { ...node, absence: node.root.kind === 'input' ? 'waits' : 'never' };
  return node.kind === 'call' ? { ...node, absence: 'never' } : call('require', node);
}

/** A value for a place that cannot do without one. `role` completes "it cannot be ...". */
export function required(node: Node, role: string): Node {
  switch (absenceOf(node)) {
    case 'never':
      return node;
    case 'unchecked':
      return call('require', node);
    case 'optional':
      return invalid(
        `${describe(node)} is optional, so it cannot be ${role}. ` +
          'Give it a fallback with orElse(), or a default in the schema. Under when: isPresent(), use present().',
      );
  }
}

/** A required value whose type, where it is known, is one of those given. */
export function typed(node: Node, role: string, ...types: string[]): Node {
  const type = shapeOf(node)?.type;
  if (type === undefined || types.includes(type)) return required(node, role);
  return invalid(`${describe(node)} is of type ${type}, so it cannot be ${role}. Expected: ${types.join(' or ')}.`);
}

/** Changes a value where it is there, and leaves it absent where it is not. */
export function mapPresent(node: Node, change: (value: Node) => Node): Node {
  if (node.kind === 'absent') return node;
  if (absenceOf(node) === 'never') return change(node);
  return { kind: 'when', test: call('isPresent', asOptional(node)), then: change(narrow(node)), otherwise: ABSENT };
}
