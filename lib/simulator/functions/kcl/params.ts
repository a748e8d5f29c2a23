import { mapValues } from '../../../kubernetes/values';
import { canonicalJson } from '../../../schema/identity';
import type { FoundResources, RunFunctionRequest, Struct } from '../protocol';
import { desiredXr } from '../responses';
import { kindOfSource, type Spec } from './input';

const READY = { READY_TRUE: 'True', READY_FALSE: 'False', READY_UNSPECIFIED: 'Unspecified' };

const found = (sets: Readonly<Record<string, FoundResources>> = {}) =>
  mapValues(sets, ({ items = [] }) => items.map(({ resource = {} }) => ({ Resource: resource })));

/** `option("params")`. Its capitals are those of Go's structs. */
function paramsOf(request: RunFunctionRequest, spec: Spec): Struct {
  const { observed, desired, context = {} } = request;
  return {
    ...spec.params,
    oxr: observed?.composite?.resource ?? {},
    dxr: desiredXr(request),
    ocds: mapValues(observed?.resources ?? {}, ({ resource = {}, connectionDetails = {} }) => ({
      Resource: resource,
      ConnectionDetails: connectionDetails,
    })),
    dcds: mapValues(desired?.resources ?? {}, ({ resource = {}, ready = 'READY_UNSPECIFIED' }) => ({
      Resource: resource,
      Ready: READY[ready],
    })),
    ctx: context,
    extraResources: found(request.extraResources),
    requiredResources: found(request.requiredResources),
  };
}

function asJson(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch {
    return JSON.stringify(text);
  }
}

/** All that `option()` gives, as JSON with the keys in Go's order, which a program's loops follow. */
export function optionsOf(request: RunFunctionRequest, spec: Spec): Record<string, string> {
  const { source = '', config = {} } = spec;
  const params = paramsOf(request, spec);
  // The function passes over the arguments of inline code, unless it vendors.
  const given = kindOfSource(source) === 'code' && !config.vendor ? [] : (config.arguments ?? []);
  const pairs = given
    .map((one) => one.split(/=(.*)/s))
    .map(([name = '', value = '']) => [name, asJson(value)] as const);
  const functionConfig = {
    apiVersion: 'krm.kcl.dev/v1alpha1',
    kind: 'KCLRun',
    metadata: request.input?.metadata ?? {},
    spec: { ...spec, params },
  };
  const list = { apiVersion: 'config.kubernetes.io/v1', kind: 'ResourceList', items: [], functionConfig };
  return {
    ...Object.fromEntries(pairs),
    resource_list: canonicalJson(list),
    items: '[]',
    params: canonicalJson(params),
    env: '{}',
  };
}
