import type { fromJSON } from '@grpc/proto-loader';
import { type Fields, mapValues } from '../../kubernetes/values';

type Descriptor = Parameters<typeof fromJSON>[0];

// Each message lists its fields in the order of their numbers, which start at 1 and have no gaps. A field is
// `name: Type`, `name: []Type` for a list, or `name: {}Type` for a map with string keys. `name?` is sent even when empty.
const messages: Readonly<Record<string, string>> = {
  Request:
    'meta: RequestMeta, observed: State, desired: State, input: Struct, context: Struct, extraResources: {}Found, ' +
    'credentials: {}Credentials, requiredResources: {}Found, requiredSchemas: {}Schema',
  Response:
    'meta: ResponseMeta, desired: State, results: []Result, context: Struct, requirements: Requirements, ' +
    'conditions: []Condition, output: Struct',
  RequestMeta: 'tag: string, capabilities: []Capability',
  ResponseMeta: 'tag: string, ttl: Duration',
  State: 'composite: Resource, resources: {}Resource',
  Resource: 'resource: Struct, connectionDetails: {}bytes, ready: Ready',
  Found: 'items: []Resource',
  Credentials: 'credentialData: CredentialData',
  CredentialData: 'data: {}bytes',
  Schema: 'openapiV3: Struct',
  Requirements: 'extraResources: {}Selector, resources: {}Selector, schemas: {}SchemaSelector',
  Selector: 'apiVersion: string, kind: string, matchName?: string, matchLabels: Labels, namespace?: string',
  SchemaSelector: 'apiVersion: string, kind: string',
  Labels: 'labels: {}string',
  Result: 'severity: Severity, message: string, reason?: string, target?: Target',
  Condition: 'type: string, status: Status, reason: string, message?: string, target?: Target',
  Duration: 'seconds: int64, nanos: int32',
  Struct: 'fields: {}Value',
  Value:
    'nullValue?: int32, numberValue?: double, stringValue?: string, boolValue?: bool, structValue: Struct, listValue: List',
  List: 'values: []Value',
};

// Each enum's prefix, and the names of its values from 1 on. Zero is always UNSPECIFIED.
const enums: Readonly<Record<string, readonly [string, string]>> = {
  Capability: ['CAPABILITY', 'CAPABILITIES REQUIRED_RESOURCES CREDENTIALS CONDITIONS REQUIRED_SCHEMAS'],
  Ready: ['READY', 'TRUE FALSE'],
  Severity: ['SEVERITY', 'FATAL WARNING NORMAL'],
  Target: ['TARGET', 'COMPOSITE COMPOSITE_AND_CLAIM'],
  Status: ['STATUS_CONDITION', 'UNKNOWN TRUE FALSE'],
};

interface Field {
  readonly name: string;
  readonly optional: boolean;
  readonly shape: string;
  readonly type: string;
}

const fields = new Map(
  Object.entries(messages).map(([message, list]) => [
    message,
    [...list.matchAll(/(\w+)(\?)?: (\[\]|\{\})?(\w+)/g)].map(
      ([, name = '', optional, shape = '', type = '']): Field => ({ name, optional: !!optional, shape, type }),
    ),
  ]),
);

function describeMessage(list: readonly Field[]): object {
  const describe = ({ shape, type }: Field, index: number): object => ({
    id: index + 1,
    type,
    ...(shape === '[]' && { rule: 'repeated' }),
    ...(shape === '{}' && { keyType: 'string' }),
  });
  return {
    fields: Object.fromEntries(list.map((field, index) => [field.name, describe(field, index)])),
    oneofs: Object.fromEntries(list.filter((f) => f.optional).map(({ name }) => [`_${name}`, { oneof: [name] }])),
  };
}

/** The protocol, in the form that protobuf.js reads. Its one service is `Runner`. */
export function descriptor(): Descriptor {
  const nested: Record<string, object> = {
    Runner: { methods: { RunFunction: { requestType: 'Request', responseType: 'Response' } } },
  };
  for (const [name, list] of fields) nested[name] = describeMessage(list);
  for (const [name, [prefix, values]] of Object.entries(enums)) {
    const names = ['UNSPECIFIED', ...values.split(' ')];
    nested[name] = { values: Object.fromEntries(names.map((value, number) => [`${prefix}_${value}`, number])) };
  }
  return { nested };
}

function convertFields(type: string, message: unknown, convert: (type: string, value: unknown) => unknown): unknown {
  const list = fields.get(type);
  if (!list) return message;
  const result: Fields = {};
  for (const { name, shape, type: fieldType } of list) {
    const value = (message as Fields | null)?.[name];
    if (value === undefined || value === null) continue;
    const one = (item: unknown): unknown => convert(fieldType, item);
    result[name] =
      shape === '[]' ? (value as unknown[]).map(one) : shape === '{}' ? mapValues(value as Fields, one) : one(value);
  }
  return result;
}

/** Turns protobuf JSON into what protobuf.js encodes. The two differ only in Struct and Duration. */
export function toWire(type: string, value: unknown): unknown {
  if (type === 'Struct') return { fields: mapValues(value as Fields, (field) => toWire('Value', field)) };
  if (type !== 'Value') return convertFields(type, value, toWire);
  if (value === null || value === undefined) return { nullValue: 0 };
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value !== 'object') return { numberValue: Number(value) };
  if (Array.isArray(value)) return { listValue: { values: value.map((item) => toWire('Value', item)) } };
  return { structValue: toWire('Struct', value) };
}

/** The reverse of `toWire`. */
export function fromWire(type: string, wire: unknown): unknown {
  const value = wire as Fields;
  if (type === 'Struct') return mapValues((value.fields ?? {}) as Fields, (field) => fromWire('Value', field));
  if (type === 'Duration') return `${Number(value.seconds ?? 0) + Number(value.nanos ?? 0) / 1e9}s`;
  if (type !== 'Value') return convertFields(type, wire, fromWire);
  if (value.structValue) return fromWire('Struct', value.structValue);
  if (value.listValue) return ((value.listValue as { values?: unknown[] }).values ?? []).map((v) => fromWire(type, v));
  return value.stringValue ?? value.numberValue ?? value.boolValue ?? null;
}
