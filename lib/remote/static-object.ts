import { ApiObject, Chart, Lazy } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { checkBody } from '../composition/manifest-rules';
import { plainValue } from '../composition/plain-values';
import { isSecretKind } from '../composition/secrets';
import { staticObjectName } from '../composition/stored/names';
import { ManifestObject } from '../crossplane/manifest-object';
import { Plane } from '../crossplane/plane';
import { toNode } from '../expr/facade';
import { ABSENT, literal, type ObjectNode } from '../expr/node';
import { nameRule } from '../kubernetes/kinds';
import { groupKind, type ObjectManifest } from '../kubernetes/manifest';
import { isValidName } from '../kubernetes/names';
import { Readiness } from '../readiness/readiness';
import { type Delivery, homeOf, isOwning, objectBuilder } from './object';
import { OBJECT } from './object-kind';
import { ProviderConfigTarget } from './provider-config-target';

export interface StaticManifest {
  readonly name: string;
  readonly namespace: string | undefined;
  /** Called at synth, since a construct can still be changed until then. */
  readonly produce: () => Partial<ObjectManifest>;
  /** Tells its Object from another that reads the same object. */
  readonly purpose?: string;
}

const COMPOSITION_PROPS = [
  'when',
  'dependsOn',
  'updateAfter',
  'previousKeys',
  'finishFirst',
  'orderDeletion',
  'replaceOnChange',
  'key',
];

/** Refuses the props that need a running composition. */
export function refuseInChart(
  scope: IConstruct,
  props: { readonly target: unknown },
  more: readonly string[] = [],
): void {
  const where = scope.node.path;
  const misplaced = [...COMPOSITION_PROPS, ...more].find(
    (prop) => (props as Record<string, unknown>)[prop] !== undefined,
  );
  if (misplaced) {
    throw new Error(
      `${where}: ${misplaced} works only in a Composition. Remove it, or pass a Composition as the scope.`,
    );
  }
  if (!(props.target instanceof ProviderConfigTarget)) {
    throw new Error(
      `${where}: in a Chart, target is one ProviderConfigTarget. ` +
        'To choose among several, pass a Composition as the scope.',
    );
  }
}

export function checkNamespace(scope: IConstruct, { namespaces }: ProviderConfigTarget, namespace: string): void {
  if (!namespaces || namespaces.includes(namespace)) return;
  throw new Error(
    `${scope.node.path}: the target's account has no rights in "${namespace}". Use one of ${namespaces.join(', ')}, or add it to account.namespaces.`,
  );
}

/** Writes the Object that takes one fixed manifest to a target, and returns its name. */
export function addStaticObject(
  scope: Construct,
  given: StaticManifest,
  target: ProviderConfigTarget,
  delivery: Delivery,
): string {
  const { name } = given;
  const { kind, access } = delivery;
  const where = scope.node.path;
  const chartNamespace = Chart.of(scope).namespace ?? 'default';
  const namespace = kind.scope === 'Namespaced' ? (given.namespace ?? chartNamespace) : undefined;
  const home = homeOf(delivery, chartNamespace, where);
  const refuse = (text: string) => new Error(`${where}: ${text}`);
  if (!isValidName(name, nameRule(kind)))
    throw refuse(`"${name}" is not a valid name for a ${kind.kind}. Set metadata.name.`);
  if (namespace !== undefined) checkNamespace(scope, target, namespace);

  const identity = [target.name, groupKind(kind), namespace ?? '', name];
  const owns = isOwning(access);
  if (owns)
    Plane.of(scope).claim(`an Object for ${identity.join('/')}`, scope, 'The two would fight on the target. Keep one.');
  const objectName = staticObjectName(`${kind.kind}-${name}`, owns ? identity : [...identity, given.purpose ?? access]);
  if (!owns) Plane.of(scope).claim(`the Object ${home}/${objectName}`, scope, 'Keep one.');

  const produce = () => {
    const { metadata, ...rest } = given.produce();
    const manifest = {
      ...rest,
      apiVersion: kind.apiVersion,
      kind: kind.kind,
      metadata: { ...metadata, name, namespace },
    };
    checkBody(kind, toNode(manifest) as ObjectNode, where);
    return isSecretKind(kind) ? withEncodedData(manifest) : manifest;
  };
  const tree = objectBuilder(scope, delivery)(ABSENT, { name: literal(objectName), namespace: literal(home) });
  const object = plainValue(tree) as ObjectManifest & { spec: object };
  const forProvider = { manifest: Lazy.any({ produce }) as unknown };
  const references = access === 'update' ? [uidReference(scope, given, target, delivery, home)] : undefined;
  new ManifestObject(scope, objectName, { ...object, spec: { ...object.spec, references, forProvider } });
  return objectName;
}

/** Has the provider copy the uid into the manifest, from a second Object that only reads. See `RemoteObject.uidOf`. */
function uidReference(
  scope: Construct,
  given: StaticManifest,
  target: ProviderConfigTarget,
  delivery: Delivery,
  namespace: string,
) {
  const reading = { ...delivery, access: 'observe', rule: Readiness.successfulCreate()._rule } as const;
  const name = addStaticObject(scope, { ...given, produce: () => ({}), purpose: 'uid' }, target, reading);
  const { apiVersion, kind } = OBJECT;
  const patchesFrom = { apiVersion, kind, name, namespace, fieldPath: 'status.atProvider.manifest.metadata.uid' };
  return { patchesFrom, toFieldPath: 'metadata.uid' };
}

/** provider-kubernetes never gets a Secret with `stringData` in sync. */
function withEncodedData({ stringData = {}, data = {}, ...rest }: Record<string, unknown>): Record<string, unknown> {
  const plain = Object.entries(stringData as Record<string, string | undefined>);
  const encoded = plain.flatMap(([key, text]) =>
    text === undefined ? [] : [[key, Buffer.from(text).toString('base64')] as const],
  );
  const all = { ...(data as object), ...Object.fromEntries(encoded) };
  return Object.keys(all).length === 0 ? rest : { ...rest, data: all };
}

/** The objects of a construct. It is taken out of the app, so that they are not applied to the control plane too. */
export function takeObjects(source: IConstruct, taker: IConstruct): ApiObject[] {
  const where = taker.node.path;
  const { scope, id, path } = source.node;
  if (taker.node.scopes.includes(source))
    throw new Error(`${where}: it is inside its own source, ${path}. Put it in another Chart.`);
  const objectsOf = () => source.node.findAll().filter((child) => child instanceof ApiObject);
  const objects = objectsOf();
  if (objects.length === 0)
    throw new Error(`${where}: ${path} has no objects yet. Create the RemoteObject after them.`);

  if (scope?.node.tryFindChild(id) === source) scope.node.tryRemoveChild(id);
  taker.node.addValidation({
    validate: () => [
      ...source.node.findAll().flatMap((child) => child.node.validate()),
      ...objectsOf()
        .filter((object) => !objects.includes(object))
        .map(
          (object) =>
            `${object.node.path} was added after ${path} was sent, and would be lost. Create the RemoteObject last.`,
        ),
    ],
  });
  return objects;
}
