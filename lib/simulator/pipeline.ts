import { valueAt } from '../kubernetes/field-path';
import type { KubeObject, TypeName } from '../kubernetes/manifest';
import { equal, mapValues, sortBy } from '../kubernetes/values';
import { type ApiServer, notFound } from './api-server';
import type { Step } from './step';
import { maxMessageBytes, mayBeLarge, messageBytes } from './functions/message-size';
import type {
  FoundResources,
  FunctionCondition,
  FunctionResult,
  FunctionState,
  Requirements,
  ResourceSelector,
  RunFunctionRequest,
  RunFunctionResponse,
  Struct,
} from './functions/protocol';
import { ReconcileError, wrapped } from './reconcile-error';

const maxRequirementRounds = 5;
const meta = {
  capabilities: ['CAPABILITIES', 'REQUIRED_RESOURCES', 'CREDENTIALS', 'CONDITIONS', 'REQUIRED_SCHEMAS'].map(
    (name) => `CAPABILITY_${name}`,
  ),
};

/** What a pipeline has reported so far. It counts even if a later step fails. */
export interface PipelineReport {
  readonly conditions: FunctionCondition[];
  readonly results: (FunctionResult & { readonly step: string })[];
  /** The resources that steps looked up. */
  readonly lookedUp: Set<KubeObject>;
}

/** A fatal result. */
export class FatalResult extends ReconcileError {
  constructor(
    readonly step: Step,
    readonly result: string,
  ) {
    super(`pipeline step ${JSON.stringify(step.step)} returned a fatal result: ${result}`);
  }
}

type Call = (step: Step, request: RunFunctionRequest) => RunFunctionResponse | Promise<RunFunctionResponse>;

type Writable<T> = { -readonly [K in keyof T]: T[K] };

/** What a step asks for in the Composition, which is there from its first call. */
function declaredRequirements({ requirements }: Step): Requirements | undefined {
  if (!requirements) return undefined;
  const { requiredResources = [], requiredSchemas = [] } = requirements;
  const resources = requiredResources.map(
    ({ requirementName, name, matchLabels: labels, ...type }) =>
      [requirementName, { ...type, ...(name ? { matchName: name } : { matchLabels: { labels } }) }] as const,
  );
  return {
    resources: Object.fromEntries(resources),
    schemas: Object.fromEntries(requiredSchemas.map((type) => [type.requirementName, type])),
  };
}

/** Throws as gRPC does for a message that its receiver will not take. */
function requireSize({ step }: Step, message: object, limitOf: () => number): void {
  if (!mayBeLarge(message)) return;
  const [size, limit] = [messageBytes(message), limitOf()];
  if (size <= limit) return;
  const cause = `code = ResourceExhausted desc = grpc: received message larger than max (${size} vs. ${limit})`;
  throw new ReconcileError(`cannot run Composition pipeline step ${JSON.stringify(step)}: rpc error: ${cause}`);
}

/** One run of a composition's steps. */
export class Pipeline {
  constructor(
    private readonly server: ApiServer,
    private readonly call: Call,
    private readonly report: PipelineReport,
  ) {}

  async run(steps: readonly Step[], observed: FunctionState): Promise<FunctionState> {
    let response: RunFunctionResponse = { context: {} };
    for (const step of steps) {
      response = await this.runStep(step, observed, response);
      this.report.conditions.push(...(response.conditions ?? []));
      for (const result of response.results ?? []) {
        if (result.severity === 'SEVERITY_FATAL') throw new FatalResult(step, result.message ?? '');
        this.report.results.push({ ...result, step: step.step });
      }
    }
    return response.desired ?? {};
  }

  /** Calls a function until two answers in a row ask for the same resources. */
  private async runStep(
    step: Step,
    observed: FunctionState,
    earlier: RunFunctionResponse,
  ): Promise<RunFunctionResponse> {
    const { desired = {} } = earlier;
    let { context } = earlier;
    const credentials = step.credentials && unlessEmpty('credentials', this.credentials(step));
    const declared = declaredRequirements(step);
    let asked: Requirements | undefined;
    for (let round = 0; round <= maxRequirementRounds; round++) {
      const request: Writable<RunFunctionRequest> = { meta, observed, desired };
      if (context) request.context = context;
      if (step.input) request.input = step.input;
      Object.assign(request, credentials, (declared ?? asked) && this.answer(declared, asked));
      requireSize(step, request, () => this.requestLimit(step));
      const response = await this.call(step, request);
      requireSize(step, response, () => maxMessageBytes);
      const fatal = response.results?.some(({ severity }) => severity === 'SEVERITY_FATAL');
      if (fatal === true || equal(response.requirements, asked)) return response;
      ({ requirements: asked, context } = response);
    }
    const cause = `requirements didn't stabilize after the maximum number of iterations (${maxRequirementRounds})`;
    throw new ReconcileError(`cannot run Composition pipeline step ${JSON.stringify(step.step)}: ${cause}`);
  }

  /** A function's runtime config may raise its limit. Crossplane's own, on the answer, is fixed. */
  private requestLimit({ functionRef: { name } }: Step): number {
    const installed = this.server.get({ apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', name });
    const config = valueAt(installed, 'spec.runtimeConfigRef.name') ?? 'default';
    const type = { apiVersion: 'pkg.crossplane.io/v1beta1', kind: 'DeploymentRuntimeConfig' };
    const settings = JSON.stringify(this.server.get({ ...type, name: config as string })?.spec ?? {});
    const mebibytes = /--max-recv-message-size(?:=|",")(\d+)/.exec(settings)?.[1];
    return mebibytes === undefined ? maxMessageBytes : Number(mebibytes) * 1024 * 1024;
  }

  private answer(declared: Requirements | undefined, asked: Requirements | undefined): RunFunctionRequest {
    const fetch = (selectors: Requirements['resources'] = {}) => mapValues(selectors, (one) => this.fetch(one));
    const schemas = mapValues({ ...declared?.schemas, ...asked?.schemas }, (type) => this.schema(type as TypeName));
    return Object.assign(
      unlessEmpty('extraResources', fetch(asked?.extraResources)),
      unlessEmpty('requiredResources', fetch({ ...declared?.resources, ...asked?.resources })),
      unlessEmpty('requiredSchemas', schemas),
    );
  }

  private fetch({ apiVersion = '', kind = '', namespace, matchName, matchLabels }: ResourceSelector): FoundResources {
    const type = { apiVersion, kind };
    const scope = this.server.kinds.isNamespaced(type) === false ? undefined : namespace;
    const found =
      matchName === undefined
        ? this.server.index.find(type, { namespace: scope, labels: matchLabels?.labels })
        : [this.server.get({ apiVersion, kind, namespace, name: matchName }) ?? []].flat();
    for (const object of found) this.report.lookedUp.add(object);
    const items = sortBy(found, ({ metadata }) => `${metadata.namespace ?? ''}/${metadata.name}`).map((object) => ({
      resource: object.apiVersion === apiVersion ? object : { ...object, apiVersion },
    }));
    return items.length > 0 ? { items } : {};
  }

  private schema(type: TypeName): { openapiV3?: Struct } {
    const schema = this.server.kinds.get(type)?.schemas.get(type.apiVersion);
    return schema ? { openapiV3: { ...schema } } : {};
  }

  private credentials({ step, credentials = [] }: Step): NonNullable<RunFunctionRequest['credentials']> {
    const entries = credentials.flatMap(({ name, source, secretRef }) => {
      if (source !== 'Secret' || !secretRef) return [];
      const reference = { apiVersion: 'v1', kind: 'Secret', ...secretRef };
      const secret = this.server.get(reference);
      if (secret)
        return [
          [name, { credentialData: unlessEmpty('data', (secret.data ?? {}) as Record<string, string>) }] as const,
        ];
      throw wrapped(
        `cannot get Composition pipeline step "${step}" credential "${name}" from Secret`,
        notFound(reference),
      );
    });
    return Object.fromEntries(entries);
  }
}

/** Protobuf JSON leaves out an empty map, and templates can tell. */
export function unlessEmpty<K extends string, T extends object>(key: K, map: T): Partial<Record<K, T>> {
  return Object.keys(map).length > 0 ? ({ [key]: map } as Record<K, T>) : {};
}
