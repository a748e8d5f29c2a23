/** Wraps CEL as OpenChoreo's templates want it. */
export const template = (cel: string): string => `\${${cel}}`;

const celWords =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

/**
 * CEL that reads a field, and CEL that tests for it.
 *
 * @param typed - False for a free-form field, which OpenChoreo's type checker does not know of.
 */
export function field(parent: string, key: string, typed = true): { value: string; exists: string } {
  if (typed && /^[a-z][a-z\d]*(_[a-z\d]+)*$/i.test(key) && !celWords.test(key)) {
    return { value: `${parent}.${key}`, exists: `has(${parent}.${key})` };
  }
  // The checker knows such a field by an escaped name, and the data by its real one. An index on dyn satisfies both.
  const name = JSON.stringify(key);
  return { value: `dyn(${parent})[${name}]`, exists: `${name} in dyn(${parent})` };
}

/** Keeps text as text: OpenChoreo would run a `${` in it. */
export function literalText(text: string): string {
  return text.includes('${') ? template(JSON.stringify(text)) : text;
}

export function literal(value: unknown): unknown {
  if (typeof value === 'string') return literalText(value);
  if (Array.isArray(value)) return value.map(literal);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [literalText(key), literal(child)]));
}

/** The id of the XR among the type's resources. */
export const INSTANCE = 'instance';
export const STATUS = `applied.${INSTANCE}.status`;

const holds = (type: string) => `${STATUS}.conditions.exists(c, c.type == '${type}' && c.status == 'True')`;

/** A failed pass leaves a stale Ready=True behind, so Synced counts too. */
export const readyWhen = template(`has(${STATUS}.conditions) && ${holds('Synced')} && ${holds('Ready')}`);
