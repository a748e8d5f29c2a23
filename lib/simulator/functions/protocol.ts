import type { OnChoice } from '../../go-template/engine/choices';
import type { TemplateCoverage } from '../../go-template/engine/coverage';

// Crossplane's function protocol, as protobuf JSON: camel-case names, enums by name, bytes in base64, and empty maps
// and lists left out.

/** A protobuf Struct. */
export type Struct = Record<string, unknown>;

export type Readiness = 'READY_UNSPECIFIED' | 'READY_TRUE' | 'READY_FALSE';
export type ResultTarget = 'TARGET_UNSPECIFIED' | 'TARGET_COMPOSITE' | 'TARGET_COMPOSITE_AND_CLAIM';

export interface FunctionResource {
  readonly resource?: Struct;
  readonly connectionDetails?: Readonly<Record<string, string>>;
  readonly ready?: Readiness;
}

export interface FunctionState {
  readonly composite?: FunctionResource;
  readonly resources?: Readonly<Record<string, FunctionResource>>;
}

/** What one requirement found. Nothing found is `{}`. */
export interface FoundResources {
  readonly items?: readonly FunctionResource[];
}

export interface ResourceSelector {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly matchName?: string;
  readonly matchLabels?: { readonly labels?: Readonly<Record<string, string>> };
  readonly namespace?: string;
}

export interface Requirements {
  /** The older spelling of `resources`. Its answers arrive in the request's `extraResources`. */
  readonly extraResources?: Readonly<Record<string, ResourceSelector>>;
  readonly resources?: Readonly<Record<string, ResourceSelector>>;
  readonly schemas?: Readonly<Record<string, { readonly apiVersion?: string; readonly kind?: string }>>;
}

export interface FunctionResult {
  readonly severity?: 'SEVERITY_UNSPECIFIED' | 'SEVERITY_FATAL' | 'SEVERITY_WARNING' | 'SEVERITY_NORMAL';
  readonly message?: string;
  readonly reason?: string;
  readonly target?: ResultTarget;
}

export interface FunctionCondition {
  readonly type?: string;
  readonly status?:
    'STATUS_CONDITION_UNSPECIFIED' | 'STATUS_CONDITION_UNKNOWN' | 'STATUS_CONDITION_TRUE' | 'STATUS_CONDITION_FALSE';
  readonly reason?: string;
  readonly message?: string;
  readonly target?: ResultTarget;
}

/**
 * What a pipeline step is given. It shares its objects with the simulated cluster, so a function must not change it.
 * `input` is the same object on every call for one step of one revision, which makes it a good cache key.
 */
export interface RunFunctionRequest {
  readonly meta?: { readonly tag?: string; readonly capabilities?: readonly string[] };
  readonly observed?: FunctionState;
  readonly desired?: FunctionState;
  readonly input?: Struct;
  readonly context?: Struct;
  readonly extraResources?: Readonly<Record<string, FoundResources>>;
  readonly requiredResources?: Readonly<Record<string, FoundResources>>;
  readonly requiredSchemas?: Readonly<Record<string, { readonly openapiV3?: Struct }>>;
  readonly credentials?: Readonly<
    Record<string, { readonly credentialData?: { readonly data?: Readonly<Record<string, string>> } }>
  >;
}

/** What a pipeline step answers. Its `desired` and `context` replace the request's. */
export interface RunFunctionResponse {
  readonly meta?: { readonly tag?: string; readonly ttl?: string };
  readonly desired?: FunctionState;
  readonly results?: readonly FunctionResult[];
  readonly context?: Struct;
  readonly requirements?: Requirements;
  readonly conditions?: readonly FunctionCondition[];
  readonly output?: Struct;
}

/**
 * What the simulator gives to a function that runs in its process, so that every run of a test is the same. The
 * pipeline's context is in the request.
 */
export interface FunctionContext {
  /** The next number in [0, 1) from the simulator's seed. */
  random(): number;

  /** The simulated clock. */
  readonly now: Date;

  /** To be called with each random string that the function makes, so that snapshots can mask it. */
  onGenerated?(secret: string): void;

  /** @internal Records the template branches that ran. */
  readonly coverage?: TemplateCoverage;

  /** @internal Told which way a template goes at each choice. */
  readonly onChoice?: OnChoice;

  /** @internal For a step that may name files: its input, with those written into it. */
  readonly wholeInput?: () => Struct;
}

/** A composition function. It reports a failure of the composition as a fatal result; a throw fails the test. */
export type CompositionFunction = (
  request: RunFunctionRequest,
  context: FunctionContext,
) => RunFunctionResponse | Promise<RunFunctionResponse>;
