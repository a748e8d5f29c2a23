import { parseTemplate, TemplateError } from '../../go-template/engine';
import { EXTRA_RESOURCES_KEY, NAME_ANNOTATION } from '../../go-template/engine/functions/crossplane';
import { replaceStrayBytes } from '../../go-template/engine/go/bytes';
import { quote } from '../../go-template/engine/go/strconv';
import { isMapping, merge } from '../../kubernetes/values';
import { decodeDocuments, type RenderedDocument } from './go-templating-documents';
import { delimiters, missingKeyOption, readInput, templateSource } from './go-templating-input';
import { addLookUps, claimConditions, connectionDetails, contextData, type LookUps } from './go-templating-meta';
import { decoded, put } from './go-templating-values';
import type { CompositionFunction, FunctionCondition, FunctionContext, FunctionResource } from './protocol';
import type { Readiness, RunFunctionRequest, RunFunctionResponse, Struct } from './protocol';
import { Fatal } from './responses';

export const READY_ANNOTATION = 'gotemplating.fn.crossplane.io/ready';
const META_API_VERSION = 'meta.gotemplating.fn.crossplane.io/v1alpha1';
const READINESS = new Map<string, { ready?: Readiness }>([
  ['True', { ready: 'READY_TRUE' }],
  ['False', { ready: 'READY_FALSE' }],
  ['Unspecified', {}],
]);

const isEmpty = (map: object = {}): boolean => Object.keys(map).length === 0;

/** function-go-templating, run in this process. What it cannot model, it throws as a TemplateRefusal. */
export const goTemplating: CompositionFunction = (request, context) => {
  const reply = new Reply(request);
  try {
    for (const document of decodeDocuments(render(request, context))) reply.add(document);
    return reply.success();
  } catch (error) {
    if (error instanceof Fatal) return reply.fatal(error.message);
    throw error;
  }
};

function fatalOnError<T>(failure: string, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    throw error instanceof TemplateError ? new Fatal(`${failure}: ${error.message}`) : error;
  }
}

function render(request: RunFunctionRequest, context: FunctionContext): string {
  const input = readInput(request);
  const source = templateSource(input, request);
  const template = fatalOnError('invalid function input: cannot parse the provided templates', () =>
    parseTemplate(source, delimiters(input)),
  );
  const options = {
    missingKey: missingKeyOption(input),
    random: () => context.random(),
    onGenerated: (secret: string) => context.onGenerated?.(secret),
    now: context.now,
    coverage: context.coverage,
    onChoice: context.onChoice,
  };
  const data = request.extraResources ? request : { ...request, extraResources: request.requiredResources };
  return fatalOnError('cannot execute template', () => template.render(data, options));
}

function readinessOf({ annotations }: RenderedDocument): { ready?: Readiness } | undefined {
  const value = annotations[READY_ANNOTATION];
  if (value === undefined || READINESS.has(value)) return READINESS.get(value ?? '');
  throw new Fatal(
    `invalid function input: invalid "${READY_ANNOTATION}" annotation value ${quote(value)}: must be True, False, or Unspecified`,
  );
}

/** The response, as it grows with each rendered document. */
class Reply {
  private context?: Struct;
  private composite: Struct;
  private details: Record<string, string>;
  // The readiness that an earlier step gave the XR is lost, as in the real function.
  private readiness: { ready?: Readiness } = {};
  private readonly resources: Record<string, FunctionResource> = {};
  private readonly conditions: FunctionCondition[] = [];
  private readonly lookUps: LookUps = { resources: {}, extraResources: {} };

  constructor(private readonly request: RunFunctionRequest) {
    const { composite, resources = {} } = request.desired ?? {};
    this.context = request.context;
    this.composite = composite?.resource ?? {};
    this.details = { ...composite?.connectionDetails };
    for (const [name, { resource = {}, ready }] of Object.entries(resources)) {
      put(this.resources, name, { resource, ...(ready && ready !== 'READY_UNSPECIFIED' && { ready }) });
    }
  }

  add(document: RenderedDocument): void {
    const { apiVersion, kind, annotations, resource } = document;
    if (apiVersion === META_API_VERSION) {
      this.addMeta(document);
      return;
    }
    const readiness = readinessOf(document);
    const name = annotations[NAME_ANNOTATION];
    const observed = this.request.observed?.composite?.resource;
    if (name === undefined) {
      if (apiVersion !== (observed?.apiVersion ?? '') || kind !== observed?.kind) {
        throw new Fatal(`${quote(kind)} template is missing required "${NAME_ANNOTATION}" annotation`);
      }
      this.mergeStatus(resource);
      this.readiness = readiness ?? this.readiness;
      return;
    }
    const { [NAME_ANNOTATION]: _name, [READY_ANNOTATION]: _ready, ...others } = annotations;
    (resource.metadata as Struct).annotations = others;
    put(this.resources, name, { resource, ...readiness });
  }

  success(): RunFunctionResponse {
    // Each set is laid over the context that came in, which by then holds the set before it.
    for (const found of [this.request.extraResources, this.request.requiredResources]) {
      if (isEmpty(found)) continue;
      const earlier = this.inherited()?.[EXTRA_RESOURCES_KEY];
      this.context = { ...this.context, [EXTRA_RESOURCES_KEY]: { ...(isMapping(earlier) && earlier), ...found } };
    }
    const { resources, extraResources } = this.lookUps;
    const composite = {
      resource: this.composite,
      ...(!isEmpty(this.details) && { connectionDetails: this.details }),
      ...this.readiness,
    };
    return {
      ...this.common(),
      desired: { composite, ...(!isEmpty(this.resources) && { resources: this.resources }) },
      ...(!isEmpty(resources) && { requirements: { ...(!isEmpty(extraResources) && { extraResources }), resources } }),
    };
  }

  fatal(message: string): RunFunctionResponse {
    const { desired } = this.request;
    const result = {
      severity: 'SEVERITY_FATAL',
      message: replaceStrayBytes(message),
      target: 'TARGET_COMPOSITE',
    } as const;
    return { ...this.common(), ...(desired && { desired }), results: [result] };
  }

  private common(): RunFunctionResponse {
    const { context, conditions } = this;
    const tag = this.request.meta?.tag;
    return {
      meta: { ...(tag && { tag }), ttl: '60s' },
      ...(context && { context }),
      ...(conditions.length > 0 && { conditions }),
    };
  }

  // The real response shares the request's context, unless that is empty. Only then do earlier writes go unseen.
  private inherited(): Struct | undefined {
    return isEmpty(this.request.context) ? undefined : this.context;
  }

  private mergeStatus(rendered: Struct): void {
    if (!('status' in rendered || 'status' in this.composite)) return;
    const status = ({ status: value }: Struct, whose: string) =>
      decoded(value, isMapping, `cannot get ${whose} composite status`, 'value of type map[string]interface {}') ?? {};
    this.composite = {
      ...this.composite,
      status: merge(status(this.composite, 'desired'), status(rendered, 'templated')),
    };
  }

  private addMeta({ kind, resource }: RenderedDocument): void {
    if (kind === 'CompositeConnectionDetails') this.details = { ...this.details, ...connectionDetails(resource) };
    else if (kind === 'ExtraResources') addLookUps(resource, this.lookUps);
    else if (kind === 'Context') {
      const values = merge(this.inherited() ?? {}, contextData(resource));
      if (!isEmpty(values)) this.context = { ...this.context, ...values };
    } else if (kind === 'ClaimConditions') {
      for (const condition of claimConditions(resource)) {
        const { type = '' } = condition;
        if (['Ready', 'Synced', 'Healthy'].includes(type)) {
          throw new Fatal(`cannot set ClaimCondition type: ${type} is a reserved Crossplane Condition`);
        }
        this.conditions.push(condition);
      }
    } else {
      throw new Fatal(
        `invalid kind ${quote(kind)} for apiVersion "${META_API_VERSION}" - must be one of CompositeConnectionDetails, Context or ExtraResources`,
      );
    }
  }
}
