import { resourceHeadings } from '../../composition/stored/headings';
import { isMapping } from '../../kubernetes/values';
import { groupBy, textAt } from '../fields';
import type { Placed } from '../trials/placed';
import type { Trial } from '../trials/trial';

/** The fields by which one resource names another, and the kind that each names. Any kind, where it is empty. */
const REFERENCES: readonly (readonly [RegExp, string])[] = [
  [/^configMap(Ref|KeyRef)?$/, 'ConfigMap'],
  [/^(secretName|\w*[sS]ecret(Key)?Ref)$/, 'Secret'],
  [/^claimName$/, 'PersistentVolumeClaim'],
  [/^service(Name)?$/, 'Service'],
  [/^serviceAccountName$/, 'ServiceAccount'],
  [/^(\w+Ref|dependsOn|patchesFrom)$/, ''],
];

function* referencesIn(value: unknown): Generator<{ kind: string; name: string }> {
  if (Array.isArray(value)) for (const item of value) yield* referencesIn(item);
  if (!isMapping(value)) return;
  for (const [field, item] of Object.entries(value)) {
    const kind = /^(providerConfig|writeConnectionSecretTo)Ref$/.test(field)
      ? undefined
      : REFERENCES.find(([pattern]) => pattern.test(field))?.[1];
    const name = typeof item === 'string' ? item : textAt(item, 'name');
    if (kind !== undefined && name !== undefined) yield { kind: kind || (textAt(item, 'kind') ?? ''), name };
    yield* referencesIn(item);
  }
}

/** For the resources of one XR: the keys of those that one waits for, or names. */
export function dependenciesAmong(
  { subject: { composition } }: Trial,
  all: readonly Placed[],
): (placed: Placed) => string[] {
  const headings = composition.steps.flatMap(({ template = '' }) => resourceHeadings(template));
  const awaited = new Map(headings.toReversed().map(({ key, after }) => [key, after]));
  const roundOf = (key: string) => key.split('/')[1] ?? '';
  const byBase = groupBy(all, ({ key }) => key.split('/')[0] ?? '');
  const byRound = groupBy(all, ({ key }) => `${key.split('/')[0] ?? ''}/${roundOf(key)}`);
  const byName = groupBy(all, ({ object }) => object.metadata.name);
  const byCarrier = groupBy(all, ({ carrier }) => carrier?.metadata.name ?? '');
  return (placed) => {
    // Of a loop's resources, only those of its own round count.
    const waits = (awaited.get(placed.key.split('/')[0] ?? '') ?? []).flatMap(
      (base) => byRound.get(`${base}/${roundOf(placed.key)}`) ?? byBase.get(base) ?? [],
    );
    const named = [...referencesIn([placed.wanted.spec, placed.carrier?.spec?.references])].flatMap(
      ({ kind, name }) => [
        ...(byName.get(name) ?? []).filter(
          ({ object, target }) => [object.kind, ''].includes(kind) && target === placed.target,
        ),
        ...(name !== '' && ['Object', ''].includes(kind) ? (byCarrier.get(name) ?? []) : []),
      ],
    );
    return [...waits, ...named].filter((other) => other !== placed).map(({ key }) => key);
  };
}
