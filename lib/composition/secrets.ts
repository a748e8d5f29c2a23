import type { KindName } from '../crossplane/kind';
import { expr } from '../expr/facade';
import { field, mapPresent } from '../expr/field';
import { children, describe, findNode, isParsed, secretIn } from '../expr/inspect';
import {
  ABSENT,
  argument,
  call,
  invalid,
  isCallOf,
  type Node,
  object,
  type ObjectNode,
  ref,
  type Root,
  type Shape,
} from '../expr/node';
import { replaceRefs } from '../expr/replace';
import { shapeOf } from '../expr/shape';
import type { Expr, SecretText } from '../expr/types';
import { type GeneratedSecret, originOf, type ResourceEntry, rootFor } from './model';

export interface GenerateSecretOptions {
  /**
   * The number of letters and digits.
   *
   * @default 32
   */
  readonly length?: number;
}

/**
 * A random password that is made once. The first Secret that has it as a whole value of `stringData` keeps it, and
 * later passes read it back from there.
 */
export function generateSecret({ length = 32 }: GenerateSecretOptions = {}): Expr<SecretText> {
  if (!Number.isInteger(length) || length < 16 || length > 1024) {
    return expr(invalid(`generateSecret() got the length ${length}. Give a whole number from 16 to 1024.`));
  }
  const root: Root = { kind: 'generated', label: 'a generated secret', isSecret: () => true };
  return expr(ref(rootFor({ part: 'generated', secret: { length } }, root), [], 'never', { type: 'string' }));
}

export function isSecretKind({ apiVersion, kind }: KindName): boolean {
  return apiVersion === 'v1' && kind === 'Secret';
}

/** Which fields of a live object of a kind are secret. kubectl keeps a copy of a Secret's data in an annotation. */
export function secretPaths(kind: KindName): Root['isSecret'] {
  if (!isSecretKind(kind)) return undefined;
  return ([top, second, third]) =>
    top === undefined ||
    top === 'data' ||
    (top === 'metadata' &&
      (second ?? 'annotations') === 'annotations' &&
      (third ?? 'last-applied').includes('last-applied'));
}

/** Refuses a secret anywhere in a tree. `place` completes "it cannot be ...". */
export function refuseSecret(node: Node, where: string, place: string): void {
  const secret = secretIn(node);
  if (!secret) return;
  throw new Error(
    `${where}: ${describe(secret)} is secret, so it cannot be ${place}. ` +
      "Put it in a Secret's stringData, and refer to that Secret by name.",
  );
}

/** Refuses a secret in a Secret's data that the API server would quote: in a key, or in a value that is not text. */
export function checkSecretData(data: Node, where: string): void {
  refuseSecretKeys(data, where);
  for (const value of mapsIn(data).flatMap(valuesIn).flatMap(armsOf)) {
    const isWholeMap = value.kind === 'ref' && value.path.length < 2 && originOf(value.root)?.part === 'found';
    const type = shapeOf(value)?.type;
    if (isWholeMap || type === 'array' || type === 'object') {
      refuseSecret(value, where, "in a list or a map that is one value of a Secret's data");
    }
    if (type !== undefined && type !== 'string' && secretIn(value)) {
      throw new Error(
        `${where}: ${describe(value)} is of type ${type}, and a Secret holds text. Wrap it in str\`...\`.`,
      );
    }
  }
  for (const map of mapsIn(data)) {
    const isSpeltOut = map.kind === 'object' || map.kind === 'each' || hasOnlyTextFields(shapeOf(map));
    const parsed = isSpeltOut ? undefined : parsedSecretIn(map);
    if (parsed) refuseSecret(parsed, where, "a Secret's whole data, unless its schema is an object of strings");
  }
}

/** The keys of a parsed secret are a part of it, unlike those of a Secret. */
function parsedSecretIn(node: Node): Node | undefined {
  return findNode(node, (one) => isParsed(one) && secretIn(one) !== undefined);
}

function hasOnlyTextFields(shape: Shape | undefined): boolean {
  if (!shape?.properties || shape['x-kubernetes-preserve-unknown-fields']) return false;
  return Object.values(shape.properties).every(({ type }) => type === 'string');
}

function armsOf(node: Node): Node[] {
  if (node.kind === 'when' || node.kind === 'match') return children(node).slice(1).flatMap(armsOf);
  return node.kind === 'call' && node.fn === 'orElse' ? node.args.flatMap(armsOf) : [node];
}

/** The maps whose entries may be in a map. */
function mapsIn(map: Node): Node[] {
  return armsOf(map).flatMap((arm) => (isCallOf(arm, 'merge', 'deepMerge') ? arm.args.flatMap(mapsIn) : [arm]));
}

/** The values of a map. Anything else in the map's place counts as a value that is not text. */
function valuesIn(map: Node): Node[] {
  if (map.kind === 'object') return [...map.fields.values()];
  if (map.kind === 'each' && map.op === 'toMap') return [field(map.body, 'value')];
  return (shapeOf(map)?.type ?? 'object') === 'object' ? [] : [{ kind: 'list', items: [map] }];
}

function refuseSecretKeys(data: Node, where: string): void {
  if (isCallOf(data, 'json', 'yaml')) return;
  if (data.kind === 'each' && data.op === 'toMap') {
    const isOfKeys = isCallOf(data.list, 'keys', 'entries') && !parsedSecretIn(data.list);
    const key = replaceRefs(field(data.body, 'key'), (one) =>
      one.root === data.item && (!isOfKeys || one.path[0] === 'value') ? data.list : one,
    );
    refuseSecret(key, where, "a key of a Secret's data");
  }
  for (const child of children(data)) refuseSecretKeys(child, where);
}

/** One value of a composed Secret, decoded. A remote one comes from the Object's spec, since its status is redacted. */
export function storedValue(entry: ResourceEntry, key: string): Node {
  const root = rootFor({ part: 'written', entry }, { kind: 'input', label: entry.key, isSecret: () => true });
  return call('fromBase64', ref(root, ['data', key], 'waits'));
}

function generatedBy(root: Root): GeneratedSecret | undefined {
  const origin = originOf(root);
  return origin?.part === 'generated' ? origin.secret : undefined;
}

/** Makes a Secret the home of the generated values that it is the first to hold. */
export function claimGenerated(entry: ResourceEntry): void {
  const plain = field(entry.body, 'stringData');
  if (!isSecretKind(entry.kind) || plain.kind !== 'object') return;
  for (const [key, value] of plain.fields) {
    const secret = value.kind === 'ref' ? generatedBy(value.root) : undefined;
    if (secret) secret.home ??= { entry, key };
  }
}

/** Where a generated value is kept, and how long it is. */
export function homeOf(root: Root, where: string): { entry: ResourceEntry; key: string; length: number } {
  const secret = generatedBy(root);
  if (secret?.home) return { ...secret.home, length: secret.length };
  throw new Error(
    `${where}: a generated secret must be kept somewhere, or each pass would make a new one. ` +
      "Give it a key of its own in a Secret's stringData, with no condition on it.",
  );
}

/** A body as it is sent: only `data`, which is all that provider-kubernetes can apply, and with each value's source. */
export function sentSecret(entry: ResourceEntry): ObjectNode {
  const body = replaceRefs(entry.body, (one) => {
    if (one.root.kind !== 'generated') return one;
    const home = homeOf(one.root, entry.where);
    return home.entry === entry ? one : storedValue(home.entry, home.key);
  }) as ObjectNode;
  return encodeStringData(body);
}

function encodeStringData(body: ObjectNode): ObjectNode {
  const plain = field(body, 'stringData');
  if (plain.kind === 'absent') return body;
  const given = field(body, 'data');
  const data = given.kind === 'absent' ? encodeValues(plain) : call('merge', given, encodeValues(plain));
  return { kind: 'object', fields: new Map([...body.fields, ['stringData', ABSENT], ['data', data]]) };
}

function encodeValues(map: Node): Node {
  if (map.kind === 'object')
    return { ...map, fields: new Map([...map.fields].map(([key, value]) => [key, encode(value)])) };
  const item: Root = { kind: 'item', label: 'stringData[]', list: 'stringData' };
  const body = object({ key: ref(item, ['key'], 'never'), value: call('base64', ref(item, ['value'], 'never')) });
  return { kind: 'each', op: 'toMap', list: call('entries', map), item, body };
}

function encode(value: Node): Node {
  return mapPresent(value, (text) =>
    text.kind === 'call' && text.fn === 'fromBase64' ? argument(text, 0) : call('base64', text),
  );
}
