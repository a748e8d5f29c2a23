import { isMapping } from '../../kubernetes/values';
import { at, listAt, textAt } from '../fields';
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

/** What a compiled composition said, in any pass, that a resource waits for. */
function waitsOf({ calls }: Trial, key: string): Set<string> {
  const waits = calls
    .flatMap(({ response }) => listAt(response, 'conditions'))
    .filter((condition) => at(condition, 'type') === 'Working')
    .flatMap((condition) => textAt(condition, 'message')?.split('; ') ?? [])
    .flatMap((part) =>
      part.startsWith(`${key} waits for `) ? part.slice(`${key} waits for `.length).split(', ') : [],
    );
  return new Set(waits.map((wait) => wait.replace(/( to be .*|\.(status|metadata|spec|connectionDetails)\b.*)$/, '')));
}

/** The keys of the resources that one waits for, or names. */
export function dependenciesOf(trial: Trial, placed: Placed, all: readonly Placed[]): string[] {
  const waits = waitsOf(trial, placed.key);
  const references = [...referencesIn([placed.wanted.spec, placed.carrier?.spec?.references])];
  const isNamed = ({ object, carrier, target }: Placed) =>
    references.some(
      ({ kind, name }) =>
        (name === object.metadata.name && [object.kind, ''].includes(kind) && target === placed.target) ||
        (name === carrier?.metadata.name && ['Object', ''].includes(kind)),
    );
  return all.filter((other) => other !== placed && (waits.has(other.key) || isNamed(other))).map(({ key }) => key);
}
