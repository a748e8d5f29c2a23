import type { Node, Shape } from '../expr/node';
import { absenceOf, describe } from '../expr/inspect';
import { shapeOf } from '../expr/shape';
import { valuesOf } from '../expr/field';

/**
 * What is wrong with a value for a status field. Crossplane would take an undeclared field without a word, and leave
 * the XR with no conditions at all.
 */
function statusFaults(value: Node, shape: Shape | undefined, path: string, isRequired: boolean): string[] {
  if (!shape) return [`${path} is not declared in the XRD. Add it to the Xrd's status, or remove it here.`];
  if (isRequired && absenceOf(value) === 'optional') {
    return [
      `${path} is part of the XRD's contract, but ${describe(value)} is optional. Use orElse(), or make the field optional().`,
    ];
  }
  const type = shapeOf(value)?.type;
  if (type && shape.type && type !== shape.type && !(type === 'integer' && shape.type === 'number')) {
    return [
      `${path} is declared as ${shape.type}, but ${describe(value)} is of type ${type}. Convert it, or change the schema.`,
    ];
  }
  if (value.kind === 'literal' && shape.enum && !shape.enum.includes(value.value)) {
    return [`${path} cannot be ${describe(value)}. Use one of: ${shape.enum.join(', ')}.`];
  }

  switch (value.kind) {
    case 'when':
      return [value.then, value.otherwise].flatMap((arm) => statusFaults(arm, shape, path, false));
    case 'match':
      return [...value.arms.values()].flatMap((arm) => statusFaults(arm, shape, path, false));
    case 'list':
      return value.items.flatMap((item) => statusFaults(item, shape.items ?? {}, `${path}[]`, false));
    case 'each':
      return value.op === 'map' ? statusFaults(value.body, shape.items ?? {}, `${path}[]`, false) : [];
    case 'object':
      return [...fieldFaults(value.fields, shape, path), ...missingFields(value.fields, shape, path)];
    case 'literal':
    case 'absent':
    case 'ref':
    case 'call':
    case 'invalid':
      return [];
  }
}

export function fieldFaults(fields: ReadonlyMap<string, Node>, shape: Shape, path: string): string[] {
  const isOpen = shape.type === undefined || shape['x-kubernetes-preserve-unknown-fields'] === true;
  return [...fields].flatMap(([key, value]) => {
    const declared =
      (Object.hasOwn(shape.properties ?? {}, key) ? shape.properties?.[key] : undefined) ??
      valuesOf(shape) ??
      (isOpen ? {} : undefined);
    return statusFaults(value, declared, `${path}.${key}`, shape.required?.includes(key) ?? false);
  });
}

export function missingFields(fields: ReadonlyMap<string, Node>, shape: Shape, path: string): string[] {
  return (shape.required ?? [])
    .filter((key) => !fields.has(key))
    .map(
      (key) =>
        `${path}.${key} is part of the XRD's contract, and is never written. Set it with status(), or make it optional().`,
    );
}
