import type { FieldChange } from '../../kubernetes/field-path';
import { hasPlaceholder } from './edits/conditions';
import { breaking, UNKNOWN } from './edits/edit';
import type { ResourceChange } from './result';

const isMissing = (value: unknown) => value === undefined || value === null || value === '' || hasPlaceholder(value);

const lostIn = ({ fields = [] }: ResourceChange): FieldChange[] =>
  fields.filter(({ before, after }) => !isMissing(before) && isMissing(after));

/**
 * The resources and values that would be lost if a field that the new side starts to read does not exist. With no CRD,
 * the simulator makes such a field up, so a misspelt name would otherwise go unnoticed.
 *
 * @param reads - Those fields, in words.
 * @param planned - The changes with them.
 * @param otherwise - The changes without them.
 */
export function* unconfirmedReads(
  reads: readonly string[],
  planned: readonly ResourceChange[],
  otherwise: readonly ResourceChange[],
): Generator<ResourceChange> {
  for (const change of otherwise) {
    const { key, subject, type } = change;
    const known = planned.filter((one) => one.key === key);
    const fields = lostIn(change).filter(({ path }) => !known.flatMap(lostIn).some((one) => one.path === path));
    const goes = /^(deleted|released|orphaned)$/.test(type) && !known.some((one) => one.type === type);
    if (!goes && fields.length === 0) continue;
    const message =
      `The new side starts to read ${reads.join(', ')}, and no CRD among the inputs tells whether that exists. ` +
      `If it does not, ${goes ? `this is ${type}` : 'these fields lose their values'}. Pass the CRD with --crds.`;
    yield { ...breaking(UNKNOWN, message), key, subject, fields };
  }
}
