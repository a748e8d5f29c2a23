import { groupKind, groupOf, type KubeObject } from '../../kubernetes/manifest';
import { isMapping } from '../../kubernetes/values';
import { at, groupBy, listAt, mapAt, textAt } from '../fields';
import type { Placed } from '../trials/placed';
import { onlyObserves } from './pairing';

/** The resources of one side that may refer to each other. */
export class Neighbours {
  private readonly byName: ReadonlyMap<string, readonly Placed[]>;
  private readonly withPods: readonly Placed[];

  /** @param around - What is applied beside them. */
  constructor(
    readonly resources: readonly Placed[],
    private readonly around?: Neighbours,
  ) {
    this.byName = groupBy([...resources, ...resources.flatMap(secretsWrittenBy)], ({ object }) => object.metadata.name);
    this.withPods = resources.filter(({ object }) => podOf(object) !== undefined);
  }

  named(name: string): Placed[] {
    return [...(this.byName.get(name) ?? []), ...(this.around?.named(name) ?? [])];
  }

  get workloads(): Placed[] {
    return [...this.withPods, ...(this.around?.workloads ?? [])];
  }
}

/** Something that a resource needs another for. */
export interface Link {
  /** The field that it is in, without positions. */
  readonly field: string;
  /** What it needs, such as `the key url of the Secret db`. */
  readonly needs: string;
  holdsIn(neighbours: Neighbours): boolean;
  /** For a link to a part of an object: whether the object itself is known. */
  isKnownIn?(neighbours: Neighbours): boolean;
}

/** Stands for the Secrets that a provider or an operator writes, whose keys are not known. */
function secretsWrittenBy(placed: Placed): Placed[] {
  const { object } = placed;
  const name = {
    'Certificate.cert-manager.io': textAt(object, 'spec.secretName'),
    'ExternalSecret.external-secrets.io': textAt(object, 'spec.target.name') ?? object.metadata.name,
    'SealedSecret.bitnami.com': object.metadata.name,
    'Cluster.postgresql.cnpg.io': `${object.metadata.name}-app`,
  }[groupKind(object)];
  const written = (writer: KubeObject | undefined, target?: string, own?: string) => {
    const reference = mapAt(writer, 'spec.writeConnectionSecretToRef');
    const secret = own ?? textAt(reference, 'name');
    const metadata = { name: secret ?? '', namespace: textAt(reference, 'namespace') ?? writer?.metadata.namespace };
    const manifest = { apiVersion: 'v1', kind: 'Secret', metadata, hasAnyKey: true };
    return secret === undefined ? [] : [{ key: placed.key, object: manifest, wanted: manifest, target }];
  };
  return [...written(object, placed.target, name), ...written(placed.carrier)];
}

function podOf(object: KubeObject): unknown {
  if (groupKind(object) === 'Pod') return object;
  const pod = at(object, 'spec.template') ?? at(object, 'spec.jobTemplate.spec.template');
  return at(pod, 'spec.containers') === undefined ? undefined : pod;
}

function isBeside(holder: Placed, { object, target }: Placed, namespace = holder.object.metadata.namespace): boolean {
  return target === holder.target && (!namespace || (object.metadata.namespace ?? namespace) === namespace);
}

/** The kind that a field refers to, where the reference does not say. */
const KINDS: readonly (readonly [RegExp, string])[] = [
  [/^(secret(Name|KeyRef)?|\w*[sS]ecretRefs?|imagePullSecrets|certificateRefs)$/, 'Secret'],
  [/^configMap(KeyRef|Ref)?$/, 'ConfigMap'],
  [/^(service|serviceName|backendRefs?)$/, 'Service'],
  [/^serviceAccountName$/, 'ServiceAccount'],
  [/^claimName$/, 'PersistentVolumeClaim'],
  [/^storageClassName$/, 'StorageClass'],
  [/^priorityClassName$/, 'PriorityClass'],
  [/^runtimeConfigRef$/, 'DeploymentRuntimeConfig'],
];
const kindFor = (field: string) => KINDS.find(([pattern]) => pattern.test(field))?.[1];

function hasPart(object: KubeObject, part: unknown): boolean {
  if (object.kind === 'Service') {
    return listAt(object, 'spec.ports').some((port) => [at(port, 'port'), at(port, 'name')].includes(part));
  }
  const isFilled = object.hasAnyKey === true || object.type === 'kubernetes.io/service-account-token';
  return isFilled || ['data', 'binaryData'].some((field) => at(object, [field, String(part)]) !== undefined);
}

function* linksByName(
  holder: Placed,
  field: string,
  kind: string | undefined,
  name: string,
  details: unknown,
): Generator<Link> {
  const found = (neighbours: Neighbours) =>
    neighbours
      .named(name)
      .filter((one) => (kind ? one.object.kind === kind : !one.isXr && one.object !== holder.object))
      .filter((one) => isBeside(holder, one, textAt(details, 'namespace')));
  const object = `the ${kind ?? 'resource'} ${name}`;
  yield { field, needs: object, holdsIn: (neighbours) => found(neighbours).length > 0 };

  const port = at(details, 'port.number') ?? at(details, 'port.name') ?? at(details, 'port');
  const keys = [details, ...listAt(details, 'items')].map((one) => at(one, 'key'));
  const parts = kind === 'Service' ? [port] : kind === 'Secret' || kind === 'ConfigMap' ? keys : [];
  for (const part of parts.filter((one) => typeof one === 'string' || typeof one === 'number')) {
    yield {
      field: `${field}.part`,
      needs: `the ${kind === 'Service' ? 'port' : 'key'} ${part} of ${object}`,
      holdsIn: (neighbours) =>
        found(neighbours).some((one) => hasPart(one.wanted.data ? one.wanted : one.object, part)),
      isKnownIn: (neighbours) => found(neighbours).some((one) => one.object.data ?? one.object.spec),
    };
  }
}

/** Fields that are not followed: other checks cover them, or they name something that the resource itself creates. */
const NOT_LINKS =
  /^(metadata|status|data|crossplane|manifest|writeConnectionSecretToRef|providerConfigRef|composition\w*Ref|resourceRefs)$/;

function* namesIn(holder: Placed, value: unknown, path: string): Generator<Link> {
  if (!isMapping(value) || value.optional === true) return;
  for (const [key, field] of Object.entries(value)) {
    if (NOT_LINKS.test(key)) continue;
    const inner = path ? `${path}.${key}` : key;
    for (const item of [field].flat()) {
      if (typeof item === 'string' && key.endsWith('Name') && kindFor(key)) {
        yield* linksByName(holder, inner, kindFor(key), item, value);
      }
      const name = textAt(item, 'name');
      if (
        name !== undefined &&
        at(item, 'optional') !== true &&
        (kindFor(key) ?? /Refs?$|^(subjects|dependsOn|patchesFrom)$/.test(key))
      ) {
        const kind = textAt(item, 'kind') ?? (key === 'resourceRef' ? textAt(value, 'kind') : kindFor(key));
        yield* linksByName(holder, inner, kind, name, item);
      }
      yield* namesIn(holder, item, inner);
    }
  }
}

const SELECTORS: Readonly<Record<string, string>> = {
  Service: 'spec.selector',
  'PodDisruptionBudget.policy': 'spec.selector.matchLabels',
  'NetworkPolicy.networking.k8s.io': 'spec.podSelector.matchLabels',
  'PodMonitor.monitoring.coreos.com': 'spec.selector.matchLabels',
};

/** A container that declares no port may listen on any. */
function listensOn(containers: readonly unknown[], port: unknown): boolean {
  const ports = containers.flatMap((container) => listAt(container, 'ports'));
  if (ports.length === 0) return typeof port === 'number';
  return ports.some((one) => [at(one, 'containerPort'), at(one, 'name')].includes(port));
}

function* podLinks(holder: Placed): Generator<Link> {
  const { object } = holder;
  for (const container of listAt(podOf(object), 'spec.containers')) {
    for (const probe of ['readinessProbe', 'livenessProbe', 'startupProbe']) {
      const port = ['httpGet', 'tcpSocket', 'grpc'].map((way) => at(container, [probe, way, 'port'])).find(Boolean);
      if (port === undefined) continue;
      const needs = `a container with the port ${JSON.stringify(port)}, among ${JSON.stringify(at(container, 'ports') ?? [])}`;
      yield { field: probe, needs, holdsIn: () => listensOn([container], port) };
    }
  }

  const field = SELECTORS[groupKind(object)];
  const labels = Object.entries(field === undefined ? {} : mapAt(object, field));
  if (field === undefined) return;
  const selected = ({ workloads }: Neighbours) =>
    workloads
      .filter((one) => isBeside(holder, one))
      .map((one) => podOf(one.object))
      .filter((pod) => labels.every(([key, value]) => at(pod, ['metadata', 'labels', key]) === value));
  const selectsNothing = labels.length === 0 && object.kind === 'Service';
  const needs = selectsNothing
    ? 'a selector'
    : `pods with the labels ${labels.map((label) => label.join('=')).join(', ')}`;
  yield { field, needs, holdsIn: (neighbours) => !selectsNothing && selected(neighbours).length > 0 };
  for (const port of object.kind === 'Service' ? listAt(object, 'spec.ports') : []) {
    const target = at(port, 'targetPort') ?? at(port, 'port');
    yield {
      field: 'spec.ports.targetPort',
      needs: `pods with the port ${JSON.stringify(target)}`,
      holdsIn: (neighbours) => selected(neighbours).some((pod) => listensOn(listAt(pod, 'spec.containers'), target)),
    };
  }
}

/** What a resource, and the Object that sends it, need of others: objects by name, their keys and ports, and pods. */
export function linksOf(placed: Placed): Link[] {
  const { wanted, carrier } = placed;
  if (/^apiextensions\./.test(groupOf(wanted.apiVersion)) && wanted.kind !== 'Usage') return [];
  const holder = { ...placed, object: { ...wanted, metadata: placed.object.metadata } };
  return [
    ...(onlyObserves(placed) ? [] : [...namesIn(holder, wanted, ''), ...podLinks(holder)]),
    ...(carrier ? namesIn({ key: placed.key, object: carrier, wanted: carrier }, carrier, 'Object') : []),
  ];
}
