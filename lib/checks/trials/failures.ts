import { type FieldPath, leavesOf } from '../../kubernetes/field-path';
import { quotesSampleValue } from '../../testing/scenarios/sample-quotes';
import type { Run } from '../runs';
import { descendantsOf, nameOfField, versionsOf } from '../schemas';
import { inputsAndCodeOf } from '../step-files';

/** The failures of a pass that have a rule of their own, by what Crossplane or the API server says of them. */
export const FAILURES = {
  status: /cannot apply composite resource status/,
  immutable: /immutable/i,
  clusterScoped: /cannot apply cluster scoped/,
  selectorPath: /cannot get value from field path "spec\./,
  parse: /cannot parse the provided templates/,
  input: /invalid function input|cannot get function input/i,
  undeclared: /field not declared in schema/,
  revision: /cannot get CompositionRevision/,
  absentReference: /cannot get referenced resource/,
  assertion: /error calling fail: /,
  missingValue: /<no value>|<nil>|%!\w\(/,
} as const;

export function quotesMadeUpValue({ xr, xrd, source }: Run, message: string): boolean {
  return !source && quotesSampleValue(xr, xrd.definition, message);
}

/** Whether a refusal is of a field that the XRD leaves free, in which a sample has nothing of use. */
export function isOfFreeFormField({ xrd, source }: Run, message: string): boolean {
  const nodes = source ? [] : versionsOf(xrd).flatMap(({ root }) => descendantsOf(root));
  const words = new Set(message.match(/(?<=\.)\w+(?=[.[])/g));
  return nodes.some(
    ({ field, schema }) =>
      schema['x-kubernetes-preserve-unknown-fields'] === true &&
      field.startsWith('spec.') &&
      words.has(nameOfField(field.replace(/\[\*\]$/, ''))),
  );
}

/** The texts in the lists of a run's XR, each with its path. */
export function textsInLists({ xr }: Run): (readonly [FieldPath, string])[] {
  return leavesOf(xr.spec).flatMap(([path, value]) =>
    typeof value === 'string' && path.some((step) => typeof step === 'number') ? [[path, value] as const] : [],
  );
}

/** Whether a key or a name is made of an item of a sample's list, so that other items would give another. */
export function isOfMadeUpItem(run: Run, name: string): boolean {
  return !run.source && textsInLists(run).some(([, text]) => text !== '' && name.includes(text));
}

/** Without its CRD, a managed resource's id is made up as text, though a provider may report a number. */
export function mayBeOfMadeUpType({ composition }: Run, message: string): boolean {
  const code = () => JSON.stringify(inputsAndCodeOf(composition));
  return /must be of type (integer|number): "string"/.test(message) && /atProvider\??\.id\b/.test(code());
}
