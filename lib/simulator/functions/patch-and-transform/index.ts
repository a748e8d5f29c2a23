import type { Dict } from '../../../go-template/engine/go/values';
import { valueAt } from '../../../kubernetes/field-path';
import { isMapping, own } from '../../../kubernetes/values';
import { ENVIRONMENT_KEY, environmentType } from '../environment-configs';
import { inputProblems } from '../input-problems';
import type { FunctionResource, FunctionResult, RunFunctionRequest, RunFunctionResponse, Struct } from '../protocol';
import { desiredXr, Fatal, passingThrough } from '../responses';
import { connectionSecret, detailOf } from './connection-details';
import type { Input, Patch, ResourceTemplate } from './input';
import { applyPatch, isRequired, typeOfPatch } from './patches';
import { fromJson, fromWire, NotFound, toStruct, write } from './paths';
import { isReady } from './readiness';

const validated = new WeakSet<Struct>();

function validInput({ input = {} }: RunFunctionRequest): Input {
  const [problem] = validated.has(input) ? [] : (inputProblems('function-patch-and-transform', input)?.problems ?? []);
  if (problem) throw new Fatal(`invalid Function input: ${problem.path}: ${problem.message}`);
  validated.add(input);
  return input;
}

/** One call of the function. */
class Call {
  private readonly input: Input;
  private readonly xr: Dict;
  private readonly desiredXr: Dict;
  private readonly environment: Dict;
  private readonly details: Record<string, string>;
  private readonly resources: Record<string, FunctionResource>;
  private readonly results: FunctionResult[] = [];
  private hasSkipped = false;

  constructor(private readonly request: RunFunctionRequest) {
    const { observed, desired, context } = request;
    const environment = [context?.[ENVIRONMENT_KEY]].find(isMapping) ?? {};
    this.input = validInput(request);
    this.xr = fromWire(observed?.composite?.resource ?? {}) as Dict;
    this.desiredXr = fromWire(desiredXr(request)) as Dict;
    this.environment = fromWire({
      ...environment,
      ...(!environment.apiVersion && !environment.kind && environmentType),
    }) as Dict;
    this.details = { ...desired?.composite?.connectionDetails };
    this.resources = { ...desired?.resources };
  }

  run(): RunFunctionResponse {
    const { input, details, resources, results, request } = this;
    for (const [index, patch] of (input.environment?.patches ?? []).entries()) this.patchEnvironment(patch, index);
    for (const template of input.resources ?? []) this.compose(template);

    const hasDetails = Object.keys(details).length > 0;
    if (hasDetails && valueAt(this.xr, 'spec.crossplane') !== undefined) {
      const key = `${valueAt(this.xr, 'metadata.name') as string}-connection-secret`;
      resources[key] = connectionSecret(this.xr, details, input.writeConnectionSecretToRef);
    }
    const composite: FunctionResource = {
      resource: toStruct(this.desiredXr),
      ...(hasDetails && { connectionDetails: details }),
      ...(this.hasSkipped && { ready: 'READY_FALSE' }),
    };
    const context = { ...request.context, [ENVIRONMENT_KEY]: toStruct(this.environment) };
    return { desired: { composite, resources }, context, results };
  }

  private apply(patch: Patch, from: Dict, to: Dict): void {
    applyPatch(patch, from, to);
    // The function passes a patch's whole target through JSON, so later patches read its whole floats as integers.
    if (to === this.environment) Object.assign(to, fromJson(toStruct(to)));
  }

  private patchEnvironment(patch: Patch, index: number): void {
    const type = typeOfPatch(patch);
    const [from, to] = /ToComposite|FromEnvironment/.test(type)
      ? [this.environment, this.desiredXr]
      : [this.xr, this.environment];
    try {
      this.apply(patch, from, to);
    } catch (error) {
      if (!(error instanceof Fatal)) throw error;
      if (error instanceof NotFound && !isRequired(patch)) return;
      throw new Fatal(`cannot apply the "${type}" environment patch at index ${index}: ${error.message}`);
    }
  }

  private compose(template: ResourceTemplate): void {
    const { name, base } = template;
    const earlier = own(this.resources, name)?.resource;
    if (!base && !earlier) {
      const cause = 'has no base template, and was not produced by a previous Function in the pipeline';
      throw new Fatal(`composed resource "${name}" ${cause}`);
    }
    if (base && !base.kind)
      throw new Fatal(`cannot parse base template of composed resource "${name}": it has no kind`);
    const desired = (base ? fromJson(base) : fromWire(earlier)) as Dict;
    const seen = own(this.request.observed?.resources, name);
    const observed = seen?.resource && (fromWire(seen.resource) as Dict);
    const ready = seen && observed && this.observe(template, seen, observed, desired);

    const sets = this.input.patchSets ?? [];
    const patches = (template.patches ?? []).flatMap((patch) =>
      patch.type === 'PatchSet' ? (sets.findLast((set) => set.name === patch.patchSetName)?.patches ?? []) : [patch],
    );
    if (patches.every((patch, index) => this.patchResource(name, patch, index, desired, observed))) {
      this.resources[name] = { resource: toStruct(desired), ...(ready && { ready: 'READY_TRUE' }) };
    } else this.hasSkipped = true;
  }

  /** Takes the name and the connection details of a resource that exists, and tells whether it is ready. */
  private observe(template: ResourceTemplate, seen: FunctionResource, observed: Dict, desired: Dict): boolean {
    for (const key of ['namespace', 'name']) {
      const value = valueAt(observed, `metadata.${key}`) as string | undefined;
      if (value) write(desired, ['metadata', key], value);
      else if (isMapping(desired.metadata)) desired.metadata[key] = undefined;
    }
    for (const detail of template.connectionDetails ?? []) {
      const value = detailOf(detail, observed, seen);
      if (value !== undefined) this.details[detail.name] = value;
    }
    try {
      return isReady(template.readinessChecks, observed);
    } catch (error) {
      if (!(error instanceof Fatal)) throw error;
      this.warn(`cannot check readiness of composed resource "${template.name}": ${error.message}`);
      return false;
    }
  }

  /** Tells whether the resource is still to be composed. */
  private patchResource(name: string, patch: Patch, index: number, desired: Dict, observed: Dict | undefined): boolean {
    const type = typeOfPatch(patch);
    const isToResource = /From(Composite|Environment)/.test(type);
    const [source, target] = type.includes('Environment')
      ? [this.environment, this.environment]
      : [this.xr, this.desiredXr];
    try {
      if (isToResource) this.apply(patch, source, desired);
      else if (observed) this.apply(patch, observed, target);
    } catch (error) {
      if (!(error instanceof Fatal)) throw error;
      const which = `"${type}" patch at index ${index}`;
      const failure = `cannot render composed resource "${name}" ${which}`;
      if (!(error instanceof NotFound)) throw new Fatal(`${failure}: ${error.message}`);
      if (!isRequired(patch)) return true;
      const policy = "'policy.fromFieldPath: Required'";
      if (!observed) {
        this.warn(
          `not adding new composed resource "${name}" to desired state because ${which} has ${policy}: ${error.message}`,
        );
        return false;
      }
      this.warn(`${failure}: ignoring ${policy} because 'to' resource already exists: ${error.message}`);
    }
    return true;
  }

  private warn(message: string): void {
    this.results.push({ severity: 'SEVERITY_WARNING', message });
  }
}

/** function-patch-and-transform v0.10.8. */
export const patchAndTransform = passingThrough((request) => new Call(request).run());
