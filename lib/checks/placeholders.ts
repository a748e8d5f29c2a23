// Values that are not yet what a cluster will get.
import { leavesOf, segments } from '../kubernetes/field-path';
import type { Manifest } from '../kubernetes/manifest';
import type { FieldProblem } from '../schema/field';
import { textAt } from './fields';
import type { Problem } from './rule';
import type { Run } from './runs';

/** What a tool fills in, such as `${REGION}`, or decrypts. */
const VARIABLES = /\$[{(]|\$[A-Z_]{3}|^\$[a-z]\w+$|^ENC\[|\{\{|<%|(<<|\[\[)-? *\./;

/** What is left for a reader or a script to fill in, such as `<name>` or `REPLACE_ME`. */
const BLANKS =
  /^[xX]{4,}=*$|<(?!no value>|nil>)\w[\w -]*>|^<>$|__[A-Z]\w*__|(?<!\$)\{[A-Z][A-Z\d_]{3,}\}|\bREPLACE_|(REPLACE|CHANGE)[_-]?(ME|WITH)|replace[_-]me|%%[A-Z]\w*%%|\b(YOUR|your)[_-]|PLACEHOLDER/;

/** What hints at a placeholder, such as `CLUSTER_NAME`. Real values look like these too. */
const HINTS =
  /\b[A-Z][A-Z\d]+(_[A-Z\d]+)+\b|[Bb]ase64|\b([Yy]our|[Ii]nsert|here|TODO|TBD|REDACTED)\b|placeholder|\.\.\.|\*\*\*/;

export const hasBlank = (text: string): boolean => BLANKS.test(text);

/** Whether a value is filled in on its way to the cluster, by Flux, by Helm, or by whoever applies it. */
export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && (VARIABLES.test(value) || BLANKS.test(value));
}

/** A value that is refused may be words for its reader. Among an enum's values, only the field's own name is. */
export function doubtAboutValues(manifest: Manifest, problems: readonly FieldProblem[]): string | undefined {
  const isUnfilled = ({ path, message }: FieldProblem) => {
    const value = textAt(manifest, segments(path)) ?? '';
    const isOwnName = value === String(segments(path).at(-1)).toUpperCase();
    return isOwnName || (message.startsWith('Invalid value') && HINTS.test(value));
  };
  return problems.every(isUnfilled) ? 'The value may be a placeholder.' : undefined;
}

/** Whichever rule found it, a problem that quotes a value which starts with a blank may go when that is filled in. */
export function doubtAboutBlanks({ at, message }: Problem): string | undefined {
  // YAML reads an unquoted {NAME} as a key with no value.
  const texts = leavesOf(at.source.manifest).map(([path, value]) =>
    value === null ? `{${String(path.at(-1))}}` : value,
  );
  // A message names its resource, and a name such as your-app is no cause of a fault in another field.
  const isName = (text: string) => text === at.source.manifest.metadata?.name && at.path?.join() !== 'metadata,name';
  const isQuoted = (text: unknown) =>
    typeof text === 'string' &&
    !isName(text) &&
    message.includes(text.replace(/^\{(\w+)\}$/, '$1')) &&
    text.search(BLANKS) === 0;
  return texts.some(isQuoted) ? 'It has a placeholder, which may be the cause.' : undefined;
}

/** An XR that is still to be filled in may fail for that reason alone. */
export function doubtAboutXr(run: Run | undefined): string | undefined {
  const values = run?.source ? leavesOf(run.xr.spec).map(([, value]) => value) : [];
  // Braces, and a shell's variables in a longer text, may be meant for what the XR runs.
  const isUnfilled = values.some((value) => isPlaceholder(value) && /^[^\s{]\S*$/.test(String(value)));
  return isUnfilled ? 'The XR has a placeholder, which may be the cause.' : undefined;
}
