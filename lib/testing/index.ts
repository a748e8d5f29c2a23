export type { Manifest } from '../kubernetes/manifest';
export type { ManifestInput } from '../manifests/load';
export type { SimulatedCluster } from './cluster';
export type {
  CompositionFunction,
  FunctionContext,
  RunFunctionRequest,
  RunFunctionResponse,
} from '../simulator/functions/protocol';
export type { Condition } from '../kubernetes/conditions';
export type { FieldChange } from '../kubernetes/field-path';
export type { Change, Changes, Warning } from '../simulator/journal';
export type { StateDetails } from '../simulator/states';
export type { SettleOptions, StepOptions } from './options';
export type { SimulatorOptions } from '../simulator/options';
export type { DeleteOptions, KindOf, MergePatch, ResourceState, SimulatedResource, SimulatedStatus } from './resource';
export { Simulator, type XrBody } from './simulator';
export { type TemplateBranch, TemplateCoverage } from '../go-template/engine/coverage';
export type { SimulatedXr } from './xr';
export { type CrossplaneMatchers, matchers } from './jest/matchers';
export { serializer } from './jest/serializer';
export { type BackingScenarioOptions, backingScenarios } from './scenarios/backing-scenarios';
export { coverageGaps } from './scenarios/coverage-gaps';
export { type SampleXrOptions, sampleXr } from './scenarios/sample-xr';
export type { Scenario } from './scenarios/scenario';
export { loadScenarios } from './scenarios/scenario-file';
export { type StandardScenarioOptions, standardScenarios } from './scenarios/standard-scenarios';
