import { expr, isPlainObject, toNode } from '../expr/facade';
import { mapPresent, typed } from '../expr/field';
import { call, type Node } from '../expr/node';
import { shapeOf } from '../expr/shape';
import type { Input, Operand, SecretText } from '../expr/types';
import { mapValues } from '../kubernetes/values';
import type * as k8s from './k8s';
import type { ManifestBody } from './manifest-types';
import type { LifecycleOptions } from './native-resource';
import type { Placement } from './placement';
import { connectionSecretName } from './stored/names';

/** The values of a connection Secret. Numbers and booleans are written as text, and an absent value is left out. */
export type ConnectionValues = Readonly<Record<string, Operand<string | number | boolean | SecretText | undefined>>>;

export interface ConnectionSecretOptions extends Pick<LifecycleOptions, 'when' | 'dependsOn' | 'previousKeys'> {
  /** @default - `<XR's name>-<kind in lower case>-connection` */
  readonly name?: Operand<string>;

  /**
   * The Secret's namespace. It is required under a cluster-scoped XR.
   *
   * @default - the XR's namespace
   */
  readonly namespace?: Operand<string>;

  /** @default - none */
  readonly labels?: Input<Record<string, string> | undefined>;

  /** @default - none */
  readonly annotations?: Input<Record<string, string> | undefined>;

  /** @default 'Opaque' */
  readonly type?: string;
}

export type SecretBody = NonNullable<(typeof k8s.Secret)['types']>['body'];

/** The manifest of the Secret that holds an XR's connection details. */
export function connectionSecretBody(
  { xr, xrd, model: { where } }: Placement,
  values: ConnectionValues,
  { name, namespace, labels, annotations, type }: ConnectionSecretOptions,
): ManifestBody<SecretBody> {
  const refuse = (problem: string) => new Error(`${where}: ${problem}`);
  if (!isPlainObject(values) || Object.keys(values).length === 0) {
    throw refuse('connectionSecret() takes an object with at least one value, such as { host, password }.');
  }
  const invalidKey = Object.keys(values).find((key) => !/^(?!\.$|\.\.)[-.\w]{1,253}$/.test(key));
  if (invalidKey !== undefined) {
    throw refuse(`"${invalidKey}" cannot be a key of a Secret. Use letters, digits, "-", "_" and ".".`);
  }
  if (xrd.scope === 'Cluster' && namespace === undefined) {
    throw refuse('a cluster-scoped XR has no namespace for its connection Secret. Give the namespace option.');
  }
  return {
    metadata: { name: name ?? expr<string>(connectionSecretName(xr, xrd)), namespace, labels, annotations },
    type,
    stringData: mapValues(values, (value, key) => expr<string>(asText(toNode(value), key))),
  };
}

/** Text stays as it is, because a Secret keeps a generated secret only where that is a whole value. */
function asText(value: Node, key: string): Node {
  if (shapeOf(value)?.type === 'string') return value;
  const role = `the value "${key}" of a connection Secret, unless it is wrapped in json()`;
  return mapPresent(value, (present) => call('format', typed(present, role, 'string', 'integer', 'number', 'boolean')));
}
