import { type Fields, isMapping } from '../kubernetes/values';
import { prune } from '../schema/admission';
import { inputSchemas } from './functions/input-schemas';
import type { Step } from './step';

// Crossplane v1 filled in these defaults, and the functions do not.

const mappings = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isMapping) : []);
const typeBy = (fields: Fields, types: Readonly<Record<string, string>>): unknown =>
  fields.type ?? Object.entries(types).find(([field]) => fields[field] !== undefined)?.[1];

/** The same fields, with each item of one list changed. */
function withEach(fields: Fields, list: string, change: (item: Fields, index: number) => Fields): Fields {
  return fields[list] === undefined ? fields : { ...fields, [list]: mappings(fields[list]).map(change) };
}

function transform(given: Fields): Fields {
  const { math, string, match } = given;
  return {
    ...given,
    ...(isMapping(math) && { math: { type: 'Multiply', ...math } }),
    ...(isMapping(string) && { string: { type: 'Format', ...string } }),
    ...(isMapping(match) && { match: withEach(match, 'patterns', (pattern) => ({ type: 'literal', ...pattern })) }),
  };
}

function patch(given: Fields): Fields {
  const { mergeOptions: options, ...policy } = isMapping(given.policy) ? given.policy : {};
  const whole = withEach(given, 'transforms', transform);
  if (!isMapping(options)) return whole;
  const toFieldPath = `${options.keepMapValues ? '' : 'Force'}MergeObjects${options.appendSlice ? 'AppendArrays' : ''}`;
  return { ...whole, policy: { ...policy, toFieldPath } };
}

function connectionDetail(given: Fields): Fields {
  const types = {
    value: 'FromValue',
    fromConnectionSecretKey: 'FromConnectionSecretKey',
    fromFieldPath: 'FromFieldPath',
  };
  return { ...given, name: given.name ?? given.fromConnectionSecretKey, type: typeBy(given, types) };
}

function readinessCheck(given: Fields): Fields {
  const { matchCondition: condition } = given;
  return isMapping(condition) ? { ...given, matchCondition: { type: 'Ready', status: 'True', ...condition } } : given;
}

function resource(given: Fields, index: number): Fields {
  // The API server made a blank metadata into an empty one, since a base was an embedded resource to it.
  const base = isMapping(given.base) && given.base.metadata === null && { base: { ...given.base, metadata: {} } };
  const patched = withEach({ name: `resource-${index}`, ...given, ...base }, 'patches', patch);
  return withEach(withEach(patched, 'connectionDetails', connectionDetail), 'readinessChecks', readinessCheck);
}

/** The pipeline that does what a Composition in v1's resources mode did. Undefined for any other Composition. */
export function legacyPipeline({ mode, pipeline, resources, patchSets, environment }: Fields): Step[] | undefined {
  if (!Array.isArray(resources) || (mode ?? (pipeline ? 'Pipeline' : 'Resources')) !== 'Resources') return undefined;
  const { patches, ...sources } = isMapping(environment) ? environment : {};
  const step = (name: string, input: Fields): Step => ({
    step: name,
    functionRef: { name: `function-${name}` },
    input,
  });
  const configs = step('environment-configs', {
    apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
    kind: 'Input',
    spec: sources,
  });
  const input = {
    apiVersion: 'pt.fn.crossplane.io/v1beta1',
    kind: 'Resources',
    resources: mappings(resources).map(resource),
    patchSets: mappings(patchSets).map((set) => withEach(set, 'patches', patch)),
    environment: { patches: mappings(patches).map(patch) },
  };
  // The API server dropped the fields that it did not know, where the function refuses them.
  const known = prune(inputSchemas()['function-patch-and-transform']?.schema ?? {}, input).object;
  const patching = step('patch-and-transform', known);
  return sources.environmentConfigs ? [configs, patching] : [patching];
}
