import { type FieldPath, printPath } from '../../kubernetes/field-path';
import { intendedBy } from '../../kubernetes/spelling';
import { doubtAboutXrd, doubted } from '../doubts';
import type { CompositionEntry } from '../inventory';
import { specReadsOf } from '../reads/spec-reads';
import { sameHoldsFor, type StaticRule } from '../rule';
import { declaredDepth, nameOfField, specFieldsOf } from '../schemas';
import { areSteps } from '../variants';

/** As a schema's node names it. */
const fieldAt = (path: FieldPath) => printPath(path).replace(/\[\d+\]/g, '[*]');

/** A list that is written without its items, and a map that is written by one of its keys, count as the whole. */
const isWithin = (field: string, other: string) =>
  `${field.replaceAll('[', '.[')}.`.startsWith(`${other.replaceAll('[', '.[')}.`);

/** The field beside an undeclared one that has nearly its name. */
function nearMissOf(path: FieldPath, depth: number, fields: readonly string[]): string | undefined {
  const [parent, name] = [fieldAt(path.slice(0, depth)), String(path[depth]).toLowerCase()];
  const siblings = fields.filter((field) => field === `${parent}.${nameOfField(field)}`).map(nameOfField);
  // Most short words are within two letters of each other.
  const lettersOf = (word: string) => Array.from(word.toLowerCase()).sort().join('');
  const intended = intendedBy(
    name,
    siblings.filter(
      (one) => (one.length > 4 && one[0]?.toLowerCase() === name[0]) || lettersOf(one) === lettersOf(name),
    ),
  );
  return intended && `${parent}.${intended}`;
}

/** The only field that has the last name of a path, in another place. */
function namesakeOf(path: FieldPath, fields: readonly string[]): string | undefined {
  const name = path.findLast((step) => typeof step === 'string');
  const [only, other] = fields.filter((field) => nameOfField(field) === name);
  // A field of a list's items is not what a read outside any list means.
  return other === undefined && only?.includes('[') === fieldAt(path).includes('[') ? only : undefined;
}

/** Whether a line of a template reads both names, as one that falls back from an old spelling does. */
function readsBoth({ steps }: CompositionEntry, names: readonly string[]): boolean {
  const lines = steps.flatMap(({ template = '' }) => template.split('\n'));
  return lines.some((line) => names.every((name) => line.match(/(?<=[."])[\w-]+(?!"?:)\b/g)?.includes(name)));
}

export const xrFieldMisspelt: StaticRule = {
  id: 'xr-field-misspelt',
  level: 'warning',
  finds:
    "A template or a patch that reads a field which the XRD's spec does not declare, where the XRD has one with nearly " +
    'that name, or one with that name in another place that nothing reads.',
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
      const fields = specFieldsOf(xrd).map(({ field }) => field);
      const [first, ...others] = undeclared.flatMap((read) => {
        const [nearMiss, namesake] = [nearMissOf(read.path, read.depth, fields), namesakeOf(read.path, fields)];
        if (nearMiss === undefined)
          return namesake !== undefined && isUnread(namesake) ? { ...read, intended: namesake } : [];
        return readsBoth(composition, [String(read.path[read.depth]), nameOfField(nearMiss)])
          ? []
          : { ...read, intended: nearMiss };
      });
      if (!first) continue;
      const { path, depth, intended } = first;
      const rest = new Set(others.map((one) => fieldAt(one.path)).filter((one) => one !== fieldAt(path)));
      const message = `It reads ${fieldAt(path)}, which ${xrd.name} does not declare.${sameHoldsFor([...rest], 5)}`;
      yield doubted(
        { at: first.site(String(path[depth])), message, fix: `Read ${intended}, or declare the field.` },
        doubtAboutXrd(inventory, type),
        areSteps(inventory, xrd.source, source) && 'The composition may be meant for another XRD.',
      );
    }
  },
};
