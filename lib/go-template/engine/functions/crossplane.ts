import { fn, type FunctionTable } from '../go/signature';
import { ANY_MAP, byte, deepCopy, type Dict, isAnyMap, isBorrowed, isList, keysOf, lookup } from '../go/values';
import { newDict, nil, typed, type Value } from '../go/values';
import { decodeYaml } from '../go/yaml-decode';
import { encodeYaml } from '../go/yaml-encode';
import { resourceCondition } from './condition';

export const NAME_ANNOTATION = 'gotemplating.fn.crossplane.io/composition-resource-name';
export const EXTRA_RESOURCES_KEY = 'apiextensions.crossplane.io/extra-resources';

const find = (root: Dict, ...path: string[]): Value =>
  path.reduce<Value>((value, key) => (isAnyMap(value) ? lookup(value, key) : undefined), root);

// The name is put between brackets in a field path, where quotes are dropped and a number is an index.
function bracketed(name: string): string {
  return /^\d*$|[[\]]/.test(name) ? '\0' : name.replace(/^['"]+|['"]+$/g, '');
}

// The real functions give a copy. One is needed only once the template may write to the request.
const copied = (root: Dict, value: Value): Value => (isBorrowed(root) ? value : deepCopy(value));
const asMap = (root: Dict, value: Value): Value => (isAnyMap(value) ? copied(root, value) : nil(newDict()));
const asList = (root: Dict, value: Value): Value => (isList(value) ? copied(root, value) : nil([]));

function credentialData(request: Dict, name: string): Value {
  const result = typed('map[string][]uint8', newDict());
  const data = find(request, 'credentials', name, 'credentialData', 'data');
  if (!isAnyMap(data)) return nil(result);
  for (const key of keysOf(data)) {
    result[key] = typed('[]uint8', Array.from(Buffer.from(data[key] as string, 'base64'), byte));
  }
  return result;
}

/** function-go-templating's own functions. */
export const crossplane: FunctionTable = {
  toYaml: fn(['any'], encodeYaml),
  fromYaml: fn(['string'], decodeYaml),
  setResourceNameAnnotation: fn(['string'], (name) => `${NAME_ANNOTATION}: ${name}`),
  getResourceCondition: fn(['string', ANY_MAP], resourceCondition),
  getCompositeResource: fn([ANY_MAP], (request) => asMap(request, find(request, 'observed', 'composite', 'resource'))),
  getComposedResource: fn([ANY_MAP, 'string'], (request, name) =>
    asMap(request, find(request, 'observed', 'resources', bracketed(name), 'resource')),
  ),
  getExtraResources: fn([ANY_MAP, 'string'], (request, name) => {
    const items = (field: string) => find(request, field, bracketed(name), 'items');
    return asList(request, items('requiredResources') ?? items('extraResources'));
  }),
  getExtraResourcesFromContext: fn([ANY_MAP, 'string'], (request, name) =>
    asList(request, find(request, 'context', EXTRA_RESOURCES_KEY, bracketed(name), 'items')),
  ),
  getCredentialData: fn([ANY_MAP, 'string'], credentialData),
};
