import { externalNameAnnotation, isManagedResource } from '../../kubernetes/crossplane-kinds';
import { type FieldChange, isWithin } from '../../kubernetes/field-path';
import { builtInKind, crdKind } from '../../kubernetes/kinds';
import { policiesOf } from '../../kubernetes/management-policies';
import { groupKind, type KubeObject } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import type { Kinds } from '../../simulator/kinds';
import { immutableChanges } from '../immutable-fields';
import type { Secrets } from '../secrets';
import type { Placed } from '../trials/placed';
import { comparedPartOf, comparedPartOfXr } from './bookkeeping';
import { crdChanges } from './crd-changes';
import { breaking, notUpdated, type ResourceFacts, UNKNOWN } from './edits/edit';
import { byVerdict, type JudgedField, judgeFields } from './edits/judge';
import type { ResourceChange } from './result';
import { lostSecrets } from './secret-changes';

/** What a comparison of two resources needs to know besides them. */
export interface Context {
  readonly secrets: Secrets;
  readonly kinds: Kinds;
  /** The random strings that were made while the resources were composed. */
  readonly generated?: ReadonlySet<string>;
  readonly facts?: ResourceFacts;
}

const REFUSED = breaking(
  'refused',
  'These fields are immutable, so this update and every later one fail. Keep their values, or create a new resource in its place.',
);
const EMPTIED = breaking('refused', 'It has no spec.forProvider any more, which its provider requires.');
const UNPUBLISHED = breaking('output-removed', 'It no longer publishes these fields, so whatever reads them fails.');

/** The fields in which two versions of a resource differ. */
export function fieldsOf(old: KubeObject, now: KubeObject, { secrets, kinds }: Context, isXr = false): FieldChange[] {
  const [before, after] = isXr
    ? [comparedPartOfXr(old, now), comparedPartOfXr(now)]
    : [comparedPartOf(old), comparedPartOf(now)];
  if (equal(before, after)) return [];
  return secrets.compare(before, after, builtInKind(now)?.schema() ?? kinds.get(now)?.schemas.get(now.apiVersion));
}

/** The edits to the Object that sends a resource. Its own name, which is also its external name, means nothing there. */
function carrierEdits(old: KubeObject, now: KubeObject, context: Context): JudgedField[] {
  const own = [`metadata.annotations[${externalNameAnnotation}]`, 'metadata.name'];
  const fields = fieldsOf(old, now, context).filter(({ path }) => !own.includes(path));
  return judgeFields(fields, { old, now }).map(({ field, verdict }) => ({
    field: { ...field, path: `Object.${field.path}` },
    verdict,
  }));
}

/** Judges the edits that the API server accepts. */
function appliedEdits(fields: FieldChange[], old: Placed, now: Placed, context: Context): JudgedField[] {
  const lost = lostSecrets(old.wanted, now.wanted, context.generated);
  const isManaged = isManagedResource(now.object);
  const isFixed = isManaged && !policiesOf(now.object).update;
  const resource = { ...context.facts, isXr: now.isXr, old: old.object, now: now.object };
  return judgeFields(fields, resource).map(({ field, verdict }) => {
    const { path, after } = field;
    if (now.isXr && isWithin(path, 'status') && after === undefined) return { field, verdict: UNPUBLISHED };
    if (isManaged && isWithin(path, 'spec.initProvider')) {
      return { field, verdict: notUpdated('initProvider is read only as a resource is created.') };
    }
    if (isFixed && isWithin(path, 'spec.forProvider') && (verdict.impact === 'safe' || verdict.type === UNKNOWN)) {
      return { field, verdict: notUpdated('It has no Update policy, so the external resource stays as it is.') };
    }
    return { field, verdict: lost.get(path) ?? verdict };
  });
}

/** What becomes of a resource that both sides have. */
export function* updateOf(
  old: Placed,
  now: Placed,
  context: Context,
): Generator<Omit<ResourceChange, 'key' | 'subject'>> {
  if (isManagedResource(old.wanted) && !isManagedResource(now.wanted) && !now.isXr) {
    yield EMPTIED;
    return;
  }
  const managed = now.carrier ?? (isManagedResource(now.object) ? now.object : undefined);
  const updates = !managed || policiesOf(managed).update;
  const asked = () => fieldsOf(old.wanted, now.wanted, context, now.isXr);
  const immutable = updates ? immutableChanges(old.wanted, now.wanted) : [];
  const judged = old.carrier && now.carrier ? carrierEdits(old.carrier, now.carrier, context) : [];

  if (immutable.length > 0) {
    const isImmutable = ({ path }: FieldChange) =>
      immutable.some((one) => isWithin(path, one.path) || isWithin(one.path, path));
    const fields = asked();
    yield { ...REFUSED, fields: fields.filter(isImmutable) };
    const others = fields.filter((field) => !isImmutable(field));
    judged.unshift(...appliedEdits(others, old, now, context));
  } else if (!updates && now.carrier) {
    const verdict = notUpdated('Its Object has no Update policy, so it stays as it is.');
    judged.unshift(...asked().map((field) => ({ field, verdict })));
  } else {
    // A key that leaves `stringData` stays in the Secret that exists, and is missing from the next.
    let fields = groupKind(now.object) === 'Secret' ? asked() : fieldsOf(old.object, now.object, context, now.isXr);
    if (groupKind(now.object) === crdKind && fields.length > 0) {
      yield* crdChanges(old.object, now.object);
      fields = fields.filter(({ path }) => !isWithin(path, 'spec'));
    }
    judged.unshift(...appliedEdits(fields, old, now, context));
  }
  yield* byVerdict(judged);
}
