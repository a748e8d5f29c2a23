/** A malformed identifier would otherwise show only at the first reconcile, and some go into policies and scripts. */
export function checked(where: string, prop: string, value: unknown, form: RegExp, example: string): string {
  if (typeof value === 'string' && form.test(value)) return value;
  throw new Error(`${where}: ${prop} is ${JSON.stringify(value)}. It should look like ${example}.`);
}

/** For a name that must be a DNS label, as a namespace's is. */
export function checkedLabel(where: string, prop: string, value: unknown): string {
  if (typeof value === 'string' && /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(value)) return value;
  throw new Error(
    `${where}: ${prop} is ${JSON.stringify(value)}. ` +
      'Use at most 63 lower-case letters, digits and dashes, with no dash at either end.',
  );
}
