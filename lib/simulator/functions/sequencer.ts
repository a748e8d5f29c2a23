import { type KubeObject, referenceTo } from '../../kubernetes/manifest';
import { own } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { evaluateCel } from '../../schema/cel';
import { compilePattern } from '../../schema/re2';
import { sha256 } from '../identity';
import type { FunctionResource, FunctionResult, FunctionState, RunFunctionRequest } from './protocol';
import { Fatal, inputOf, passingThrough } from './responses';

interface Input {
  readonly rules?: readonly { sequence?: readonly string[]; condition?: string; deleteOnly?: boolean }[];
  readonly enableDeletionSequencing?: boolean;
  readonly replayDeletion?: boolean;
  readonly resetCompositeReadiness?: boolean;
  readonly usageVersion?: string;
}

const inputShape = { rules: [{ sequence: ['string'], condition: 'string', deleteOnly: 'boolean' }] } as const;

/** A pattern with neither anchor must match a whole key. */
function keysMatching(pattern: string, resources: FunctionState['resources'] = {}): string[] {
  const regex = compilePattern(pattern.startsWith('^') || pattern.endsWith('$') ? pattern : `^${pattern}$`);
  if (regex instanceof Error) throw new Fatal(`cannot compile regex ${pattern}: ${regex.message}`);
  return Object.keys(resources).filter((key) => regex.matcher(key).find());
}

function holds(condition: string, { observed, desired, context = {} }: RunFunctionRequest): boolean {
  const whole = (state?: FunctionState) => ({ composite: { resource: {} }, resources: {}, ...state });
  const result = evaluateCel(condition, { observed: whole(observed), desired: whole(desired), context });
  if (result.kind === 'unsupported') throw new InputError(`The simulator ${result.message}, in: ${condition}`);
  if (result.kind === 'value' && typeof result.value === 'boolean') return result.value;
  const cause = result.kind === 'value' ? 'CEL condition result is not bool' : result.message;
  throw new Fatal(`cannot evaluate condition ${JSON.stringify(condition)}: ${cause}`);
}

const usageType = (version: Input['usageVersion'], isClusterWide: boolean) =>
  version === 'v1'
    ? { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'Usage' }
    : { apiVersion: 'protection.crossplane.io/v1beta1', kind: isClusterWide ? 'ClusterUsage' : 'Usage' };

function isUsage({ apiVersion, kind }: KubeObject, { usageVersion }: Input): boolean {
  const type = usageType(usageVersion, kind === 'ClusterUsage');
  return apiVersion === type.apiVersion && kind === type.kind;
}

function usageOf(of: KubeObject, by: KubeObject, { usageVersion, replayDeletion = false }: Input): FunctionResource {
  const stem = [by.kind, by.metadata.name, of.kind, of.metadata.name].join('-').toLowerCase();
  const suffix = `${sha256(stem).slice(0, 6)}-dependency`;
  const name = `${stem}-${suffix}`.length <= 63 ? `${stem}-${suffix}` : stem.slice(0, 45).replace(/-?$/, '-') + suffix;
  const namespace = usageVersion === 'v1' ? undefined : of.metadata.namespace;
  const type = usageType(usageVersion, !namespace);
  const end = (object: KubeObject) => {
    const { apiVersion, kind, name } = referenceTo(object);
    return { apiVersion, kind, resourceRef: { name } };
  };
  const spec = { by: end(by), of: end(of), reason: 'dependency', replayDeletion };
  return { resource: { ...type, metadata: { name, ...(namespace && { namespace }) }, spec }, ready: 'READY_TRUE' };
}

/** A Usage for each pair of neighbours that both exist. */
function usagesIn(sequence: readonly string[], observed: FunctionState, desired: FunctionState, input: Input) {
  const seen = (key: string) => own(observed.resources, key)?.resource as KubeObject | undefined;
  return sequence.slice(1).flatMap((pattern, index) =>
    keysMatching(pattern, observed.resources).flatMap((user) =>
      keysMatching(sequence[index] ?? '', desired.resources).flatMap((used) => {
        const [of, by] = [seen(used), seen(user)];
        if (!of || !by || isUsage(by, input)) return [];
        return [[`${user}-${used}-usage`, usageOf(of, by, input)] as const];
      }),
    ),
  );
}

/** What keeps the resources after these patterns from being created, if anything does. */
function obstacle(patterns: readonly string[], resources: FunctionState['resources']): string | undefined {
  for (const pattern of patterns) {
    const keys = keysMatching(pattern, resources);
    const ready = keys.filter((key) => own(resources, key)?.ready === 'READY_TRUE');
    if (keys.length === 0) return `"${pattern}" does not exist yet`;
    if (ready.length < keys.length) return `"${pattern}" is not fully ready (${ready.length} of ${keys.length})`;
  }
  return undefined;
}

/** function-sequencer v0.6.0. */
export const sequencer = passingThrough((request) => {
  const input: Input = inputOf(request, inputShape);
  const { observed = {}, desired = {} } = request;
  let { resources = {}, composite } = desired;
  const usages: (readonly [string, FunctionResource])[] = [];
  const results: FunctionResult[] = [];
  for (const { sequence = [], condition, deleteOnly } of input.rules ?? []) {
    const isSkipped = condition ? !holds(condition, request) : false;
    if (input.enableDeletionSequencing) usages.push(...usagesIn(sequence, observed, { resources }, input));
    if (isSkipped) {
      const message = `Skipping sequence [${sequence.join(' ')}]: condition ${JSON.stringify(condition)} evaluated to false`;
      results.push({ severity: 'SEVERITY_NORMAL', message });
    }
    for (const [index, pattern] of isSkipped || deleteOnly ? [] : sequence.entries()) {
      const why = own(observed.resources, pattern) ? undefined : obstacle(sequence.slice(0, index), resources);
      if (why === undefined) continue;
      const message = `Delaying creation of resource(s) matching "${pattern}" because ${why}`;
      results.push({ severity: 'SEVERITY_NORMAL', message });
      const delayed = keysMatching(pattern, resources).filter((key) => !own(observed.resources, key));
      resources = Object.fromEntries(Object.entries(resources).filter(([key]) => !delayed.includes(key)));
      if (delayed.length > 0 && input.resetCompositeReadiness) composite = { ...composite, ready: 'READY_FALSE' };
    }
  }
  return { desired: { composite, resources: { ...resources, ...Object.fromEntries(usages) } }, results };
});
