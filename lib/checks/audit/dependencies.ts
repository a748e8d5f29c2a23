import { resourceHeadings } from '../../composition/stored/headings';
import { isMapping } from '../../kubernetes/values';
import { textAt } from '../fields';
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

/** The resources that a compiled composition makes one wait for. Of a loop's, only those of its own round count. */
function awaitedBy({ subject: { composition } }: Trial, { key }: Placed, all: readonly Placed[]): Placed[] {
  const [base, round] = key.split('/');
  const headings = composition.steps.flatMap(({ template = '' }) => resourceHeadings(template));
  return (headings.find((heading) => heading.key === base)?.after ?? []).flatMap((awaited) => {
    const members = all.filter((other) => other.key.split('/')[0] === awaited);
    const sameRound = members.filter((other) => other.key.split('/')[1] === round);
    return sameRound.length > 0 ? sameRound : members;
  });
}

/** The keys of the resources that one waits for, or names. */
export function dependenciesOf(trial: Trial, placed: Placed, all: readonly Placed[]): string[] {
  const waits = awaitedBy(trial, placed, all);
  const references = [...referencesIn([placed.wanted.spec, placed.carrier?.spec?.references])];
  const isNamed = ({ object, carrier, target }: Placed) =>
    references.some(
      ({ kind, name }) =>
        (name === object.metadata.name && [object.kind, ''].includes(kind) && target === placed.target) ||
        (name === carrier?.metadata.name && ['Object', ''].includes(kind)),
    );
  return all.filter((other) => other !== placed && (waits.includes(other) || isNamed(other))).map(({ key }) => key);
}
