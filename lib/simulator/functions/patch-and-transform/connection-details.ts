import { encodeJson } from '../../../go-template/engine/go/json';
import type { Dict } from '../../../go-template/engine/go/values';
import { connectionSecretType } from '../../../kubernetes/crossplane-kinds';
import { valueAt } from '../../../kubernetes/field-path';
import { isMapping, own, toBase64 } from '../../../kubernetes/values';
import type { FunctionResource } from '../protocol';
import { explaining, Fatal } from '../responses';
import type { ConnectionDetail, Input } from './input';
import { applyPatch, isRequired, typeOfPatch } from './patches';
import { fromJson, parsePath, read } from './paths';

function unlessFatal<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Fatal) return undefined;
    throw error;
  }
}

/** In base64. Undefined while its source is not there. */
export function detailOf(detail: ConnectionDetail, observed: Dict, { connectionDetails }: FunctionResource) {
  if (detail.type === 'FromConnectionSecretKey') return own(connectionDetails, detail.fromConnectionSecretKey ?? '');
  const value =
    detail.type === 'FromValue'
      ? detail.value
      : unlessFatal(() => read(observed, parsePath(detail.fromFieldPath ?? '')));
  return value === undefined ? undefined : toBase64(typeof value === 'string' ? value : encodeJson(value));
}

/** Crossplane writes no connection Secret for a v2 XR, so the function composes one. */
export function connectionSecret(
  xr: Dict,
  data: Readonly<Record<string, string>>,
  { patches = [], ...given }: Input['writeConnectionSecretToRef'] = {},
): FunctionResource {
  const metadata = valueAt(xr, 'metadata') as { name: string; namespace?: string };
  const usual =
    given.name || given.namespace ? given : { name: `${metadata.name}-connection`, namespace: metadata.namespace };
  const ref = fromJson([valueAt(xr, 'spec.writeConnectionSecretToRef')].find(isMapping) ?? usual) as Dict;
  const before = { ...ref };
  for (const [index, patch] of patches.entries()) {
    const apply = () => applyPatch(patch, xr, ref);
    const type = typeOfPatch(patch);
    if (type === 'FromCompositeFieldPath' && !isRequired(patch)) unlessFatal(apply);
    else explaining(`cannot compose connection secret: cannot apply patch type ${type} at index ${index}`, apply);
  }
  const names = ['name', 'namespace']
    .map((key) => [key, typeof ref[key] === 'string' ? ref[key] : before[key]] as const)
    .filter(([, value]) => value);
  const resource = {
    apiVersion: 'v1',
    kind: 'Secret',
    ...(names.length > 0 && { metadata: Object.fromEntries(names) }),
    data,
    type: connectionSecretType,
  };
  return { resource, ready: 'READY_TRUE' };
}
