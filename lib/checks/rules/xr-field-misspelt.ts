import { type FieldPath, printPath } from '../../kubernetes/field-path';
import { intendedBy } from '../../kubernetes/spelling';
import { doubtAboutXrd, doubted } from '../doubts';
import { specReadsOf } from '../reads/spec-reads';
import { sameHoldsFor, type StaticRule } from '../rule';
import { declaredDepth, descendantsOf, nameOfField, versionsOf } from '../schemas';
import { areSteps } from '../variants';

/** As a schema's node names it. */
const fieldAt = (path: FieldPath) => printPath(path).replace(/\[\d+\]/g, '[*]');

/** A list that is written without its items, and a map that is written by one of its keys, count as the whole. */
const isWithin = (field: string, other: string) =>
  `${field.replaceAll('[', '.[')}.`.startsWith(`${other.replaceAll('[', '.[')}.`);

/** The field beside an undeclared one that has nearly its name, or else the only one elsewhere that has its very name. */
function intendedFor(path: FieldPath, depth: number, fields: readonly string[]): string | undefined {
  const parent = fieldAt(path.slice(0, depth));
  const siblings = fields.filter((field) => field === `${parent}.${nameOfField(field)}`);
  // Most short words are within two letters of each other.
  const isAlike = (field: string) => nameOfField(field).length > 4 || nameOfField(field)[0] === String(path[depth])[0];
  const name = path.findLast((step) => typeof step === 'string');
  const namesakes = fields.filter((field) => nameOfField(field) === name);
  const sibling = intendedBy(fieldAt(path.slice(0, depth + 1)), siblings.filter(isAlike));
  return sibling ?? (namesakes.length === 1 ? namesakes[0] : undefined);
}

export const xrFieldMisspelt: StaticRule = {
  id: 'xr-field-misspelt',
  level: 'warning',
  finds:
    "A template or a patch that reads a field which the XRD's spec does not declare, and leaves unread one that has " +
    'nearly that name, or that name in another place.',
  because: 'No XR can have the field. A patch from it is skipped, and a template reads nothing, with no error.',
  fix: 'Read the field that the XRD declares, or declare the one that is read.',

  *check({ inventory, found = [] }) {
    for (const composition of inventory.compositions) {
      const { source, xrd, type } = composition;
      const schema =
        xrd?.type.apiVersion === type.apiVersion && inventory.kinds.get(type)?.schemas.get(type.apiVersion);
      if (!xrd || !schema || found.some((one) => one.source === source && one.id === 'missing-value-printed')) continue;
      const reads = specReadsOf(composition).map((read) => ({ ...read, depth: declaredDepth(schema, read.path) }));
      const undeclared = reads.filter(({ path, depth }) => typeof path[depth] === 'string');
      if (undeclared.length === 0) continue;
      const declared = reads.filter((read) => !undeclared.includes(read)).map(({ path }) => fieldAt(path));
      const isUnread = (field: string) => !declared.some((one) => isWithin(one, field) || isWithin(field, one));
      const fields = versionsOf(xrd)
        .flatMap(({ root, referenceable }) => (referenceable ? descendantsOf(root) : []))
        .flatMap(({ field }) => (field.startsWith('spec.') ? field : []));
      const [first, ...others] = undeclared.flatMap((read) => {
        const intended = intendedFor(read.path, read.depth, fields);
        return intended !== undefined && isUnread(intended) ? { ...read, intended } : [];
      });
      if (!first) continue;
      const { path, depth, intended } = first;
      const rest = new Set(others.map((one) => fieldAt(one.path)).filter((one) => one !== fieldAt(path)));
      const message = `It never reads ${intended}, and reads ${fieldAt(path)}, which ${xrd.name} does not declare.${sameHoldsFor([...rest], 5)}`;
      yield doubted(
        { at: first.site(String(path[depth])), message },
        doubtAboutXrd(inventory, type),
        areSteps(inventory, xrd.source, source) && 'The composition may be meant for another XRD.',
      );
    }
  },
};
