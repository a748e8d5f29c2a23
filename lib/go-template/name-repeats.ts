import {
  type Code,
  identity,
  isNotNil,
  mapCode,
  type Statement,
  type Variable,
  variableFor,
  variablesIn,
} from './tree';

/**
 * Gives a variable to each field with a fallback that is read more than once. Reading one cannot fail, so it can be
 * read ahead of the branch that needs it.
 *
 * @param subject - A variable that is declared before the statements, and that they never change.
 */
export function nameRepeats(
  statements: readonly Statement[],
  subject: Variable,
  isTaken: (name: string) => boolean,
): Statement[] {
  const isCandidate = (value: Code) =>
    fieldOf(value).length > 0 && variablesIn(value).every((name) => name === subject.name);
  const counts = new Map<string, number>();
  const declared = new Set<string>();
  mapCode(statements, (value) => {
    if (value.kind === 'variable') declared.add(value.name);
    if (isCandidate(value)) counts.set(identity(value), (counts.get(identity(value)) ?? 0) + 1);
    return value;
  });

  const named = new Map<string, Statement & { variable: Variable }>();
  const body = mapCode(statements, (value) => {
    const key = identity(value);
    if ((counts.get(key) ?? 0) < 2) return value;
    const isInUse = (name: string) => declared.has(name) || isTaken(name);
    const variable = named.get(key)?.variable ?? variableFor(fieldOf(value).slice(-2).join('-'), isInUse);
    declared.add(variable.name);
    named.set(key, { kind: 'declare', variable, value });
    return variable;
  });
  return [...named.values(), ...body];
}

/** The path of `field` in `ternary field constant (ne field nil)`. It is empty for any other code. */
function fieldOf(value: Code): string[] {
  const pathOf = (one: Code): string[] => (one.kind === 'field' ? [...pathOf(one.of), one.key] : []);
  const isPlain = (one: Code): boolean => one.kind === 'variable' || (one.kind === 'field' && isPlain(one.of));
  const [field, otherwise, test] = value.kind === 'call' && value.fn === 'ternary' ? value.args : [];
  if (!field || !test || otherwise?.kind !== 'constant' || !isPlain(field)) return [];
  return identity(test) === identity(isNotNil(field)) ? pathOf(field) : [];
}
